"""A whole import: from the file's bytes to filed, grouped, matched and searchable documents."""

import time
from datetime import datetime
from itertools import count

from catalog.corpus.models import Document
from catalog.filing import versions
from catalog.taxonomy.tree import Tree
from engine.classify.examples import Example
from engine.classify.filer import train
from engine.text.analysis import analyse
from engine.text.tokens import Text
from portal.accounts.models import User
from portal.profiles import editing
from portal.profiles.models import Profile
from tests.benchmarks.measuring import Comparison, read_set
from tests.benchmarks.text import mecab
from tests.desk import Desk
from tests.news import json_lines

ROUNDS = 3
names = (f"corpus-{number}" for number in count())


def ready_desk(rows, query):
    """An empty corpus that has a model for these documents, and a profile."""

    desk = Desk(next(names))
    tree, labelled = Tree(desk.corpus), [row for row in rows if row.get("categories")]
    tokens = analyse([Text(row["title"], row["text"]) for row in labelled])
    labels = [frozenset(tree.ensure(path).pk for path in row["categories"]) for row in labelled]
    model = train(list(map(Example, tokens, labels)), tree.parents)
    fields = {"options": {}, "examples": len(labels), "documents": 0, "is_automatic": False}
    versions.publish(versions.add(desk.corpus, versions.Trained(model).contents(), **fields))
    user = User.objects.create(username=desk.corpus.name)
    editing.save(Profile(corpus=desk.corpus, user=user, name=query, query=query))
    return desk


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def import_seconds(rows, query):
    desk = ready_desk(rows, query)
    taken = seconds(desk.load, json_lines(rows))
    assert desk.corpus.documents.filter(report__isnull=False).count() == len(rows)
    assert desk.corpus.profiles.get().matches.exists()
    return taken


def bulk_create_seconds(rows):
    corpus = Desk(next(names)).corpus
    origin, dates = corpus.imports.create(), [datetime.fromisoformat(r["published"]) for r in rows]

    def store():
        Document.objects.bulk_create(
            Document(
                corpus_id=corpus.pk,
                origin_id=origin.pk,
                key=row["id"],
                title=row["title"],
                text=row["text"],
                source=row["source"],
                published=date,
            )
            for row, date in zip(rows, dates, strict=True)
        )

    return seconds(store)


def best(*works, rounds=ROUNDS):
    return list(map(min, zip(*([work() for work in works] for _ in range(rounds)), strict=True)))


def measure():
    english, korean = read_set("streams/reuters-1987"), read_set("streams/articles-ko")
    strings = [f"{row['title']} {row['text']}" for row in korean]
    return [
        Comparison(
            "English import",
            "bulk_create",
            *best(
                lambda: import_seconds(english, "oil OR cocoa"),
                lambda: bulk_create_seconds(english),
            ),
            0.12,
            f"streams/reuters-1987, {len(english):,} documents",
        ),
        Comparison(
            "Korean import",
            "MeCab",
            *best(
                lambda: import_seconds(korean, "북한 OR 반도체"), lambda: seconds(mecab, strings)
            ),
            0.5,
            f"streams/articles-ko, {len(korean):,} documents",
        ),
    ]
