"""Every operation, as everyone who might call it."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from catalog.corpus.models import Role
from portal.accounts.models import Token
from portal.api.urls import api
from tests.caller import Caller, forgotten, furnish, no_workers  # noqa: F401
from tests.desk import Desk

ANYONE, READER, EDITOR = None, Role.READER, Role.EDITOR
# Each operation in a corpus: who gets in, and a body that is right for it.
EXPECTED = {
    **dict.fromkeys(
        """list_documents get_document search list_categories get_category list_labels list_events
        get_event list_topics get_topic list_clusterings list_clusters list_members""".split(),
        (ANYONE, None),
    ),
    **dict.fromkeys(
        """await_clustering list_profiles get_profile delete_profile list_matches list_votes
        take_vote_back""".split(),
        (READER, None),
    ),
    "file_a_text": (READER, {"text": "goal"}),
    "start_clustering": (READER, {"q": "strike"}),
    "create_profile": (READER, {"query": "comet"}),
    "change_profile": (READER, {"name": "Sky"}),
    "vote": (READER, {"verdict": "no"}),
    **dict.fromkeys(
        "delete_document list_edits undo_edit list_jobs get_job cancel_job".split(), (EDITOR, None)
    ),
    "add_documents": (EDITOR, {"documents": [{"text": "New"}]}),
    "update_document": (EDITOR, {"title": "Changed"}),
    "delete_documents": (EDITOR, {"ids": ["comet"]}),
    "add_category": (EDITOR, {"name": "Science"}),
    "change_category": (EDITOR, {"is_retired": True}),
    "merge_category": (EDITOR, {"into": "Economy"}),
    "label_documents": (EDITOR, {"documents": ["comet"], "categories": ["Sport"]}),
    "start_training": (EDITOR, {}),
}
OPERATIONS = {
    details["operationId"]: (method.upper(), address)
    for address, methods in api.get_openapi_schema(path_prefix="/api/")["paths"].items()
    for method, details in methods.items()
}


@pytest.fixture
def attempt(desk):
    """How an operation answers a caller."""
    ids = furnish(desk)
    profiles = desk.corpus.profiles

    def attempt(name, caller, corpus="main", owner=None):
        method, address = OPERATIONS[name]
        with forgotten():
            profiles.update(user=owner or caller.user or desk.member(READER))
            status = caller.send(method, address.format(corpus=corpus, **ids), EXPECTED[name][1])
        return "ok" if status.status_code < 300 else status.status_code

    return attempt


def test_every_operation_has_an_expectation():
    assert OPERATIONS.keys() == {*EXPECTED, "list_corpora"}


def test_each_role_gets_its_operations_and_no_others(desk, attempt):
    users = [None, Desk("other").member(Role.ADMINISTRATOR), *map(desk.member, (READER, EDITOR))]
    callers = [Caller(user, base="") for user in users]
    for is_public in (False, True):
        desk.corpus.is_public = is_public
        desk.corpus.save()
        for name, (need, _) in EXPECTED.items():
            reader = 403 if need == EDITOR else "ok"
            outsiders = [401 if need else "ok", reader] if is_public else [404, 404]
            assert [attempt(name, one) for one in callers] == [*outsiders, reader, "ok"], name


def test_nothing_is_reached_through_another_corpus_or_by_another_user(desk, attempt):
    outsider = Caller(Desk("other").member(Role.ADMINISTRATOR), base="")
    editor, owner = Caller(desk.member(EDITOR), base=""), desk.member(READER)
    for name in EXPECTED:
        address = OPERATIONS[name][1]
        if address.count("{") > 1:
            assert attempt(name, outsider, corpus="other") == 404, name
        if "{profile}" in address:
            assert attempt(name, editor, owner=owner) == 404, name

    desk.corpus.profiles.get().shared_with.add(editor.user)
    for name, (method, address) in OPERATIONS.items():
        if "{profile}" in address:
            assert attempt(name, editor, owner=owner) == ("ok" if method == "GET" else 404), name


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
