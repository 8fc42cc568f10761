"""Tokens, and what else lets a program in."""

import re
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from catalog.corpus.models import Role
from portal.accounts.models import Token
from tests.caller import Caller
from tests.desk import Desk

READER, EDITOR = Role.READER, Role.EDITOR


def test_the_list_of_corpora_holds_those_that_the_caller_may_read(desk):
    Desk("open", is_public=True), Desk("closed")

    def listed(user):
        return [
            (one["name"], one["role"]) for one in Caller(user, "/api/").walk("corpora", limit=1)
        ]

    assert listed(None) == [("open", "reader")]
    assert listed(desk.member(EDITOR)) == [("main", "editor"), ("open", "reader")]


def test_a_session_cookie_authorises_nothing(desk):
    desk.corpus.is_public = True
    desk.corpus.save()
    browser = Caller()
    browser.client.force_login(desk.member(EDITOR))
    assert browser.refusal("POST", "categories", {"name": "Forged"}) == (401, "Authorization")
    assert not desk.corpus.categories.exists()


def test_a_token_is_shown_once_kept_as_a_hash_and_revoked_by_its_owner_alone(desk, client):
    client.force_login(desk.member(EDITOR))
    assert reverse("tokens") in client.get(reverse("account")).text
    made = client.post(reverse("tokens"), {"name": "<b>nightly</b>"})
    secret = re.search(r"galpi_[0-9a-f]{64}", made.text)[0]
    assert "no-store" in made["Cache-Control"] and "<b>" not in made.text
    assert secret[6:] not in str(list(Token.objects.values()))

    def status():
        return client.get("/api/corpora", headers={"Authorization": f"Bearer {secret}"}).status_code

    assert "Never used" in made.text and status() == 200
    again = client.get(reverse("tokens")).text
    assert secret not in again and "Last used" in again
    revoke = reverse("revoke-token", args=[Token.objects.get().pk])
    client.force_login(desk.member(READER))
    assert client.post(revoke).status_code == 404 and status() == 200
    client.force_login(desk.member(EDITOR))
    assert client.post(revoke).status_code == 302 and status() == 401


def test_a_token_dies_with_its_user_even_for_a_public_corpus(desk):
    Desk("open", is_public=True)
    caller = Caller(desk.member(READER), "/api/corpora/open/")
    assert caller.ids("documents") == []
    caller.user.is_active = False
    caller.user.save()
    assert caller.refusal("GET", "documents") == (401, "Authorization")


def test_a_tokens_use_is_noted_now_and_then(desk):
    caller = Caller(desk.member(READER))

    def writes():
        with CaptureQueriesContext(connection) as queries:
            caller("GET", "categories")
        return sum(query["sql"].startswith("UPDATE") for query in queries)

    assert [writes(), writes()] == [1, 0]
    Token.objects.update(last_used=timezone.now() - timedelta(minutes=6))
    assert writes() == 1


def test_the_reference_page_loads_nothing_from_elsewhere_and_runs_nothing_inline(db, client):
    page = client.get("/api/", follow=True)
    policy = page["Content-Security-Policy"]
    assert "swagger-ui-bundle.js" in page.text and "://" not in page.text
    assert "unsafe" not in policy and "data:" in policy
    assert "data:" not in client.get("/api/corpora")["Content-Security-Policy"]
