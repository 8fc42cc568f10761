"""Alerts to a webhook: signed, and tried until they arrive."""

import base64
import hashlib
import hmac
import json
import random
import threading

import pytest

from catalog.corpus.models import Role
from portal.alerts import outbox, webhook
from portal.alerts.models import Channel, Message
from portal.profiles.models import Match
from tests.news import SOUP, item
from tests.portal import alerted
from tests.portal.alerted import Reader, ago, comet, more, send, strike, told

later, reader, receiver = alerted.later, alerted.reader, alerted.receiver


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
