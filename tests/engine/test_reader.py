"""An index with too many hits to go through, held against plain Python."""

import random
from collections import Counter
from datetime import date, timedelta

import pytest

from engine.search import reader as reading
from engine.search.index import Record, all_of, between, everything, having
from engine.search.reader import Estimate, Reader
from engine.text.tokens import Tokens

RARE, SIZE = 99, 12_000


@pytest.fixture(scope="module")
def records():
    draw, ids = random.Random(1), range(1, SIZE + 1)
    return [
        Record(
            pk,
            Tokens(draw.choice(["en", "en", "en", "ko"]), "\n", "\n"),
            day=date(2020, 1, 1) + timedelta(moment // 10),
            recency=moment,
            categories=[RARE] if pk % 2000 == 7 else [1, draw.choice([2, 3])],
        )
        for pk, moment in zip(ids, draw.sample(ids, SIZE), strict=True)
    ]


@pytest.fixture(scope="module")
def reader(records):
    return Reader.of(records)


@pytest.fixture(autouse=True)
def small_bounds(monkeypatch):
    monkeypatch.setattr(reading, "EXACT", 2000)
    monkeypatch.setattr(reading, "SAMPLE", 1000)


@pytest.mark.parametrize("limit", [1, 21, 700, 8000, 2 * SIZE])
def test_the_newest_of_many_hits_are_exactly_the_newest(reader, records, limit):
    english = [one for one in records if one.tokens.language == "en"]
    expected = [one.id for one in sorted(english, key=lambda one: -one.recency)][:limit]
    assert reader.thinned(having("language", "en"))[1] > 1
    assert list(reader.find(having("language", "en"), limit, "newest")) == expected


def test_the_highest_of_many_values_is_exact(reader):
    assert reader.highest("id", everything()) == SIZE
    last = date(2022, 6, 1)
    assert reader.highest("day", between(date.min, last)) == last.toordinal()


def test_many_hits_are_estimated_and_rare_values_counted(reader, records):
    true = Counter(pk for one in records for pk in one.categories)
    found = reader.estimate(everything(), "category", 10, known=[1, 2, 3, RARE, 1234])
    assert found == pytest.approx(true, rel=0.15)
    assert found[RARE] == true[RARE]
    assert [pk for pk, count in found.items() if not isinstance(count, Estimate)] == [RARE]


def test_few_hits_are_counted_exactly(reader, records):
    period = date(2020, 2, 1), date(2020, 5, 1)
    within = [one for one in records if period[0] <= one.day <= period[1]]
    found = reader.estimate(all_of([between(*period)]), "language", 10)
    assert found == Counter(one.tokens.language for one in within)
    assert not any(isinstance(count, Estimate) for count in found.values())
