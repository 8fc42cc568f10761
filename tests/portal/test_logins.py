"""Getting in, and being kept out, also behind a reverse proxy."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from portal.accounts import throttle, welcome
from portal.accounts.models import Attempt, User

RIGHT, NEW = "right-one-1", "another-one-2"


@pytest.fixture
def log_in(db):
    User.objects.create_superuser("mina", password=RIGHT)

    def log_in(password=RIGHT, name="mina", peer="127.0.0.1", forwarded=None):
        headers = {"X-Forwarded-For": forwarded} if forwarded else {}
        form = {"login": name, "password": password}
        answer = Client(REMOTE_ADDR=peer).post(reverse("account_login"), form, headers=headers)
        if answer.status_code == 302:
            return "in"
        return "throttled" if "Too many failed login attempts" in answer.text else "wrong"

    return log_in


def test_the_first_link_works_once_and_leads_nowhere_else(db, client):
    user = welcome.first_administrator()
    assert not user.has_usable_password()
    link = welcome.link(user, "//example.org/")
    assert client.get(link)["Location"] == "/"
    assert client.get(reverse("new-corpus")).status_code == 200
    client.logout()
    assert client.get(link).status_code == 410


def test_the_admin_takes_no_password_of_its_own(log_in, client):
    answer = client.post("/admin/login/", {"username": "mina", "password": RIGHT})
    assert answer["Location"].startswith(reverse("account_login"))
    assert client.get("/admin/").status_code == 302


def test_a_guesser_waits_ten_minutes_while_the_owner_gets_in(log_in):
    guesses = [log_in("guess", name) for name in ("mina", "MINA") * 20]
    assert guesses == ["wrong"] * 5 + ["throttled"] * 35 and log_in() == "throttled"
    assert [log_in(peer="192.0.2.9") for _ in range(6)] == ["in"] * 6
    assert "mina" not in str(list(Attempt.objects.values()))
    Attempt.objects.update(at=timezone.now() - throttle.MEMORY)
    assert log_in() == "in"


def test_guessing_is_throttled_over_many_names_and_from_many_addresses(log_in):
    by_one = [log_in("guess", f"user{at}", f"2001:db8::{at}") for at in range(21)]
    by_many = [log_in("guess", peer=f"192.0.2.{at}") for at in range(31)]
    assert (by_one[-2:], by_many[-2:]) == (["wrong", "throttled"],) * 2


def changed(client, old=RIGHT, name="mina"):
    form = {"username": name, "old_password": old}
    return client.post("/account/", form | {"new_password1": NEW, "new_password2": NEW})


def test_a_session_left_open_is_no_place_to_guess_the_password(log_in, client):
    client.force_login(mina := User.objects.get())
    contact = {"contact": 1, "email": "other@example.org"}
    for at in range(3):
        assert "entered incorrectly" in changed(client, "guess", f"name{at}").text
    for password in ("", "guess", "", "guess"):
        assert (
            "Give your password" in client.post("/account/", contact | {"password": password}).text
        )
    for answer in changed(client), client.post("/account/", contact | {"password": RIGHT}):
        assert "Too many failed" in answer.text
    assert User.objects.get().email == "" and log_in() == "in"
    (owner := Client(REMOTE_ADDR="192.0.2.9")).force_login(mina)
    assert changed(owner).status_code == 302 and log_in(NEW) == "in"


def test_nobody_locks_a_user_out_by_taking_their_name_in_other_letters(log_in, client):
    client.force_login(User.objects.create_user("jun", password=RIGHT))
    assert "already exists" in changed(client, name="MINA").text and log_in() == "in"
    assert changed(client, name="Jun").status_code == 302


@pytest.mark.parametrize(
    ("proxies", "header"),
    [
        (1, "{forged}, {client}"),
        (1, "{forged},{client}:4711"),
        (2, "{forged}, {client}, 10.0.0.1"),
    ],
)
def test_behind_a_proxy_each_client_answers_for_itself(log_in, settings, proxies, header):
    settings.PROXIES = proxies
    for at in range(5):
        log_in("guess", forwarded=header.format(forged=f"198.51.100.{at}", client="192.0.2.1"))
    assert log_in(forwarded=header.format(forged="192.0.2.2", client="192.0.2.1")) == "throttled"
    assert log_in(forwarded=header.format(forged="192.0.2.1", client="192.0.2.2")) == "in"


def test_without_a_proxy_nobody_is_believed_about_their_address(log_in):
    guesses = [log_in("guess", forwarded=f"198.51.100.{at}") for at in range(6)]
    assert guesses[-1] == "throttled"


def test_behind_https_the_deployment_check_is_clean_and_nothing_loops(galpi):
    galpi.environment["GALPI_URL"] = "https://galpi.example.org"
    status, output, messages = galpi.attempt("check", "--deploy", "--fail-level=WARNING")
    assert status == 0 and "no issues (0 silenced)" in output, messages

    def get(address, **headers):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", address, headers=headers)
        return connection.getresponse()

    with galpi.serving("--only=web") as server:
        port, login = urlsplit(server.url).port, reverse("account_login")
        assert get("/healthz").status == 200
        for said in {}, {"X-Forwarded-Proto": "https"}:
            page = get(login, Host="galpi.example.org", **said)
            assert page.status == 200 and "Secure" in page.headers["Set-Cookie"]
            assert "max-age" in page.headers["Strict-Transport-Security"]
        plain = get(login, **{"X-Forwarded-Proto": "http"})
        assert plain.headers["Location"] == f"https://galpi.example.org{login}"
