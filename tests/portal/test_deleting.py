import csv
import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.clusters import starting
from catalog.corpus.models import Role
from catalog.topics.models import Event
from portal import pipeline
from portal.briefings import choosing
from portal.changes import documents, events
from portal.management.verb import check, run_job
from portal.profiles import editing, following, voting
from tests.browsing import get, post
from tests.desk import cluster, inbox, profile_of
from tests.news import SOUP, item, labelled, overnight


@pytest.fixture
def editor(desk, client):
    desk.load(overnight())
    client.force_login(user := desk.member(Role.EDITOR))
    return user


def test_a_deleted_document_leaves_search_events_and_inboxes(desk, client, editor):
    profile, event = profile_of(desk, "comet OR dockers"), desk.document("comet").report.event_id
    for key in ("comet", "more"):
        post(client, "delete-document", desk.document(key).pk)
    assert desk.search("comet OR dockers") == inbox(profile) == ["strike"]
    assert "Comet" not in get(client, "events").text + get(client, "topics").text
    assert get(client, "event", event).status_code == 200
    assert sorted(Event.objects.values_list("size", flat=True)) == [0, 1]
    assert set(desk.corpus.tombstones.values_list("key", flat=True)) == {"comet", "more"}


def test_the_first_copy_takes_a_deleted_originals_place(desk, client, editor):
    desk.load([overnight()[0] | {"id": "third", "published": "2026-03-04T12:00"}, *labelled(4)])
    cluster(desk, clusters=3)
    place = desk.export()["strike"]["cluster"]
    post(client, "delete-document", desk.document("strike").pk)
    desk.load([overnight()[0] | {"id": "fourth", "published": "2026-03-04T13:00"}])
    rows = [desk.export()[key] for key in ("reprint", "third", "fourth")]
    assert [row["duplicate_of"] for row in rows] == [None, "reprint", "reprint"]
    assert {row["cluster"] for row in rows} == {place} and "reprint" in desk.search("dockers")
    post(client, "delete-document", desk.document("third").pk, copies="on")
    assert desk.search("dockers") == ["more"]


def test_the_first_copy_takes_the_originals_place_in_profiles(desk, editor):
    strike, reprint = desk.document("strike"), desk.document("reprint")
    read, rejecting, taught = (profile_of(desk, "dockers") for _ in range(3))
    limited, story = profile_of(desk, "dockers source:Wire"), following.follow(editor, strike).story
    read.matches.update(is_read=True)
    voting.vote(rejecting, strike, "no")
    taught.examples = [strike.pk]
    editing.save(taught)
    documents.delete(desk.corpus, [strike.pk])
    for profile in (read, rejecting, taught):
        editing.relearn(profile)
    assert inbox(read) == ["more", "reprint"] and not read.matches.unread()
    assert not rejecting.matches.listed().filter(document=reprint)
    assert taught.examples == [reprint.pk] and list(story.examples.all()) == [reprint]
    assert inbox(limited) == []


def test_a_deleted_copy_leaves_its_match_and_vote_to_another_that_fits(desk, editor):
    desk.load([overnight()[1] | {"id": "third", "published": "2026-03-04T12:00"}])
    read, rejecting = (profile_of(desk, "dockers source:Post") for _ in range(2))
    delivered = read.matches.get().document
    read.matches.update(is_read=True)
    voting.vote(rejecting, delivered, "no")
    documents.delete(desk.corpus, [delivered.pk])
    assert {delivered.key, *inbox(read)} == {"reprint", "third"} and not read.matches.unread()
    editing.relearn(rejecting)
    assert inbox(rejecting) == inbox(read) and not rejecting.matches.listed()


def test_a_copy_takes_the_originals_place_among_saved_items_and_in_briefings(desk, client, editor):
    strike, reprint = desk.document("strike"), desk.document("reprint")
    post(client, "save", strike.pk)
    chosen = choosing.add(desk.corpus, editor, strike)
    documents.delete(desk.corpus, [strike.pk])
    assert reprint.saves.get().user == editor and chosen.briefing.items.get().document == reprint


def test_a_copy_stays_in_a_readers_clustering_that_its_deleted_original_was_not_in(desk, editor):
    desk.load([row | {"source": "Post"} for row in labelled(3)])
    check(run_job(starting.start(editor, desk.corpus, {"clusters": 2}, {"source": "Post"}, "")))
    documents.delete(desk.corpus, [desk.document("strike").pk])
    assert desk.corpus.clusterings.get().placements.filter(document__key="reprint")


