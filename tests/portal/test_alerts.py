import base64
import hashlib
import hmac
import json
import random
import re
import threading
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from catalog.corpus import order
from catalog.corpus.models import Corpus, Membership, Role
from catalog.jobs.running import run
from portal.accounts.models import User
from portal.alerts import outbox, webhook
from portal.alerts.models import Alert, Channel, Message
from portal.alerts.sending import SEND, request_sending
from portal.alerts.timing import next_time
from portal.changes import events
from portal.profiles import editing
from portal.profiles.models import Match, Profile, Vote
from tests.news import COMET, SOUP, STRIKE, STRIKE_AGAIN, item
from tests.servers import web_server

ATOM = "{http://www.w3.org/2005/Atom}"
MAIL = {"email": "kim@example.org", "cadence": "at once", "hour": 8, "weekday": 0, "password": "pw"}


class Reader:
    def __init__(self, desk, user=None, profile=None):
        self.desk, self.user, self.client = desk, user or desk.member(Role.READER), Client()
        self.profile = profile or Profile.objects.create(
            corpus=desk.corpus, user=self.user, name="Watch", query="dockers OR comet OR soup"
        )
        self.page = reverse("alerts", args=[desk.corpus.name, self.profile.pk])
        if not self.user.password:
            self.user.set_password("pw")
            self.user.save()
        self.client.force_login(self.user)

    def choose(self, kind, **fields):
        assert self.client.post(self.page, {"kind": kind, **fields}).status_code == 302
        return self.user.channels.filter(kind=kind).first()

    def sees(self):
        return self.client.get(self.page).text


@pytest.fixture
def reader(desk):
    return Reader(desk)


