"""Alerts by e-mail: at once or as digests."""

from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone, translation

from catalog.corpus.models import Corpus
from portal.accounts.models import User
from portal.alerts.models import Channel
from portal.alerts.sending import SEND
from portal.alerts.timing import next_time
from portal.profiles.models import Profile
from tests.portal import alerted
from tests.portal.alerted import MAIL, comet, send, strike

later, reader = alerted.later, alerted.reader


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
    user, profile = User(time_zone="Europe/Berlin"), Profile(corpus=Corpus(time_zone="Asia/Seoul"))
    channel = Channel(kind="mail", cadence=cadence, hour=hour, user=user, profile=profile)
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


@pytest.mark.parametrize(("chosen", "language"), [("", "ko"), ("ru", "ru")])
def test_mail_and_its_trouble_are_in_the_readers_language(reader, box, chosen, language):
    box.refusals.append("451 Try later")
    reader.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ko"
    reader.choose("mail", **MAIL)
    User.objects.update(language=chosen)
    reader.desk.load([strike()])
    send()
    with translation.override(language):
        link, trouble = map(translation.gettext, ["Unsubscribe", "The mail server answered “%s”."])
    assert link != "Unsubscribe" and link in box.mails[0].get_body(["plain"]).get_content()
    assert Channel.objects.get().trouble == trouble % "451 Try later"


def test_mail_tells_the_time_as_its_reader_does_and_a_bare_date_stays_its_day(reader, box):
    reader.choose("mail", **MAIL, time_zone="Pacific/Honolulu")
    User.objects.update(language="ko")
    day = timezone.now().date() - timedelta(days=1)
    reader.desk.load([strike(published=f"{day}T15:30Z"), comet(published=str(day))])
    send()
    lines = box.mails[0].get_body(["plain"]).get_content().splitlines()
    there = f"{day.month}월 {day.day}일"
    assert [one.rpartition(" · ")[2] for one in lines if "월" in one] == [
        there,
        f"{there} 05:30 HST",
    ]
