"""Accuracy from names alone, and the review queue's labels against random ones.

`python -m tests.benchmarks.review [SET ...]`. A stand-in editor gives each document that the queue
shows its true category and marks it complete. Accuracy is that of the first suggestion, on the
test split, which neither the filer nor the guide ever sees.
"""

import random
import sys
from statistics import mean

from engine.classify import filer
from engine.classify.coverage import varied
from engine.classify.examples import Example
from engine.classify.provisional import SAMPLE, Guide
from engine.classify.review import POOL, REMEMBERED, doubt
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.shared import read_set

SETS = ("newsgroups", "csl-zh")
PAGE, PAGES_A_ROUND = 20, 3  # the models are trained again after each round
QUEUE_LABELS, RANDOM_LABELS, DRAWS = 600, 1000, 5


class Library:
    def __init__(self, name):
        rows = read_set(f"categories/{name}")
        lines = {tuple(path.split("/")) for row in rows for path in row["categories"]}
        paths = sorted({line[: depth + 1] for line in lines for depth in range(len(line))})
        ids = {path: at for at, path in enumerate(paths)}
        self.parents = {at: ids.get(path[:-1]) for path, at in ids.items()}
        self.wordings = dict(enumerate(analyse([Text(path[-1]) for path in paths])))
        self.pool, self.test = [], []
        texts = [Text(row.get("title", ""), row.get("text", "")) for row in rows]
        for row, tokens in zip(rows, analyse(texts), strict=True):
            yes = frozenset(ids[tuple(path.split("/"))] for path in row["categories"])
            (self.pool if row["split"] == "train" else self.test).append(Example(tokens, yes))

    def tokens(self, positions):
        return [self.pool[at].tokens for at in positions]

    def rest(self, labelled):
        return sorted(set(range(len(self.pool))).difference(labelled))

    def train(self, labelled):
        examples, rest = [self.pool[at] for at in labelled], self.tokens(self.rest(labelled))
        count = min(SAMPLE, len(rest))
        sample = [rest[at * len(rest) // count] for at in range(count)]
        guide = Guide.learn(self.wordings, self.parents, examples, sample)
        return filer.train(examples, self.parents) if examples else None, guide

    def accuracies(self, models):
        """Of the filer alone, and with the guide."""
        return [
            mean(
                bool(found) and found[0].category in example.yes
                for found, example in zip(verdicts, self.test, strict=True)
            )
            for verdicts in suggest(models, [example.tokens for example in self.test])
        ]


def suggest(models, documents):
    learned, guide = models
    verdicts = learned.file(documents) if learned else [[] for _ in documents]
    return verdicts, guide.advise(documents, verdicts) if guide else verdicts


def review(library):
    """The number of labels and the models, at the start and after each round."""
    labelled = []
    while True:
        yield len(labelled), (models := library.train(labelled))
        if len(labelled) >= QUEUE_LABELS:
            return
        rest = library.rest(labelled)
        doubts = dict(zip(rest, map(doubt, suggest(models, library.tokens(rest))[1]), strict=True))
        for _ in range(PAGES_A_ROUND):
            top = sorted(library.rest(labelled), key=doubts.get, reverse=True)[:POOL]
            weights, seen = [doubts[at] for at in top], library.tokens(labelled[-REMEMBERED:])
            chosen = varied(models[1].latent, library.tokens(top), weights, seen, PAGE)
            labelled += [top[at] for at in chosen]


def at_random(library, count):
    draws = (random.Random(seed).sample(range(len(library.pool)), count) for seed in range(DRAWS))
    results = [library.accuracies(library.train(labelled)) for labelled in draws]
    return [mean(column) for column in zip(*results, strict=True)]


def main(names):
    """Whether the queue reached the random labels' accuracy with the filer alone."""
    print("| Set | Labels | Filer alone | With the guide |\n" + "| --- " * 4 + "|")
    is_met = True
    for name in names:
        library, rows = Library(name), {}
        for count, models in review(library):
            rows[f"{count} from the queue"] = library.accuracies(models)
        for count in (QUEUE_LABELS, RANDOM_LABELS):
            rows[f"{count} at random"] = at_random(library, count)
        for labels, (alone, guided) in rows.items():
            print(f"| {name} | {labels} | {alone:.3f} | {guided:.3f} |", flush=True)
        is_met &= rows[f"{QUEUE_LABELS} from the queue"][1] >= rows[f"{RANDOM_LABELS} at random"][0]
    return is_met


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:] or SETS))
