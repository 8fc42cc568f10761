import json

import pytest
from django.core.management import CommandError, call_command

from catalog.corpus.models import Role
from catalog.topics.models import Event, Report, Topic
from portal import pipeline
from portal.profiles import following, voting
from portal.profiles.models import Story
from tests.browsing import get, post
from tests.desk import Desk, inbox, profile_of
from tests.news import COMET, DEAL, SOUP, item, json_lines, labelled, overnight
from tests.remembered import remembered

RECIPE = item("soup", "Leek soup", SOUP, "2026-03-06")
ELSEWHERE = [
    item(
        f"brenmouth-{day}",
        "Brenmouth dockers strike over pay",
        f"Dockers at Brenmouth, led by Ivo Tarrant, left container ships waiting. {more}",
        f"2026-03-0{day}",
    )
    for day, more in [(5, "Their union met the port."), (6, "Tarrant wants a rise for his union.")]
]


@remembered
def stock(desk):
    desk.load([*labelled(), *overnight()])


@pytest.fixture
def reader(desk, client):
    stock(desk)
    client.force_login(user := desk.member(Role.READER))
    return user


def shown(client, profile, **query):
    page = get(client, "inbox", profile.pk, **query)
    return {entry.card.id for entry in page.context["entries"]}


@pytest.mark.parametrize("kind", ["document", "event", "topic"])
def test_following_twice_gives_one_inbox_with_the_past_and_what_follows(desk, client, reader, kind):
    strike = desk.document("strike")
    event = strike.report.event
    pk = {"document": strike.pk, "event": event.pk, "topic": event.topic_id}[kind]
    for _ in range(2):
        assert "strike" in post(client, "follow", kind, pk).text
    profile = reader.profiles.get()
    assert inbox(profile) == ["more", "strike"]
    desk.load([DEAL, RECIPE, overnight()[0] | {"id": "late-reprint"}])
    assert inbox(profile) == ["deal", "more", "strike"]


def test_following_a_copy_leads_to_the_same_profile_but_not_to_another_readers(desk, reader):
    profile = following.follow(reader, desk.document("strike"))
    assert following.follow(reader, desk.document("reprint")) == profile
    assert following.follow(desk.member(Role.EDITOR), desk.document("strike")) != profile


def test_a_collection_without_events_can_be_followed_beside_a_query(db):
    desk = Desk(kind="collection")
    desk.load(overnight())
    query = profile_of(desk, "soup")
    profile = following.follow(query.user, desk.document("strike"))
    desk.load([DEAL, RECIPE])
    assert (inbox(profile), inbox(query)) == (["deal", "more", "strike"], ["soup"])


@pytest.mark.parametrize("level", [Event, Topic])
def test_after_a_merge_the_reports_of_the_whole_arrive(desk, reader, level):
    strike, comet = (desk.document(key).report.event for key in ("strike", "comet"))
    followed, survivor = (strike, comet) if level is Event else (strike.topic, comet.topic)
    profile = following.follow(reader, followed)
    if level is Event:
        Report.objects.filter(event=strike).update(event=comet)
    else:
        followed.events.update(topic=survivor)
    level.objects.filter(pk=followed.pk).update(merged_into=survivor)
    desk.load([overnight()[3] | {"id": "tails", "text": f"Seen again: {COMET[:120]}"}])
    assert {"comet", "tails"} < set(inbox(profile))
    assert following.follow(reader, survivor) == profile


@pytest.mark.parametrize("undone", [False, True])
def test_a_no_removes_the_item_and_its_like_until_it_is_undone(desk, client, reader, undone):
    profile = following.follow(reader, desk.document("strike"))
    desk.load(ELSEWHERE[:1])
    wrong = desk.document("brenmouth-5").pk
    assert "Undo" in post(client, "vote", profile.pk, wrong, verdict="no").text
    assert shown(client, profile, rejected="") == {wrong}
    if undone:
        post(client, "vote", profile.pk, wrong)
    desk.load([ELSEWHERE[1], DEAL])
    assert (wrong in shown(client, profile)) == ("brenmouth-6" in inbox(profile)) == undone
    assert "deal" in inbox(profile)


@pytest.mark.parametrize("is_relevant", [False, True])
def test_a_yes_brings_more_like_it_and_silence_does_not(desk, client, reader, is_relevant):
    profile = following.follow(reader, desk.document("strike"))
    desk.load(
        [item("judge", "Judge Okonedo weighs injunction", "A court heard the fruit exporters.")]
    )
    page = get(client, "inbox", profile.pk).text
    assert page.index("Halvern dockers") < page.index("Loose matches") < page.index("Okonedo")
    assert "1 unread" in page
    if is_relevant:
        post(client, "vote", profile.pk, desk.document("judge").pk, verdict="yes")
    desk.load([item("ruling", "Okonedo grants injunction", "The judge ruled in court.")])
    assert ("ruling" in inbox(profile)) == is_relevant


