"""Memory and time to train a large taxonomy: `python -m tests.benchmarks.large_taxonomy`."""

import argparse
import sys
import time
from itertools import product

import numpy as np

from engine.classify.examples import Example
from engine.classify.filer import train
from engine.text.tokens import Tokens
from tests.benchmarks.memory import peak_bytes

TOP_CATEGORIES = 17
VOCABULARY, OWN_WORDS = 200_000, 60  # in all, and typical of one category
TITLE, LENGTH, OWN_SHARE = 8, 200, 0.15  # words with weight, as in a news story
SECOND_LABEL_SHARE = 0.2
TESTED = 2000
MOST_GIGABYTES = 4


def zipf(random, ranks, size):
    return ((ranks + 1) ** random.random(size)).astype(int) - 1


def generate(count, categories, random):
    """Stories of Zipf-distributed words, in categories of very unequal size."""
    syllables = list(map("".join, product("bdfgklmnprstvz", "aeiou")))
    words = np.array(list(map("".join, product(syllables, repeat=3))), object)
    words = random.permutation(words)[:VOCABULARY]
    typical = random.integers(100, VOCABULARY, size=(categories, OWN_WORDS))
    shares = 1 / np.arange(10, categories + 10)
    for pair in random.choice(categories, (count, 2), p=shares / shares.sum()):
        labels = pair[: 1 + (random.random() < SECOND_LABEL_SHARE)]
        own = typical[random.choice(labels, LENGTH), zipf(random, OWN_WORDS, LENGTH)]
        drawn = np.where(random.random(LENGTH) < OWN_SHARE, own, zipf(random, VOCABULARY, LENGTH))
        text = [" ".join(part) for part in np.split(words[drawn], [TITLE])]
        yield Example(Tokens("en", "\n".join(text), "\n".join(text)), frozenset(labels.tolist()))


def peak_gigabytes():
    return peak_bytes() / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=200_000)
    parser.add_argument("--categories", type=int, default=1400)
    size = parser.parse_args()
    examples = list(generate(size.documents + TESTED, size.categories, np.random.default_rng(0)))
    examples, unseen = examples[TESTED:], examples[:TESTED]
    parents = {-top - 1: None for top in range(TOP_CATEGORIES)}
    parents |= {category: -(category % TOP_CATEGORIES) - 1 for category in range(size.categories)}

    before, start = peak_gigabytes(), time.perf_counter()
    filer = train(examples, parents)
    model, seconds = filer.to_bytes(), time.perf_counter() - start
    found = filer.file([one.tokens for one in unseen])
    filings = [{one.category for one in listed if one.filed} for listed in found]
    pairs = list(zip(filings, (one.yes for one in unseen), strict=True))
    f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    print(
        f"{len(filer.categories):,} categories over {len(examples):,} documents: {seconds:.0f} s,",
        f"peak memory {peak_gigabytes():.2f} GB ({before:.2f} before training),",
        f"model {len(model) / 1e6:.0f} MB, micro-F1 {f1:.3f}",
    )
    sys.exit(peak_gigabytes() > MOST_GIGABYTES)


if __name__ == "__main__":
    main()
