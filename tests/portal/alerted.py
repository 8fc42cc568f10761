"""A reader with a profile, news that matches it, and what reaches them."""

import json
from datetime import timedelta
from ipaddress import ip_network
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from catalog.corpus.models import Corpus, Role
from catalog.jobs.running import run
from portal.alerts.sending import SEND, request_sending
from portal.profiles.models import Profile
from tests.news import COMET, STRIKE, STRIKE_AGAIN, item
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
