"""A program that calls the API."""

import json
from contextlib import contextmanager
from unittest.mock import patch

from django.db import transaction
from django.test import Client

from catalog.clusters.making import CLUSTER
from catalog.corpus.models import Role
from portal.accounts.tokens import issue
from portal.changes import labelling
from portal.management.verb import run_job
from portal.profiles import editing
from portal.profiles.models import Profile
from tests.news import labelled, overnight


def without_workers():
    """Jobs wait until the caller runs them."""
    return patch("portal.celery.run_job.apply_async")


@contextmanager
def forgotten():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def furnish(desk):
    """Give a corpus one of everything, and say what addresses call each."""
    desk.load(overnight() + labelled(6))
    desk.train()
    corpus, editor = desk.corpus, desk.member(Role.EDITOR)
    clustered = run_job(CLUSTER.request(corpus.pk, options={"clusters": 2}))
    editing.save(profile := Profile(corpus=corpus, user=editor, name="Ports", query="dockers"))
    document, sport = desk.document("strike"), desk.category("Sport")
    return {
        "id": document.key,
        "category": sport.pk,
        "event": document.report.event_id,
        "topic": document.report.event.topic_id,
        "job": clustered.pk,
        "clustering": clustered.result["clustering"],
        "cluster": 1,
        "profile": profile.pk,
        "edit": labelling.label(editor, document, sport, False).pk,
    }


class Caller:
    def __init__(self, user=None, base="/api/corpora/main/"):
        self.user, self.base, self.secret = user, base, user and issue(user, "tests")
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"} if user else {})

    def send(self, method, address, body=None, **query):
        content = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        return self.client.generic(
            method, self.base + address, content, "application/json", query_params=query
        )

    def __call__(self, method, address, body=None, **query):
        response = self.send(method, address, body, **query)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def refusal(self, method, address, body=None, **query):
        """The status, and the field that takes the blame."""
        response = self.send(method, address, body, **query)
        assert response.status_code >= 400, response.content
        first = response.json()["errors"][0]
        assert first.keys() == {"field", "message"} and first["message"]
        return response.status_code, first["field"]

    def walk(self, address, between=lambda: None, **query):
        """Every page's items."""
        page = self("GET", address, **query)
        items = page["items"]
        while page["next"]:
            between()
            page = self("GET", address, cursor=page["next"], **query)
            items += page["items"]
        return items

    def ids(self, address, **query):
        return [item["id"] for item in self.walk(address, **query)]