def test_a_copy_in_another_event_counts_there_once_its_original_is_deleted(desk, editor):
    strike, more = desk.document("strike"), desk.document("more")
    events.move(editor, more.report.event, [more.pk])
    desk.load([overnight()[0] | {"id": "more", "published": "2026-03-04T08:30"}])
    documents.delete(desk.corpus, [strike.pk, desk.document("reprint").pk])
    assert desk.document("more").report.event.size == 1


def test_an_original_is_deleted_after_an_edit_has_made_a_delivered_document_its_copy(desk, editor):
    desk.load([item("soup", "Soup", SOUP, "2026-03-04T12:00")])
    profile = profile_of(desk, "comet OR soup")
    desk.load([overnight()[3] | {"id": "soup", "published": "2026-03-04T12:00"}])
    documents.delete(desk.corpus, [desk.document("comet").pk])
    assert inbox(profile) == ["soup"]


def test_a_document_deleted_while_its_batch_is_under_way_stays_deleted(desk, monkeypatch):
    process = pipeline.process

    def process_then_delete(batch):
        process(batch)
        documents.delete(
            desk.corpus, desk.corpus.documents.filter(key="strike").values_list("pk", flat=True)
        )

    monkeypatch.setattr(pipeline, "process", process_then_delete)
    desk.load(overnight())
    assert sorted(desk.search("dockers")) == ["more", "reprint"]


def test_retention_is_off_by_default_and_spares_what_people_have_touched(desk, client, editor):
    desk.load([*labelled(1), item("soup", "Soup", SOUP)])
    post(client, "save", desk.document("comet").pk)
    voting.vote(profile_of(desk, "soup"), desk.document("soup"), "yes")
    desk.corpus.imports.update(created=timezone.now() - timedelta(days=31))
    desk.load([item("archive", "An old date that has just arrived", "", "1987-01-01")])
    documents.request_expiry(desk.corpus)
    assert not documents.EXPIRE.jobs(desk.corpus.pk).exists()
    desk.corpus.retention = 30
    desk.corpus.save()
    for _ in range(2):
        documents.request_expiry(desk.corpus)
        assert check(run_job(documents.EXPIRE.jobs(desk.corpus.pk).get())).result == {"deleted": 3}
    assert set(desk.export()) == {"f-0", "s-0", "comet", "soup", "archive"}


def test_retention_spares_a_briefings_event_after_it_has_been_merged(desk, editor):
    desk.load([item("soup", "Soup", SOUP)])
    comet, strike = (desk.document(key).report.event for key in ("comet", "strike"))
    choosing.add(desk.corpus, editor, comet)
    events.move(editor, comet, None, strike)
    desk.corpus.imports.update(created=timezone.now() - timedelta(days=31))
    desk.corpus.retention = 30
    assert [one.key for one in documents.expired(desk.corpus)] == ["soup"]


def exported(client, format="jsonl", **query):
    content = get(client, "export", format, **query).getvalue().decode("utf-8-sig")
    rows = (
        csv.DictReader(io.StringIO(content))
        if format == "csv"
        else map(json.loads, content.splitlines())
    )
    return {row["id"]: row for row in rows}


def test_an_event_of_three_articles_exports_all_three(desk, client, editor):
    assert set(exported(client, event=desk.document("strike").report.event_id)) == {
        "strike",
        "reprint",
        "more",
    }


def test_each_kind_of_list_exports_what_it_shows_and_no_formula(desk, client, editor):
    desk.load([item("sum", "=SUM(A1) comet", "", source="Post"), *labelled(3)])
    assert exported(client, "csv", q="comet", source="Post").keys() == {"sum"}
    assert exported(client, "csv", q="comet")["sum"]["title"] == "'=SUM(A1) comet"
    assert exported(client, category=desk.category("Sport").pk).keys() == {"s-0", "s-1", "s-2"}
    post(client, "new-profile", query="dockers")
    post(client, "save", desk.document("comet").pk)
    assert exported(client, profile=0).keys() == {"strike", "more"}
    assert exported(client, profile=editor.profiles.get().pk, first=1).keys() == {"strike"}
    assert exported(client, saved=1).keys() == {"comet"}
    made = cluster(desk, clusters=3)
    assert {row["cluster"] for row in exported(client, clustering=made.pk, cluster=2).values()} == {
        2
    }
    assert get(client, "export", "csv", profile=profile_of(desk, "comet").pk).status_code == 404
    assert get(client, "export", "xlsx", q="nothing").status_code == 200
