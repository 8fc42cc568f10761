"""A query that asks for too much is refused at every door, before the index is searched."""

import json
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from catalog.corpus.models import Role
from engine.search.evaluator import Evaluator
from engine.search.limits import check
from engine.search.query import All, QueryError, Words, parse
from portal.profiles import editing
from portal.profiles.models import Profile
from tests.caller import Caller
from tests.news import labelled, overnight


def choices(pattern, count):
    return f"({' OR '.join(map(pattern.format, range(count)))})"


PHRASES = choices('"port {}"', 4)
EXCESSIVE = {
    "longer than 10,000": "a" + "\u0301\u0316" * 5001,
    "nested more than 30": "(" * 2000 + "port" + ")" * 2000,
    "more than 500 words": "port " * 501,
    "more than 50 words with a star": choices("port{}*", 51),
    "Give two letters": "port NOT title:s*",
    "NEAR reaches 100": "port NEAR/101 strike",
    "NEAR has too much to try": f"{PHRASES} NEAR/100 {PHRASES}",
}


@pytest.mark.parametrize(("advice", "query"), EXCESSIVE.items(), ids=EXCESSIVE)
def test_every_door_says_what_is_too_much(desk, client, monkeypatch, advice, query):
    desk.load(overnight() + labelled(1))
    client.force_login(editor := desk.member(Role.EDITOR))
    compile = Evaluator._compile

    def only_nothing(self, node, wanted):
        assert node in (All(()), Words("")), "the query reached the index"
        return compile(self, node, wanted)

    monkeypatch.setattr(Evaluator, "_compile", only_nothing)

    def at(name, *ids):
        return reverse(name, args=["main", *ids])

    rule, caller = at("policy", desk.category("Sport").pk), Caller(editor)
    exported = {"galpi_profile": 1, "name": "Ports", "query": query}
    file = SimpleUploadedFile("a.json", json.dumps(exported).encode())
    lists = at("search"), at("export", "csv"), at("new-clustering"), at("link"), at("new-profile")
    answers = [
        *(client.get(address, {"q": query}) for address in lists),
        client.get(at("search"), {"q": query, "expand": "on"}),
        client.post(at("new-profile"), {"query": query}),
        client.post(at("new-profile"), {"query": query, "preview": ""}),
        client.post(at("import-profile"), {"file": file}, follow=True),
        client.post(rule, {"mode": "automatic", "include": query}),
        client.post(rule, {"mode": "automatic", "exclude": query, "save": ""}),
        caller.send("GET", "search", q=query, expand=True),
        caller.send("GET", "documents", q=query),
        caller.send("POST", "clusterings", {"q": query}),
        caller.send("POST", "profiles", {"query": query}),
    ]
    assert [one.request["PATH_INFO"] for one in answers if advice not in unescape(one.text)] == []
    assert not desk.corpus.profiles.exists()
    for address in at("term"), at("document", desk.document("strike").pk):
        assert client.get(address, {"q": query}).status_code == 200
    with pytest.raises(CommandError, match=advice):
        call_command("search", query)


@pytest.mark.parametrize(
    "query", ['"' + "the " * 501 + '"', "a-" * 501, "中国" * 501, "date:2026 " * 501, "- " * 501]
)
def test_words_count_however_they_are_joined(query):
    with pytest.raises(QueryError, match="500 words"):
        check(parse(query))


def test_near_between_long_phrases_counts_by_their_length():
    phrase = '"' + "the " * 200 + '"'
    with pytest.raises(QueryError, match="too much to try"):
        check(parse(f"{phrase} NEAR/50 {phrase}"))


def test_a_researchers_long_query_is_within_the_limits():
    near = f"{choices('a{}', 20)} NEAR/100 {choices('b{}', 20)}"
    check(parse(f"{choices('firm{}', 400)} {choices('port{}*', 47)} {near} 美* 삼* source:r*"))


def test_a_profiles_exclusions_count_together(desk):
    body = {"query": "port", "exclusions": "coal\n" * 501}
    assert Caller(desk.member(Role.READER)).refusal("POST", "profiles", body) == (422, "exclusions")


def test_a_stored_profile_beyond_the_limits_keeps_delivering(desk):
    editing.save(profile := Profile(corpus=desk.corpus, user=desk.member(Role.READER), query="d*"))
    desk.load(overnight())
    assert profile.matches.filter(document__key="strike").exists()


@pytest.mark.parametrize("depth", [40, 900, 100_000])
def test_deeply_nested_json_is_refused(desk, client, depth):
    nested = b'{"query": ' + b"[" * depth + b"]" * depth + b', "galpi_profile": 1}'
    client.force_login(editor := desk.member(Role.EDITOR))
    for address in ("profiles", "documents", "clusterings"):
        answer = Caller(editor).send("POST", address, nested)
        assert answer.status_code == 400 and "nested more than 32" in answer.text
    file = {"file": SimpleUploadedFile("a.json", nested)}
    page = client.post(reverse("import-profile", args=["main"]), file, follow=True)
    assert "notice error" in page.text
