import gzip
import socket
import time
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.utils.http import http_date

from catalog import outbound
from catalog.outbound import OutboundError
from tests.servers import web_server


@pytest.fixture
def server(settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    with web_server() as running:
        yield running


def redirect(to, status=302):
    return lambda request: request.answer(status, headers={"Location": to})


def test_get_follows_redirects_and_decompresses(server):
    packed = gzip.compress("한글".encode())
    server.routes["/old"] = redirect("new?a=1")
    server.routes["/new?a=1"] = lambda r: r.answer(200, packed, {"Content-Encoding": "gzip"})
    response = outbound.get(f"{server.url}/old", {"If-None-Match": "7"})
    assert (response.url, response.body.decode()) == (f"{server.url}/new?a=1", "한글")
    assert response.headers["content-encoding"] == "gzip"
    assert server.requests[1].headers["If-None-Match"] == "7"


def test_a_post_goes_to_its_address_alone_with_its_login(server):
    server.routes["/%ED%95%9C"] = redirect("/elsewhere", 307)
    response = outbound.post(server.url.replace("//", "//me:p%40ss@") + "/한", b"body", {})
    (request,) = server.requests
    assert (response.status, response.is_success, request.body) == (307, False, b"body")
    assert request.headers["Authorization"] == "Basic bWU6cEBzcw=="


def test_loopback_is_refused_until_the_administrator_allows_it(server, settings):
    settings.ALLOWED_NETWORKS = []
    with pytest.raises(OutboundError, match=r"not a public address.*GALPI_ALLOWED_NETWORKS"):
        outbound.get(server.url)
    assert not server.requests


def test_a_redirect_cannot_lead_out_of_the_allowed_network(server):
    with web_server("127.0.0.2") as other:
        server.routes["/"] = redirect(other.url)
        with pytest.raises(OutboundError, match=r"127\.0\.0\.2 is not a public address"):
            outbound.get(server.url)
        assert not other.requests


def test_a_name_is_resolved_once_and_only_its_allowed_address_is_used(server, monkeypatch):
    asked, resolve = [], socket.getaddrinfo

    def pretend(host, *arguments, **options):
        asked.append(host)
        hosts = ["127.0.0.2", "127.0.0.1"] if host == "news.test" else [host]
        return [found for one in hosts for found in resolve(one, *arguments, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", pretend)
    assert outbound.get(f"http://news.test:{server.server_port}/").is_success
    assert asked == ["news.test", "127.0.0.1"]
    assert server.requests[0].headers["Host"] == f"news.test:{server.server_port}"


def test_only_global_addresses_are_allowed_by_default():
    """No socket is opened here."""
    closed = "10.0.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1 fd00::1"
    disguised = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1 fec0::1"
    assert not list(filter(outbound.is_allowed, f"{closed} {disguised}".split()))
    assert all(map(outbound.is_allowed, ["93.184.216.34", "2606:2800:220:1::1"]))


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_an_endless_trickle_meets_the_deadline(server, start):
    def trickle(request):
        request.wfile.write(start)
        while True:
            request.wfile.write(b"x")
            time.sleep(0.02)

    server.routes["/"] = trickle
    with pytest.raises(OutboundError, match="did not answer in time"):
        outbound.get(server.url, seconds=0.3)


def test_the_size_limit_counts_decompressed_bytes(server):
    packed = gzip.compress(bytes(100_000))
    server.routes["/"] = lambda r: r.answer(200, packed, {"Content-Encoding": "gzip"})
    assert len(outbound.get(server.url, most_bytes=100_000).body) == 100_000
    with pytest.raises(OutboundError, match="larger than 99,999 bytes"):
        outbound.get(server.url, most_bytes=99_999)


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (redirect("/"), "redirects more than 5 times"),
        (redirect("ftp://127.0.0.1/"), "must look like"),
        (redirect("http://[broken"), "broken or incomplete"),
        (lambda r: r.answer(200, b"half", {"Content-Length": 8}), "broken or incomplete"),
        (lambda r: r.answer(200, b"plain", {"Content-Encoding": "gzip"}), "broken or incomplete"),
        (lambda r: r.wfile.write(b"Hello\r\n"), "broken or incomplete"),
    ],
)
def test_a_bad_answer_is_named_in_a_sentence(server, route, cause):
    server.routes["/"] = route
    with pytest.raises(OutboundError, match=cause):
        outbound.get(server.url)


def test_a_closed_port_and_a_server_without_tls_are_named(server):
    with pytest.raises(OutboundError, match=r"No secure connection|did not answer"):
        outbound.get(server.url.replace("http", "https"), seconds=1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(OutboundError, match="refused the connection"):
            outbound.get(f"http://127.0.0.1:{closed.getsockname()[1]}")


def test_retry_after_is_read_as_seconds_or_as_a_date():
    def wait(value):
        return outbound.Response("", 503, {"Retry-After": value}).retry_after

    assert [wait(v).total_seconds() for v in ("120", "soon", "9" * 400)] == [120, 0, 86_400]
    assert timedelta(minutes=50) < wait(http_date(time.time() + 3600)) <= timedelta(hours=1)
