"""What meaning adds to filing with no labels, ten a category, and all: the first suggestion."""

import random
from collections import Counter
from itertools import count

from catalog.meaning import embedding
from catalog.taxonomy.tree import Tree
from portal.management.verb import run_job
from tests.benchmarks.measuring import read_set
from tests.desk import Desk

SETS = ("languages/sib200", "categories/ynat-ko", "categories/thucnews-zh")
TAUGHT, TESTED = 1000, 500
names = (f"few-{number}" for number in count())


def accuracies(taught, tested, has_meaning):
    desk, found = Desk(next(names), kind="collection"), []
    if has_meaning:
        run_job(embedding.switch(desk.corpus, True))
    plain = [{key: row[key] for key in ("id", "title", "text")} for row in taught + tested]
    desk.load(plain)
    for path in sorted({path for row in taught for path in row["categories"]}):
        Tree(desk.corpus).ensure(path)
    for most in (0, 10, len(taught)):
        sizes, labels = Counter(), []
        for row in taught:
            sizes[row["categories"][0]] += 1
            if sizes[row["categories"][0]] <= most:
                labels.append({"id": row["id"], "categories": row["categories"]})
        desk.load(labels or plain[:1])
        desk.train()
        filed = desk.export()
        firsts = ((row, filed[row["id"]]["suggested"][:1]) for row in tested)
        hits = sum(one["category"] in row["categories"] for row, first in firsts for one in first)
        found.append(hits / len(tested))
    return found


def measure():
    """Prints rows of its own, as it compares no times."""
    for name in SETS:
        rows = [row for row in read_set(name) if "sib200" not in name or row["language"] == "en"]
        random.Random(0).shuffle(rows)
        taught = [row for row in rows if row["split"] == "train"][:TAUGHT]
        tested = [row for row in rows if row["split"] == "test"][:TESTED]
        both = zip(*(accuracies(taught, tested, on) for on in (False, True)), strict=True)
        print(f"| {name} |", " | ".join(f"{a:.2f} → {b:.2f}" for a, b in both), "|", flush=True)
    return []
