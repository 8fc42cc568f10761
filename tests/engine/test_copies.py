import random

import numpy as np
import pytest

from engine.search.copies import BANDS, find_originals, sketch
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.news import COMET, STRIKE, STRIKE_AGAIN

LONG = f"{STRIKE} {STRIKE_AGAIN} {COMET} The harbour master gave no comment."
HEADLINE = "Dockers strike at Port Halvern"


def originals(texts, days=None):
    return find_originals(
        sketch(analyse(texts)), np.array(days or [0] * len(texts), float)
    ).tolist()


@pytest.mark.parametrize(
    ("other", "days", "is_copy"),
    [
        (Text(HEADLINE, LONG), 2, True),
        (Text("Dockers strike at Halvern port", LONG.upper()), 0, True),
        (Text(HEADLINE, f"{LONG} Copyright 2026 The Post."), 0, True),
        (Text("", LONG), 0, True),
        (Text(HEADLINE, LONG), 30, False),
        (Text(HEADLINE, LONG.replace("40 container", "55 container")), 0, False),
        (Text(HEADLINE, STRIKE_AGAIN), 0, False),
        (Text("Comet photographed", LONG), 0, False),
    ],
)
def test_a_copy_is_near_equal_in_words_numbers_and_time(other, days, is_copy):
    assert originals([Text(HEADLINE, LONG), other], [0, days]) == [-1, 0 if is_copy else -1]


def test_a_routine_headline_is_a_copy_only_on_the_same_day():
    texts = [Text("Stocks close higher")] * 3 + [Text("Stocks close lower")]
    assert originals(texts, [0, 0.1, 1, 1]) == [-1, 0, -1, -1]


def test_copies_point_at_the_first_and_texts_without_words_at_nothing():
    assert originals([Text("…"), Text("!"), *[Text(HEADLINE, STRIKE)] * 3]) == [-1, -1, -1, 2, 2]


@pytest.mark.parametrize("changed", [0, 10, 40, 100])
def test_sketches_estimate_the_overlap_of_shingles(changed):
    chance = random.Random(changed)
    estimates = []
    for _ in range(20):
        words = [f"w{chance.randrange(10**9)}x" for _ in range(200 + changed)]
        pair = [Text(text=" ".join(words[:200])), Text(text=" ".join(words[changed:]))]
        first, second = sketch(analyse(pair))[:, :BANDS].copy().view(np.uint16)
        estimates.append((first == second).mean())
    assert np.mean(estimates) == pytest.approx((200 - changed) / (200 + changed), abs=0.05)