def test_a_vote_made_while_a_batch_is_under_way_counts(desk, reader, monkeypatch):
    profile, process = following.follow(reader, desk.document("strike")), pipeline.process
    desk.load(ELSEWHERE[:1])

    def process_then_vote(batch):
        process(batch)
        if not profile.votes.exists():
            voting.vote(profile, desk.document("brenmouth-5"), "no")

    monkeypatch.setattr(pipeline, "process", process_then_vote)
    desk.load([ELSEWHERE[1], DEAL])
    assert inbox(profile) == ["brenmouth-5", "deal", "more", "strike"]


def test_a_batch_that_fails_to_commit_leaves_the_tracker_as_it_was(desk, reader, monkeypatch):
    profile, process = following.follow(reader, desk.document("strike")), pipeline.process
    desk.load([RECIPE])
    before = bytes(Story.objects.get().tracker)

    def process_then_fail(batch):
        process(batch)
        batch.writes.append(lambda: 1 / 0)

    with monkeypatch.context() as patch, pytest.raises((CommandError, ZeroDivisionError)):
        patch.setattr(pipeline, "process", process_then_fail)
        desk.load([DEAL])
    assert bytes(Story.objects.get().tracker) == before and "deal" not in inbox(profile)
    desk.advance()
    assert bytes(Story.objects.get().tracker) != before and "deal" in inbox(profile)


def test_examples_are_added_up_to_four_and_taken_away_down_to_one(desk, client, reader):
    profile = following.follow(reader, desk.document("comet"))
    comet, strike, *others = (desk.document(k).pk for k in "comet strike f-0 f-1 s-0".split())
    assert "Add to this story" in get(client, "choose-story", strike).text
    post(client, "add-example", profile.pk, strike)
    assert inbox(profile) == ["comet", "more", "strike"]
    post(client, "remove-example", profile.pk, strike)
    assert inbox(profile) == ["comet"]
    assert "needs an example" in post(client, "remove-example", profile.pk, comet).text
    pages = [post(client, "add-example", profile.pk, pk).text for pk in [*others, strike]]
    assert ["Take one away first" in page for page in pages] == [False, False, False, True]
    assert set(profile.story.examples.values_list("pk", flat=True)) == {comet, *others}


def test_edits_deletions_and_training_leave_a_story_right(desk, reader):
    profile = following.follow(reader, desk.document("strike"))
    desk.train()
    assert inbox(profile) == ["more", "strike"]
    desk.load([RECIPE | {"id": "more"}])
    assert inbox(profile) == ["strike"]
    desk.load([item("strike", "Comet with two tails", "Seen at Quenby through binoculars.")])
    desk.load([DEAL, item("tails", "Quenby comet fades", "Its two tails need binoculars now.")])
    assert "tails" in inbox(profile) and "deal" not in inbox(profile)


def test_a_story_is_its_owners_alone_and_can_be_renamed(desk, client, reader):
    profile, more = following.follow(reader, desk.document("strike")), desk.document("more").pk
    assert (
        "<h1>Docks</h1>" in post(client, "edit-profile", profile.pk, name="Docks", follows=1).text
    )
    assert post(client, "vote", profile.pk, more, verdict="maybe").status_code == 400
    assert post(client, "follow", "category", more).status_code == 404
    client.force_login(desk.member(Role.EDITOR))
    for name in ("vote", "add-example", "remove-example"):
        assert post(client, name, profile.pk, more, verdict="no").status_code == 404
    assert "Docks" not in get(client, "choose-story", more).text


def test_evaluate_tracking_replays_by_date_and_plots(db, tmp_path, capfd):
    rows = [DEAL | {"group": "a"}, RECIPE, *(r | {"group": "a"} for r in overnight()[:3])]
    file, plot = tmp_path / "rows.jsonl", tmp_path / "det.svg"
    file.write_bytes(json_lines(rows))
    call_command("evaluate", "tracking", str(file), "--examples", "2", "--plot", str(plot))
    figures = json.loads(capfd.readouterr().out)
    assert (figures["stories"], figures["cost"], figures["recall"]) == (1, 0, 1)
    assert plot.read_text().count("<polyline") == 2
    with pytest.raises(CommandError, match="a group of 5 documents"):
        call_command("evaluate", "tracking", str(file), "--examples", "4")
