"""Every HTTP request that Galpi makes. Users choose the addresses, so none is trusted.

A name is resolved once, and the address that was checked is the one connected to.
"""

import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from email.message import Message
from http.client import HTTPException
from ipaddress import ip_address
from urllib.parse import unquote, urljoin

from django.conf import settings
from django.utils.http import parse_http_date_safe
from django.utils.translation import gettext as _
from requests_hardened.ip_filter import EXTRA_BLOCKED_NET_RANGES
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError
from urllib3.util import Url, make_headers, parse_url

SECONDS = 15  # for everything, redirects too; Standard Webhooks advises 15 to 30
MOST_BYTES = 20_000_000  # after decompression
MOST_REDIRECTS = 5
PERMANENT = (301, 308)
REDIRECTS = (*PERMANENT, 302, 303, 307)
PORTS = {"http": 80, "https": 443}
LONGEST_WAIT = 86_400  # seconds that a server can ask for


class OutboundError(Exception):
    """Why there is no answer, in one sentence. It names the host, but no path or password."""


@dataclass(frozen=True)
class Response:
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # in any letter case
    body: bytes = b""
    moved_to: str = ""  # where permanent redirects led, before any temporary one

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> timedelta:
        """How long the server asks to be left alone: nothing, if it does not say."""
        asked = self.headers.get("Retry-After", "").strip()
        moment = parse_http_date_safe(asked) or 0
        seconds = float(asked) if asked.isdecimal() else moment - time.time()
        return _wait(seconds)

    @property
    def fresh_for(self) -> timedelta:
        """How long the answer may be kept, by RFC 9111, section 4.2.1."""
        control = self.headers.get("Cache-Control", "").lower()
        if "no-cache" in control or "no-store" in control:
            return timedelta()
        if age := re.search(r'\bmax-age="?(\d+)', control):
            return _wait(float(age[1]))
        expires = parse_http_date_safe(self.headers.get("Expires", "")) or 0
        return _wait(expires - time.time())

    @property
    def encoding(self) -> str | None:
        message = Message()
        message["Content-Type"] = self.headers.get("Content-Type", "")
        return message.get_content_charset()


def _wait(seconds: float) -> timedelta:
    return timedelta(seconds=min(max(seconds, 0), LONGEST_WAIT))


def get(
    url: str,
    headers: Mapping[str, str] | None = None,
    seconds: float = SECONDS,
    most_bytes: int = MOST_BYTES,
) -> Response:
    """Follows redirects. Any status is an answer; the lack of one raises `OutboundError`."""
    deadline, moved_to, is_permanent = time.monotonic() + seconds, "", True
    for _hop in range(MOST_REDIRECTS + 1):
        with _exchange("GET", url, headers or {}, None, deadline) as answer:
            if answer.status in REDIRECTS and "Location" in answer.headers:
                url = follow(url, answer.headers["Location"])
                is_permanent &= answer.status in PERMANENT
                moved_to = url if is_permanent else moved_to
                continue
            body = answer.read(most_bytes + 1)
            if len(body) > most_bytes or answer.read(1):  # reading on also reveals a cut
                raise OutboundError(_("The answer is larger than %s bytes.") % f"{most_bytes:,}")
            return Response(url, answer.status, answer.headers, body, moved_to)
    raise OutboundError(_("The address redirects more than %d times.") % MOST_REDIRECTS)


def post(url: str, body: bytes, headers: Mapping[str, str], seconds: float = SECONDS) -> Response:
    """The body goes to this address alone, so a redirect is returned. The answer's is not read."""
    with _exchange("POST", url, headers, body, time.monotonic() + seconds) as answer:
        return Response(url, answer.status, answer.headers)


def parse(url: str) -> Url:
    with suppress(ValueError):
        parts = parse_url(url)
        if parts.scheme in PORTS and parts.host:
            return parts
    raise OutboundError(_("The address must look like https://example.org/path."))


def follow(url: str, link: str) -> str:
    """Where a link leads. A password goes along only to the same server, and never out of TLS."""
    here, there = parse(url), parse(urljoin(url, link))
    is_same = here.netloc == there.netloc and there.scheme in (here.scheme, "https")
    return (there._replace(auth=there.auth or here.auth) if is_same else there).url


def host_of(url: str) -> str:
    return str(parse(url).netloc)


def without_login(url: str) -> str:
    return parse(url)._replace(auth=None).url


def is_allowed(address: str) -> bool:
    ip = ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    if any(ip in network for network in settings.ALLOWED_NETWORKS):
        return True
    is_special = ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False)
    return ip.is_global and not is_special and all(ip not in n for n in EXTRA_BLOCKED_NET_RANGES)


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _connect(host: str, port: int, deadline: float) -> socket.socket:
    found = [str(one[4][0]) for one in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not (allowed := list(filter(is_allowed, found))):
        refusal = _(
            "%s is not a public address, and the administrator has not allowed its network "
            "in GALPI_ALLOWED_NETWORKS."
        )
        raise OutboundError(refusal % host)
    for address in allowed[:-1]:
        with suppress(OSError):  # a silent address must leave time for the next
            return socket.create_connection((address, port), _left(deadline) / 2)
    return socket.create_connection((allowed[-1], port), _left(deadline))


@contextmanager
def _cut_off(line: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's timeout starts anew with every byte, so a trickle would never run into it."""

    def cut() -> None:
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with line.dup() as twin:  # TLS takes the original over
        line.settimeout(_left(deadline))
        timer = threading.Timer(_left(deadline), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
    _left(deadline)  # a cut can look like the end of the answer


@contextmanager
def _exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes | None, deadline: float
) -> Iterator[BaseHTTPResponse]:
    parts = parse(url)
    host, port = str(parts.host).strip("[]"), parts.port or PORTS[str(parts.scheme)]
    login = unquote(parts.auth, "latin-1") if parts.auth else None
    usual = make_headers(accept_encoding="gzip, deflate", user_agent="Galpi", basic_auth=login)
    try:
        with ExitStack() as stack:
            line = stack.enter_context(_connect(host, port, deadline))
            stack.enter_context(_cut_off(line, deadline))
            if parts.scheme == "https":
                secure = ssl.create_default_context().wrap_socket(line, server_hostname=host)
                line = stack.enter_context(secure)
            connection = HTTPConnection(host, port, timeout=_left(deadline))
            connection.sock = line
            headers = {"Host": str(parts.netloc), **usual, **headers}
            connection.request(method, parts.request_uri, body, headers, preload_content=False)
            yield stack.enter_context(connection.getresponse())
    except (OSError, HTTPError, HTTPException, ValueError) as error:
        raise OutboundError(_sentence(error, deadline) % host) from error


def _sentence(error: Exception, deadline: float) -> str:
    if time.monotonic() >= deadline:
        return _("%s did not answer in time.")
    match error:
        case socket.gaierror() | UnicodeError():
            return _("No server is known by the name %s.")
        case ConnectionRefusedError():
            return _("%s refused the connection.")
        case ssl.SSLCertVerificationError():
            return _("The certificate of %s cannot be trusted.")
        case ssl.SSLError():
            return _("No secure connection to %s could be made.")
        case OSError():
            return _("The connection to %s failed.")
    return _("The answer from %s is broken or incomplete.")
