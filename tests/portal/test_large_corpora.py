"""What changes when a corpus is large, tried on a small one with the bounds lowered."""

from collections import Counter
from uuid import uuid4

import pytest

from catalog.clusters.making import CLUSTER
from catalog.clusters.models import Clustering
from catalog.clusters.outline import Outline
from catalog.corpus import changelog
from catalog.corpus.models import Corpus, Role
from catalog.intake import importing
from catalog.jobs.running import run
from catalog.search import index, indexer, shelf, writing
from catalog.search.finding import Finder
from catalog.search.index import Index
from catalog.topics.ranking import largest_events
from engine.search import reader
from engine.search.index import everything, having
from portal import pipeline
from portal.changes import documents
from portal.management.verb import finish, run_job
from portal.pages.documents import exports
from portal.profiles import editing, inbox
from portal.profiles.models import Profile
from tests.benchmarks.scale.newswire import Newswire
from tests.desk import Desk
from tests.news import item, labelled, overnight


@pytest.fixture
def served(settings, monkeypatch, desk, client):
    """As a web server has it: only the indexer writes."""
    desk.load(overnight())
    client.force_login(desk.member(Role.READER))
    settings.HAS_INDEXER = True
    monkeypatch.setattr(index, "PATIENCE", 0.1)
    monkeypatch.setattr(index, "HURRY", 0.05)


def arrive(desk, rows):
    """As on a worker, which keeps no index."""
    finish(desk.start(rows))
    finish(pipeline.ADVANCE.request(desk.corpus.pk))


def follow():
    seen = {}
    while indexer.follow(seen):
        pass


def test_a_page_shows_the_last_commit_but_the_api_nothing_stale(served, desk, client):
    desk.corpus.is_public = True
    desk.corpus.save()
    arrive(desk, [item("new", "Volcano wakes", "")])
    assert "Dockers" in client.get("/c/main/search/").text
    assert client.get("/api/corpora/main/search?q=volcano").status_code == 503
    follow()
    assert client.get("/api/corpora/main/search?q=volcano").json()["total"] == 1


def test_an_index_that_is_half_built_is_never_searched(served, desk, client, monkeypatch):
    monkeypatch.setattr(writing, "STEP", 3)
    Index(desk.corpus).remove()
    indexer.follow({})
    waiting = client.get("/c/main/search/")
    assert waiting.status_code == 503 and "being built" in waiting.text
    assert waiting["Refresh"] == "10" and "Sign out" in waiting.text
    documents.delete(desk.corpus, [desk.document("strike").pk])
    follow()
    assert sorted(desk.search("")) == ["comet", "more", "reprint"]


def test_an_index_that_the_log_has_left_behind_is_built_again(served, desk, monkeypatch):
    monkeypatch.setattr(changelog, "KEPT", 2)
    for at in range(6):
        arrive(desk, [item(at, f"Volcano {at} wakes", "")])
    assert desk.corpus.changes.count() <= 4
    follow()
    assert sorted(desk.search("volcano")) == list(range(6))


def test_many_hits_give_marked_estimates_and_the_truly_largest_events(desk, client, monkeypatch):
    desk.load(list(Newswire().rows(1500)))
    client.force_login(desk.member(Role.READER))
    finder, scopes = Finder(desk.corpus), [everything(), having("language", "en")]
    exact = [largest_events(finder, scope, 4) for scope in scopes]
    assert "≈" not in client.get("/c/main/search/").text
    monkeypatch.setattr(reader, "EXACT", 300)
    monkeypatch.setattr(reader, "SAMPLE", 200)
    assert [largest_events(finder, scope, 4) for scope in scopes] == exact
    page = client.get("/c/main/search/").text
    assert "≈" in page and "1,500" in page


