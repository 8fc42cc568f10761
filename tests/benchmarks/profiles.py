"""A whole import with 1,000 mixed profiles, beside the same import with one."""

import random
from collections import Counter
from functools import cache

from catalog.taxonomy.tree import Tree
from engine.text.analysis import analyse
from engine.text.tokens import Text, has_weight
from portal.profiles import editing, following
from portal.profiles.models import Match, Profile
from tests.benchmarks.measuring import Comparison, read_set
from tests.benchmarks.pipeline import best, ready_desk, seconds
from tests.news import json_lines

HISTORY = 2000  # documents, from which the profiles are made
KINDS = {"query": 400, "category": 100, "description": 200, "examples": 250, "story": 50}


@cache
def stream():
    return read_set("streams/reuters-1987")


@cache
def usual_words():
    """Those in 0.2% to 0.8% of the history, so that a document has five matches or more."""
    documents = analyse([Text(row["title"], row["text"]) for row in stream()[:HISTORY]])
    pairs = (zip(one.terms.split(), one.words.split(), strict=True) for one in documents)
    counts = Counter(w for some in pairs for w in {w.lower() for t, w in some if has_weight(t)})
    return sorted(word for word, count in counts.items() if 4 <= count <= 16 and word.isalpha())


def add_profiles(desk):
    chance, user = random.Random(0), desk.corpus.profiles.get().user
    documents, tree = list(desk.corpus.documents.exclude(title="")), Tree(desk.corpus)
    leaves = [pk for pk in tree.categories if not tree.children(pk)]
    for kind, count in KINDS.items():
        for at in range(count):
            document, (a, b, c) = chance.choice(documents), chance.sample(usual_words(), 3)
            if kind == "story":
                following.follow(user, document)
                continue
            fields = {
                "query": {"query": chance.choice([a, f"{a} OR {b}", f'"{a} {b}" OR {c}'])},
                "category": {"subjects": [chance.choice(leaves)]},
                "description": {"description": document.title},
                "examples": {"examples": [document.pk]},
            }[kind] | {"exclusions": c if at % 5 == 0 else ""}
            editing.save(Profile(corpus=desk.corpus, user=user, name=kind, **fields))


def measure():
    rows, matches = stream()[HISTORY:], []

    def import_seconds(with_profiles):
        desk = ready_desk(stream(), "cocoa")
        desk.load(json_lines(stream()[:HISTORY]))
        if with_profiles:
            add_profiles(desk)
        delivered = Match.objects.filter(profile__corpus=desk.corpus)
        before, taken = delivered.count(), seconds(desk.load, json_lines(rows))
        matches.append((delivered.count() - before) / len(rows))
        return taken

    times = best(lambda: import_seconds(True), lambda: import_seconds(False), rounds=2)
    note = f"streams/reuters-1987, {len(rows):,} documents, {matches[0]:.1f} matches each"
    return [Comparison("Import with 1,000 profiles", "with one", *times, 0.5, note)]
