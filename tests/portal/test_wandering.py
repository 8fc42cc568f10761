"""Seeded random sequences of ordinary actions, and what must hold after each."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from django.contrib.messages import ERROR, get_messages
from django.utils import timezone

from catalog.corpus.models import Role
from catalog.search.finding import Finder
from engine.search.index import having
from portal.alerts.models import Alert, Channel, Kind
from tests.browsing import address
from tests.desk import cluster, profile_of
from tests.news import THEMES, about, item

SUBJECTS, SOURCES = ["finance", "sport"], ["Wire", "Post"]
STEPS = 30


class Wanderer:
    """Few wordings, so that documents are often copies, and edits make and unmake them."""

    def __init__(self, desk, client, seed):
        self.desk, self.client, self.chance = desk, client, random.Random(seed)
        self.corpus, self.start, self.told = desk.corpus, timezone.now(), {}
        desk.load([self.row(key) for key in range(10)])
        self.clustering = cluster(desk, clusters=2)
        self.profiles = [profile_of(desk, query) for query in ("sport", "news source:Wire")]
        self.user = self.profiles[0].user
        self.corpus.memberships.update(role=Role.EDITOR)
        client.force_login(self.user)
        for profile in self.profiles:
            Channel.objects.create(profile=profile, user=self.user, kind=Kind.FEED)

    def row(self, key):
        subject, source = map(self.chance.choice, (SUBJECTS, SOURCES))
        text = about(THEMES[subject], self.chance.randrange(2))
        moment = self.start - timedelta(minutes=self.chance.randrange(900))
        return item(f"d{key}", f"{subject} news", text, moment.isoformat(), source=source)

    def document(self):
        return self.chance.choice(list(self.corpus.documents.order_by("pk")))

    def post(self, name, *ids, **form):
        """Gives the refusals."""
        self.client.cookies.pop("messages", None)
        response = self.client.post(address(name, *ids), form)
        assert response.status_code == 302
        return [one for one in get_messages(response.wsgi_request) if one.level == ERROR]

    def add_or_edit(self):
        self.desk.load([self.row(key) for key in self.chance.sample(range(16), 2)])

    def delete(self):
        self.post("delete-document", self.document().pk)

    def regroup(self):
        one, target = self.document(), self.document().report.event_id
        action = self.chance.choice(["merge", "split", "move"])
        self.post("regroup-event", one.report.event_id, action=action, member=one.pk, target=target)

    def undo(self):
        if edit := self.corpus.edits.filter(is_undone=False).order_by("pk").last():
            assert not self.post("undo", edit.pk)

    def vote(self):
        self.post("vote", self.profiles[1].pk, self.document().pk, verdict="no")

    def check(self):
        documents = self.corpus.documents.select_related("report__event__topic").in_bulk()
        originals = [one for one in documents.values() if not one.duplicate_of_id]
        sizes, reader = Counter(one.report.event for one in originals), Finder(self.corpus).reader
        for event, size in sizes.items():
            assert (event.size, event.merged_into, event.topic.merged_into) == (size, None, None)
            assert reader.count(having("event", event.pk)) == event.reports.count()
        placed = sorted(self.clustering.placements.values_list("document", flat=True))
        assert placed == sorted(one.pk for one in originals)
        assert sum(self.clustering.sizes.values_list("count", flat=True)) == len(placed)
        for profile in self.profiles:
            self.check_inbox(profile, documents)
        for alert in Alert.objects.order_by("pk"):
            news = alert.channel_id, documents[alert.document_id].report.event_id
            assert alert.pk in self.told or news not in self.told.values()
            self.told[alert.pk] = news

    def check_inbox(self, profile, documents):
        word, _, source = profile.query.partition(" source:")
        fit = [one for one in documents.values() if word in one.title and source in one.source]
        matches = {match.original: match for match in profile.matches.all()}
        assert {one.original_id for one in fit} <= matches.keys()
        for original, match in matches.items():
            one = documents[match.document_id]
            assert (original, match.day) == (one.original_id, one.day) and source in one.source


@pytest.mark.parametrize("seed", range(2))
def test_events_clusters_inboxes_and_alerts_stay_true_whatever_people_do(desk, client, seed):
    one = Wanderer(desk, client, seed)
    actions = [one.add_or_edit, one.delete, one.regroup, one.undo, one.vote]
    for action in one.chance.choices(actions, [3, 2, 2, 1, 1], k=STEPS):
        action()
        one.check()
