from itertools import chain, combinations, pairwise

import numpy as np
import pytest

from engine.topics import segments
from engine.topics.segment_lattice import chances, likely_starts
from engine.topics.segments import Segmenter, pk
from tests.bulletins import COMET, CUP, FLU, PORT, STORIES, text_of


@pytest.mark.parametrize("language", STORIES)
def test_a_bulletin_is_divided_and_each_of_its_stories_stays_whole(language):
    assert Segmenter().split(text_of(*STORIES[language]))[1] == [0, 4, 8]
    assert [Segmenter().starts(story) for story in STORIES[language]] == [[0]] * 3


def test_texts_without_words_are_one_story_or_none():
    texts = [[], [""], ["Hello."], ["", " ", "…"], ["the", "of"], ["Same again."] * 30]
    assert list(map(Segmenter().starts, texts)) == [[], [0], [0], [0], [0], [0]]
    assert Segmenter().stories(" \n") == []


def test_a_headline_goes_with_the_story_below_it():
    stories = [f"Dock strike\n{text_of(PORT)}", f"Look up\n{text_of(COMET)}", text_of(CUP)]
    text = "\n\n".join(stories)
    assert [text[start:end] for start, end in Segmenter().stories(text)] == stories


def test_a_long_text_is_weighed_a_window_at_a_time(monkeypatch):
    sizes, passage_of = [], segments.Passage.of
    monkeypatch.setattr(segments, "WINDOW", 16)
    monkeypatch.setattr(
        segments.Passage, "of", lambda *given: sizes.append(len(given[0])) or passage_of(*given)
    )
    parts = (PORT + COMET + CUP + FLU) * 10
    assert Segmenter().starts(parts) == list(range(0, len(parts), 4))
    assert max(sizes) == 16 and sum(sizes) < 2 * len(parts)


def test_chances_are_those_of_every_division_written_out():
    scores, expected = np.random.default_rng(0).normal(size=(6, 6)), np.zeros((6, 6))
    for inner in chain.from_iterable(combinations(range(1, 5), size) for size in range(5)):
        spans = tuple(zip(*pairwise([0, *inner, 5]), strict=True))
        expected[spans] += np.exp(scores[spans].sum())
    found, normaliser = chances(scores)
    assert np.exp(normaliser) == pytest.approx(expected[0].sum())
    assert found == pytest.approx(expected / expected[0].sum())


def test_a_start_that_two_gaps_share_is_given_once():
    assert likely_starts(np.array([1, 0, 0.45, 0.4, 0, 0, 0.3, 0, 0.9, 0.9, 0])) == [0, 2, 8, 9]


def test_pk_counts_the_windows_that_disagree():
    assert pk([0, 4], [0, 4], 8) == pk([0], [0], 1) == 0
    assert pk([0, 4], [0], 8) == pk([0, 4], [0, 5], 8) == pytest.approx(2 / 6)
