"""How clustering grows with a corpus: `python -m tests.benchmarks.large_clustering [DOCUMENTS]`.

Invented documents mix common words, which follow Zipf's law with an endless tail, with those of a
theme and of a subtheme. They are sampled, clustered and assigned in batches, at a tenth of the
size and then in full. Inventing them is not timed.
"""

import sys
import time
from itertools import chain

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from engine.cluster.clustering import cluster, sample
from engine.cluster.grouping import OUTSIDE
from engine.cluster.items import Item
from engine.cluster.settings import Settings
from engine.cluster.tree import tops
from engine.text.tokens import Tokens
from engine.warmup import warm_up
from tests.benchmarks.memory import MEGABYTE, peak_bytes

DOCUMENTS, BATCH = 1_000_000, 2000
THEMES, SUBTHEMES, OWN_WORDS = 40, 5, 300
TITLE, WORDS = 8, 150
SHARES = (0.7, 0.2, 0.1)  # of a document's words: common, its theme's, its subtheme's
ZIPF = 1.15
SLOWER, MEGABYTES = 1.5, 8000  # the limits, the first for the time that a document takes


class Corpus:
    """The same batches each time, and the seconds spent on inventing them."""

    def __init__(self, total):
        self.total, self.seconds = total, 0

    def __iter__(self):
        random = np.random.default_rng(0)
        form = " ".join(["w%d"] * TITLE) + "\n" + " ".join(["w%d"] * (WORDS - TITLE))
        for first in range(0, self.total, BATCH):
            start, ids = time.perf_counter(), np.arange(first, min(first + BATCH, self.total))
            shape = (len(ids), WORDS)
            ranks, kinds = random.zipf(ZIPF, shape), random.choice(3, shape, p=SHARES)
            owners = (ids % THEMES, THEMES + ids % (THEMES * SUBTHEMES))
            own = [-1 - OWN_WORDS * owner[:, None] - ranks % OWN_WORDS for owner in owners]
            texts = (form % tuple(row) for row in np.choose(kinds, [ranks, *own]).tolist())
            batch = [Item(at, Tokens("en", text, text)) for at, text in enumerate(texts, first)]
            self.seconds += time.perf_counter() - start
            yield batch


def measure(total):
    """Seconds a document, and peak megabytes."""
    corpus, settings, start = Corpus(total), Settings.of({}), time.perf_counter()
    found = cluster(sample(chain.from_iterable(corpus), settings), settings)
    leaves = np.concatenate([found.model.assign(batch).leaves for batch in corpus])
    seconds = time.perf_counter() - start - corpus.seconds
    peak = peak_bytes() / MEGABYTE
    top = np.append(tops(found.parents), OUTSIDE)[leaves]
    nmi = normalized_mutual_info_score(np.arange(total) % THEMES, top)
    print(
        f"{total:,} documents: {seconds:.1f} s, {peak:.0f} MB, {top.max() + 1} themes,"
        f" {len(found.parents)} clusters in all, NMI {nmi:.3f}",
        flush=True,
    )
    return seconds / total, peak


def main():
    total = max(int(sys.argv[1]), BATCH) if sys.argv[1:] else DOCUMENTS
    warm_up()
    (early, _), (late, peak) = measure(total // 10), measure(total)
    print(f"time a document {late / early:.2f} times; the limits are {SLOWER} and {MEGABYTES} MB")
    sys.exit(bool(late / early > SLOWER or peak > MEGABYTES))


if __name__ == "__main__":
    main()