@pytest.fixture
def receiver(settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    with web_server() as server:
        yield server


@pytest.fixture
def later(monkeypatch):
    def advance(**span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return advance


def ago(**span):
    return (timezone.now() - timedelta(**span)).isoformat()


def strike(**rest):
    return item("strike", "Dockers strike at Port Halvern", STRIKE, ago(hours=3)) | rest


def more():
    return item("more", "Halvern dockers strike over pay", STRIKE_AGAIN, ago(hours=2))


def comet(**rest):
    return item("comet", "Comet with two tails photographed", COMET, ago(hours=1)) | rest


def send():
    request_sending()
    for corpus in Corpus.objects.all():
        for job in SEND.jobs(corpus.pk):
            run(job.pk)
        assert not SEND.jobs(corpus.pk).exclude(state="done").exists()


def told(receiver):
    calls = [json.loads(request.body)["data"]["alerts"] for request in receiver.requests]
    return [alert["document"] for alerts in calls for alert in alerts]


def fetch(channel):
    return Client().get(reverse("alert-feed", args=[channel.token]))


def entries(channel, field="title"):
    feed = ElementTree.fromstring(fetch(channel).content)
    return [entry.findtext(ATOM + field) for entry in feed.iter(f"{ATOM}entry")]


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


@pytest.mark.parametrize("seed", range(3))
def test_however_reports_arrive_and_calls_fail_each_event_is_received_once(
    reader, receiver, later, seed
):
    chance, received = random.Random(seed), []

    def flaky(request):
        if is_up := chance.random() < 0.5:
            received.extend(one["document"] for one in json.loads(request.body)["data"]["alerts"])
        request.answer(200 if is_up else 500)

    receiver.routes["/"] = flaky
    reader.choose("webhook", url=receiver.url)
    rows = [strike(), more(), comet(), item("soup", "Soup", SOUP, ago(hours=1))]
    for _ in range(8):
        row = chance.choice(rows)
        edited = {"id": row["id"] + chance.choice("ab"), "text": row["text"] + chance.choice("!?")}
        reader.desk.load([row | edited])
        later(minutes=1)
        send()
    while Message.objects.exists():
        later(hours=1)
        send()
    due = set(Match.objects.values_list("document__report__event", flat=True))
    assert sorted(reader.desk.document(key).report.event_id for key in received) == sorted(due)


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


def test_mail_keeps_text_as_text_and_unsubscribes_with_one_click(reader, box):
    Profile.objects.update(name="항구 <b>\r\nBcc: x@example.org")
    reader.choose("mail", **MAIL, time_zone="Asia/Seoul")
    reader.desk.load([strike(title="=?utf-8?q?Dockers?= <i>&\x0b\u2028 co"), comet()])
    send()
    (mail,) = box.mails
    text, html = (mail.get_body([kind]).get_content() for kind in ("plain", "html"))
    assert box.recipients == ["kim@example.org"]
    assert mail["Subject"].strip() == (
        "항구 <b> Bcc: x@example.org: = ?utf-8?q?Dockers?= <i>& co (and 1 more)"
    )
    assert "<i>& co" in text and "KST" in text and "&lt;i&gt;&amp; co" in html
    assert f"http://testserver/c/main/documents/{reader.desk.document('comet').pk}/" in text
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link, program = mail["List-Unsubscribe"].strip("<> "), Client(enforce_csrf_checks=True)
    assert "Stop mail about" in program.get(link).text and Channel.objects.exists()
    assert program.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert not Channel.objects.exists()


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


def test_a_digest_waits_for_its_hour_and_comes_once_after_downtime(reader, box, later):
    reader.choose("mail", **MAIL | {"cadence": "daily", "hour": (timezone.now().hour + 6) % 24})
    reader.desk.load([strike()])
    reader.desk.load([comet()])
    send()
    assert not box.mails and not SEND.jobs(reader.desk.corpus.pk) and "2 waiting" in reader.sees()
    later(days=3)
    send()
    send()
    assert [mail["Subject"][-12:] for mail in box.mails] == ["(and 1 more)"]


@pytest.mark.parametrize(
    ("cadence", "hour", "now", "expected"),
    [
        ("daily", 8, "2026-03-28T07:00", "2026-03-29T06:00"),  # summer time begins
        ("daily", 2, "2026-03-28T12:00", "2026-03-29T01:00"),  # 02:00 is skipped
        ("daily", 2, "2026-10-25T00:30", "2026-10-26T01:00"),  # 02:00 comes twice
        ("weekly", 0, "2026-10-21T12:00", "2026-10-25T23:00"),  # already Monday there
    ],
)
def test_digests_keep_the_readers_hour(cadence, hour, now, expected):
    channel = Channel(kind="mail", cadence=cadence, hour=hour, user=User(time_zone="Europe/Berlin"))
    now, expected = (datetime.fromisoformat(one).replace(tzinfo=UTC) for one in (now, expected))
    assert next_time(channel, now) == expected


def test_a_new_time_zone_needs_no_password_and_moves_the_waiting_digest(reader):
    reader.choose("mail", **MAIL | {"cadence": "daily"})
    reader.desk.load([strike()])
    assert Channel.objects.get().due.hour == 8
    contact = {"contact": 1, "email": MAIL["email"], "time_zone": "Asia/Seoul"}
    assert reader.client.post(reverse("account"), contact).status_code == 302
    channel = Channel.objects.get()
    assert channel.due.hour == 23


def test_refused_mail_shows_the_trouble_and_comes_again_as_it_was(reader, box, later):
    box.refusals.append("451 Try later")
    reader.choose("mail", **MAIL)
    reader.desk.load([strike()])
    send()
    send()
    assert len(box.mails) == 1 and "451 Try later" in reader.sees()
    later(seconds=11)
    send()
    first, second = ([mail[name] for name in ("Message-ID", "Date")] for mail in box.mails)
    assert first == second and "451 Try later" not in reader.sees()


def test_a_webhook_is_signed_and_retried_when_the_receiver_asks(reader, receiver, later):
    secret = reader.choose("webhook", url=f"{receiver.url}/hook").secret
    receiver.routes["/hook"] = lambda request: request.answer(503, headers={"Retry-After": 600})
    reader.desk.load([strike()])
    send()
    receiver.routes.clear()
    reader.desk.load([comet()])
    later(seconds=500)
    send()
    assert len(receiver.requests) == 1 and "status 503" in reader.sees()
    later(seconds=101)
    send()
    assert told(receiver) == ["strike", "strike", "comet"]
    ids = [request.headers["webhook-id"] for request in receiver.requests]
    assert ids[0] == ids[1] != ids[2]
    for request in receiver.requests:
        signed = "{webhook-id}.{webhook-timestamp}.".format_map(request.headers).encode()
        digest = hmac.new(base64.b64decode(secret[6:]), signed + request.body, hashlib.sha256)
        expected = "v1," + base64.b64encode(digest.digest()).decode()
        assert request.headers["webhook-signature"] == expected


def test_a_message_that_fails_for_days_makes_way_and_says_so(reader, receiver, later):
    reader.choose("webhook", url=receiver.url)
    receiver.routes["/"] = lambda request: request.answer(500)
    reader.desk.load([strike()])
    waits = []
    for _ in range(10):
        send()
        waits += [
            round((m.due - m.channel.troubled).total_seconds()) for m in Message.objects.all()
        ]
        later(days=1)
    assert waits == [10 * 2**n for n in range(9)] and "given up" in reader.sees()


def test_a_crash_before_the_receipt_is_stored_repeats_the_same_call(reader, receiver, later):
    channel = reader.choose("webhook", url=receiver.url)
    reader.desk.load([strike()])
    outbox.gather(channel.pk)
    webhook.send(outbox.claim(Message.objects.get().pk))
    reader.desk.load([strike(title="Dockers strike, edited")])
    send()
    assert len(receiver.requests) == 1
    for _ in range(2):
        later(minutes=1)
        send()
    first, second = ((one.headers["webhook-id"], one.body) for one in receiver.requests)
    assert first == second


def test_a_slow_receiver_holds_up_no_other_reader(reader, receiver):
    other, overtaken, waits = (
        Reader(reader.desk, reader.desk.member(Role.EDITOR)),
        threading.Event(),
        [],
    )
    receiver.routes["/slow"] = lambda r: (waits.append(overtaken.wait(10)), r.answer())
    receiver.routes["/quick"] = lambda r: (overtaken.set(), r.answer())
    reader.choose("webhook", url=f"{receiver.url}/slow")
    reader.desk.load([strike()])
    outbox.gather(Channel.objects.get().pk)
    other.choose("webhook", url=f"{receiver.url}/quick")
    reader.desk.load([comet()])
    send()
    assert waits == [True, True]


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


def test_a_feed_is_valid_xml_and_its_address_can_be_replaced_and_revoked(reader, settings):
    settings.PUBLIC_URL = "https://news.example.org"
    old = reader.choose("feed")
    reader.desk.load([strike(title="Dockers\x08 <b>&\uffff", text=f"<p>{STRIKE}"), more()])
    assert entries(old) == ["Dockers <b>&"] and entries(old, "summary")[0].startswith("&lt;p&gt;")
    ids, new = entries(old, "id"), reader.choose("feed", action="replace")
    assert (fetch(old).status_code, entries(new, "id")) == (404, ids)
    assert f"https://news.example.org/feeds/{new.token}.atom" in reader.sees()
    reader.choose("feed", action="stop")
    assert fetch(new).status_code == 404


def test_a_mails_token_opens_no_feed(reader):
    assert fetch(reader.choose("mail", **MAIL)).status_code == 404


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
