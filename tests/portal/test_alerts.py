"""What alerts, and whom, in every kind of channel."""

import re

import pytest

from catalog.corpus import order
from catalog.corpus.models import Corpus, Membership, Role
from portal.accounts.models import User
from portal.alerts import outbox
from portal.alerts.models import Alert, Channel, Message
from portal.alerts.sending import SEND
from portal.changes import documents, events
from portal.profiles import editing
from portal.profiles.models import Match, Profile, Vote
from tests.news import SOUP, STRIKE, item
from tests.portal import alerted
from tests.portal.alerted import MAIL, Reader, ago, comet, entries, fetch, more, send, strike, told

reader, receiver = alerted.reader, alerted.receiver


def test_an_event_alerts_once_through_reports_copies_corrections_and_edits(reader, receiver):
    reader.choose("webhook", url=receiver.url)
    for rows in (
        [strike(), strike(id="reprint")],
        [more(), comet()],
        [strike(id="corrected", title="Dockers strike at Port Halvern, corrected")],
        [strike(text=STRIKE + " Talks resume on Friday."), comet(title="A comet with two tails")],
    ):
        reader.desk.load(rows)
        send()
    assert told(receiver) == ["strike", "comet"]
    assert SEND.jobs(reader.desk.corpus.pk).count() == 1


def test_without_events_a_document_and_its_copies_alert_once(reader, receiver):
    Corpus.objects.update(kind="collection")
    reader.choose("webhook", url=receiver.url)
    for rows in ([strike(), more()], [strike(id="reprint")], [strike(text=STRIKE + " More.")]):
        reader.desk.load(rows)
        send()
    assert told(receiver) == ["strike", "more"]


def test_events_that_merge_before_sending_are_one_alert_and_one_entry(reader, receiver):
    reader.choose("webhook", url=receiver.url)
    feed = reader.choose("feed")
    reader.desk.load([strike(), comet()])
    ids = entries(feed, "id")
    first, second = (reader.desk.document(key).report.event for key in ("strike", "comet"))
    events.move(reader.user, second, None, first)
    reader.desk.load([more()])
    send()
    assert (told(receiver), len(ids), entries(feed, "id")) == (["strike"], 2, ids[1:])


def test_saving_a_profile_fills_its_inbox_and_alerts_nobody(reader):
    reader.desk.load([item("quay", "Port Halvern", "The quays are empty.", ago(hours=1))])
    reader.choose("feed")
    reader.profile.query = "quays"
    editing.save(reader.profile)
    order.refile(reader.desk.corpus)
    reader.desk.advance()
    assert (Match.objects.count(), Alert.objects.count()) == (1, 0)


def test_the_past_the_future_and_old_archives_alert_nobody(reader):
    reader.desk.load([strike()])
    reader.choose("feed")
    reader.desk.load([strike(text=STRIKE + " Talks resume on Friday.")])
    reader.desk.load([comet(published=ago(days=-365))])
    archive = [item(f"old-{n}", "Soup", SOUP, ago(days=400 + 30 * n)) for n in range(3)]
    reader.desk.load([*archive, {"id": "undated", "text": "A comet was seen by a monk."}])
    assert (Match.objects.count(), Alert.objects.count()) == (6, 0)
    reader.desk.load([{"id": "note", "text": "Dockers in Ostria get a new canteen."}])
    lunch = item("lunch", "Bread", "Bake it for an hour.", ago(hours=1))
    reader.desk.load([lunch, {"id": "menu", "text": "Beetroot soup is served on Fridays."}])
    assert {alert.document.key for alert in Alert.objects.all()} == {"note", "menu"}


def test_a_match_that_was_voted_down_meanwhile_is_not_sent(reader, receiver):
    reader.choose("webhook", url=receiver.url)
    reader.desk.load([strike(), comet()])
    document = reader.desk.document("comet")
    Vote.objects.create(profile=reader.profile, document=document, is_relevant=False)
    send()
    assert told(receiver) == ["strike"]


def test_a_later_report_stands_in_for_one_that_an_edit_has_excluded(reader, receiver):
    reader.choose("webhook", url=receiver.url)
    feed = reader.choose("feed")
    reader.desk.load([strike(source="Tabloid"), more()])
    reader.profile.exclusions = "source:Tabloid"
    editing.save(reader.profile)
    send()
    assert (told(receiver), entries(feed)) == (["more"], [more()["title"]])


def test_a_flood_is_one_mail_and_several_full_calls(reader, box, receiver):
    Corpus.objects.update(kind="collection")
    reader.choose("mail", **MAIL)
    reader.choose("webhook", url=receiver.url)
    rows = [{"id": f"d{n}", "text": f"soup a{n} b{n} c{n} d{n} e{n}"} for n in range(120)]
    reader.desk.load(rows)
    send()
    reader.desk.load([comet()])  # within a minute of the last mail
    send()
    (mail,) = box.mails
    assert "70 more in the inbox" in mail.get_body(["plain"]).get_content()
    assert told(receiver) == [row["id"] for row in rows] + ["comet"]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda guest: Membership.objects.filter(user=guest.user).delete(), 404),
        (lambda guest: guest.profile.shared_with.clear(), 404),
        (
            lambda guest: (Corpus.objects.update(is_public=True), User.objects.update(is_active=0)),
            404,
        ),
        (lambda guest: Profile.objects.update(is_paused=True), 200),
    ],
    ids=["left", "unshared", "deactivated", "paused"],
)
def test_nothing_reaches_a_reader_who_may_no_longer_have_it(reader, box, receiver, change, status):
    guest = Reader(reader.desk, reader.desk.member(Role.EDITOR), reader.profile)
    assert guest.client.get(guest.page).status_code == 404
    reader.profile.shared_with.add(guest.user)
    feed, hook = guest.choose("feed"), guest.choose("webhook", url=receiver.url)
    guest.choose("mail", **MAIL)
    reader.desk.load([strike()])
    outbox.gather(hook.pk)
    assert entries(feed) and feed.token not in reader.sees()
    change(guest)
    send()
    assert not (box.mails or receiver.requests or Message.objects.exists())
    assert fetch(feed).status_code == status and "Dockers" not in fetch(feed).text


def test_a_test_arrives_or_says_why_not(reader, box, receiver, settings):
    settings.ALLOWED_NETWORKS = []
    for kind, fields in [("mail", MAIL), ("webhook", {"url": receiver.url})]:
        reader.choose(kind, **fields)
        reader.choose(kind, action="test")
    send()
    assert [mail["Subject"] for mail in box.mails] == ["Watch: a test from Galpi"]
    assert "not a public address" in reader.sees() and not Message.objects.exists()


def test_the_page_names_what_is_missing(reader):
    assert re.search("administrator to set.*EMAIL_URL", reader.sees())
    answer = reader.client.post(reader.page, {"kind": "webhook", "url": "example.org/hook"})
    assert "must look like https://" in answer.text and not Channel.objects.exists()


@pytest.mark.parametrize("is_sent", [True, False])
def test_an_event_alerts_once_though_its_first_report_is_deleted(reader, receiver, is_sent):
    desk, feed = reader.desk, reader.choose("feed")
    reader.choose("webhook", url=receiver.url)
    desk.load([strike(), more()])
    ids = entries(feed, "id")
    if is_sent:
        send()
    documents.delete(desk.corpus, [desk.document("strike").pk])
    desk.load([strike(id="later", title="Halvern dockers stay out", text=strike()["text"][:150])])
    send()
    assert told(receiver) == ["strike" if is_sent else "more"] and entries(feed, "id") == ids
