"""The demo's sample: invented news, model-written and model-labelled.

A row's `story` and `expected` keys say which event it reports and where it should be filed. Only
tests read them.
"""

import json
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from importlib.resources import files
from io import BytesIO
from typing import Any

from django.utils import timezone

from catalog.clusters.making import CLUSTER
from catalog.corpus.models import Corpus, Membership, Role
from catalog.jobs.models import Job
from engine.text.language import SUPPORTED
from portal import pipeline
from portal.accounts.models import User
from portal.profiles import editing
from portal.profiles.models import Profile

DESCRIPTION = "A sample of invented news. Every person, place, firm and source in it is fictional."
PROFILE = "Clean energy", "solar OR wind OR battery OR 태양광 OR 풍력 OR 光伏 OR 风电 OR солнечная"


def items() -> Iterator[dict[str, Any]]:
    for language in SUPPORTED:
        yield from map(
            json.loads, (files(__name__) / f"{language}.jsonl").read_bytes().splitlines()
        )


def _row(item: dict[str, Any], today: date) -> dict[str, Any]:
    row = {key: item.get(key) for key in ("id", "title", "text", "source", "categories")}
    day = today - timedelta(days=item["days_ago"])
    return row | {"published": f"{day}T{item['time']}", "note": "Invented for the sample"}


def load(reader: User, run: Callable[[Job], object]) -> Corpus:
    """Into a corpus of its own, through the same jobs as any import, and only once."""
    corpus = Corpus.objects.filter(description=DESCRIPTION).first()
    if corpus and corpus.memberships.exists():  # the last thing that a load adds
        return corpus
    name = "sample"
    while not corpus and Corpus.objects.filter(name=name).exists():
        name += "-news"
    corpus = corpus or Corpus.objects.create(name=name, description=DESCRIPTION)
    lines = "\n".join(json.dumps(_row(item, timezone.localdate())) for item in items())
    run(pipeline.start_import(corpus, "sample.jsonl", BytesIO(lines.encode())))
    run(pipeline.TRAIN.request(corpus.pk, options={}))
    editing.save(Profile(corpus=corpus, user=reader, name=PROFILE[0], query=PROFILE[1]))
    CLUSTER.request(corpus.pk, options={})  # a worker makes it while the visitor looks around
    Membership.objects.create(corpus=corpus, user=reader, role=Role.ADMINISTRATOR)
    return corpus