def test_clusters_keep_their_sizes_as_documents_come_change_and_go(desk):
    rows = labelled(12)
    desk.load(rows[:20])
    run_job(CLUSTER.request(desk.corpus.pk, options={"clusters": 2}))
    desk.load([*rows[20:], rows[0] | {"text": "striker scores a late penalty goal"}])
    documents.delete(desk.corpus, [desk.document(rows[3]["id"]).pk])
    outline = Outline(Clustering.objects.current(desk.corpus))
    counted = Counter(outline.clustering.placements.values_list("leaf", flat=True))
    assert {leaf: outline.sizes[leaf] for leaf in counted} == counted
    assert outline.total == counted.total() == 23


def test_a_long_inbox_keeps_its_order_and_stops_counting(desk, client, monkeypatch):
    desk.load([item(at, f"Volcano {at}", "", f"2026-03-{at + 1:02}") for at in range(25)])
    user = desk.member(Role.READER)
    editing.save(profile := Profile(corpus=desk.corpus, user=user, name="Lava", query="volcano"))
    for match in profile.matches.all():
        match.rank, match.is_read, match.is_loose = (
            match.pk % 4,
            match.pk % 3 == 0,
            match.pk % 7 == 0,
        )
        match.save()
    monkeypatch.setattr(inbox, "FIRST_READ", 2)
    monkeypatch.setattr(inbox, "COUNTED", 9)
    expected = sorted(
        profile.matches.all(),
        key=lambda m: (m.is_loose, m.is_read, 0 if m.is_read else -m.rank, -m.day),
    )
    assert list(inbox.ordered(profile.matches.all(), best_first=True)) == expected
    client.force_login(user)
    assert "9+ unread" in client.get(f"/c/main/profiles/{profile.pk}/").text


def test_a_download_past_the_limit_is_refused_with_advice(desk, client, monkeypatch):
    desk.load(overnight())
    client.force_login(desk.member(Role.READER))
    monkeypatch.setattr(exports, "MOST", 3)
    assert "up to 3 documents" in client.get("/c/main/export.csv", follow=True).text
    assert client.get("/c/main/export.jsonl?q=dockers").getvalue().count(b"\n") == 3


def test_a_vote_while_the_index_is_behind_loses_no_match(served, desk, client):
    user = desk.member(Role.READER)
    profile = Profile(corpus=desk.corpus, user=user, name="Sky", query="comet")
    editing.save(profile)
    arrive(
        desk, [item("violin", "Comet violin concert", ""), item("otter", "Otter named Comet", "")]
    )
    address = f"/c/main/profiles/{profile.pk}/votes/{desk.document('comet').pk}/"
    assert client.post(address, {"verdict": "yes"}).status_code == 302
    firm = profile.matches.firm().values_list("document__key", flat=True)
    assert sorted(firm) == ["comet", "otter", "violin"]


def test_damage_during_a_commit_is_still_found(served, desk, monkeypatch):
    arrive(desk, [item("new", "Volcano wakes", "")])
    ours, records = Index(desk.corpus), writing.records

    def damaging(*arguments):
        with (path := next(ours.folder.glob("*.pos"))).open("r+b") as file:
            file.write(bytes(path.stat().st_size // 2))
        return records(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(writing, "records", damaging)
        writing.step(desk.corpus)
    assert ours.shelf.bookmark() is None
    follow()
    assert desk.search('"two tails"') == ["comet"]


def test_a_corpus_deleted_on_another_machine_leaves_no_index_here(desk):
    desk.load(overnight())
    other = Desk("other")
    other.load(overnight())
    Corpus.objects.filter(name="other").update(uuid=uuid4())
    shelf.sweep()
    assert [Index(one.corpus).folder.exists() for one in (desk, other)] == [True, False]


def test_files_sent_together_pass_a_large_import_together(desk, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(importing, "SMALL", 1)
        desk.start([item("large", "Large", "")], user=desk.member(Role.EDITOR))
    run(desk.start([item("a", "First", "")], more_follow=True).pk)
    run(desk.start([item("b", "Second", "")]).pk)
    assert sorted(desk.corpus.documents.values_list("key", "sequence")) == [("a", 1), ("b", 2)]
