"""Timing a running portal from outside, over HTTP."""

import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import requests
from django.conf import settings
from django.middleware.csrf import _get_new_csrf_string
from django.test import Client

from portal.accounts.tokens import issue

REQUESTS = 20  # for each figure, after one that is not counted
NEWS = "Zorvath volcano erupts; tanker crews flee as ash closes port {}"


class Visitor:
    def __init__(self, server, user):
        self.url, self.session, client = server.url, requests.Session(), Client()
        client.force_login(user)
        secret, name = _get_new_csrf_string(), settings.SESSION_COOKIE_NAME
        cookies = {name: client.cookies[name].value, settings.CSRF_COOKIE_NAME: secret}
        self.session.cookies.update(cookies)
        token = issue(user, "benchmark")
        self.session.headers.update({"X-CSRFToken": secret, "Authorization": f"Bearer {token}"})

    def ask(self, address, method="GET", **content):
        follow = method == "GET"
        answer = self.session.request(method, self.url + address, allow_redirects=follow, **content)
        assert answer.status_code < 400 and "/login/" not in answer.url, (address, answer.text)
        return answer

    def percentile(self, draw, work=None):
        """The 95th, in seconds, of doing the work on what is drawn."""
        times = []
        for _ in range(REQUESTS + 1):
            drawn, start = draw(), time.perf_counter()
            (work or self.ask)(drawn)
            times.append(time.perf_counter() - start)
        return float(np.percentile(times[1:], 95))

    def reading(self, draws):
        return {name: self.percentile(draw) for name, draw in draws.items()}

    def writing(self, some):
        """What people and programs change, each until its effect can be seen."""
        page, api = f"/c/{some.corpus.name}/", f"/api/corpora/{some.corpus.name}/"
        learner = some.corpus.profiles.exclude(examples=[]).get()
        unvoted = iter(learner.matches.unvoted().filter(is_read=False).order_by("-day")[:100])
        keys = [f"arrival-{at}" for at in range(REQUESTS + 1)]

        def vote(match):
            address = f"{page}profiles/{learner.pk}/votes/{match.document_id}/"
            self.ask(address, "POST", data={"verdict": "yes"})

        def label(document):
            verdict = {"category": some.category(), "verdict": "no"}
            self.ask(f"{page}documents/{document.pk}/label/", "POST", data=verdict)

        def send(key):
            row = {"id": key, "title": NEWS.format(key), "published": str(some.today)}
            self.ask(f"{api}documents", "POST", json={"documents": [row]})
            while not some.corpus.documents.filter(key=key, matches__isnull=False).exists():
                time.sleep(0.01)

        def delete(key):
            self.ask(f"{api}documents/{key}", "DELETE")

        def post(path, **body):
            self.ask(api + path, "POST", json=body)

        def no():
            return {"documents": [some.document().key], "categories": [some.category()]}

        actions = {
            "vote": (unvoted.__next__, vote),
            "a document, from the API to an inbox": (iter(keys).__next__, send),
            "delete a document": (iter(keys).__next__, delete),
            "export a search": (some.headline, lambda text: self.ask(f"{page}export.csv?q={text}")),
            "file a text": (some.document, lambda one: post("filings", text=one.text)),
            "make a profile": (some.word, lambda word: post("profiles", name="New", query=word)),
            "label": (some.document, label),
            "label through the API": (no, lambda given: post("labels", verdict="no", **given)),
        }
        return {name: self.percentile(*action) for name, action in actions.items()}


def megabytes(pid, measure="VmHWM"):
    """Its peak resident size, which from `wait4` would include its parent's."""
    lines = map(str.split, Path(f"/proc/{pid}/status").read_text().splitlines())
    return next((int(line[1]) for line in lines if line[0] == f"{measure}:"), 0) / 1024


def memory_of(server):
    """The peak counts mapped files, which are shared: libraries, dictionaries and the index."""
    found, waiting = Counter(), [server.pid]
    while waiting:
        process = Path(f"/proc/{waiting.pop()}")
        with suppress(OSError):
            for thread in process.glob("task/*/children"):
                waiting += thread.read_text().split()
            if kind := _kind(process):
                own, peak = megabytes(process.name, "RssAnon"), megabytes(process.name)
                found |= Counter({f"{kind}, its own": own, f"{kind}, peak": peak})
    return dict(sorted(found.items()))


def _kind(process):
    if b"GALPI_HAS_INDEXER" in (process / "environ").read_bytes():
        return "web server"
    command = (process / "cmdline").read_bytes()
    return "worker" if b"celery" in command else "indexer" if b"indexer" in command else ""
