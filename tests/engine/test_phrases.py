import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from engine.text.analysis import analyse
from engine.text.tokens import Text
from engine.vectors.codebook import Codebook
from engine.vectors.counts import read
from engine.vectors.phrases import collocations, count_phrases, phrase_hash
from engine.vectors.selection import chi_square
from tests.lessons import (
    FINANCE,
    TENNIS,
    WEATHER,
    WORDS,
    tokens,
)


def stream(*texts):
    return read([tokens(text).terms for text in texts])


def hashes(*phrases):
    return {phrase_hash(stream(phrase).hashes.tolist()) for phrase in phrases}


def test_a_phrase_stops_at_a_stop_word_a_number_a_title_and_a_document():
    texts = [Text("oil", "central bank rates of 5 cocoa 7 port strike"), Text("union")]
    counts = count_phrases(read([one.terms for one in analyse(texts)]), 1, 2, 3)
    expected = hashes("central bank", "bank rates", "central bank rates", "port strike")
    assert set(counts.hashes.tolist()) == expected
    assert counts.matrix.sum(axis=1).tolist() == [4, 0]


def test_a_collocation_is_a_pair_that_meets_more_than_by_chance():
    free = [f"{colour} {thing}" for colour in ("red", "blue", "green") for thing in ("car", "hat")]
    assert set(collocations(stream(*[*free, "hong kong"] * 5)).tolist()) == hashes("hong kong")


@pytest.mark.parametrize("is_soft", [False, True])
def test_words_of_one_subject_share_a_cluster(is_soft):
    texts = [WORDS[subject] for subject in (FINANCE, WEATHER, TENNIS)]
    codebook = Codebook.learn(stream(*texts * 3), 12, is_soft)
    bank, loan, rain = codebook.count(stream("bank", "loan", "rain"), 1).matrix.toarray()
    assert bank @ loan > 100 * (bank @ rain)
    assert (bank.sum(), np.count_nonzero(bank)) == pytest.approx((1, 3 if is_soft else 1))


def test_chi_square_agrees_with_scipy():
    random = np.random.default_rng(0)
    present, members = random.integers(2, size=(60, 4)), random.integers(2, size=(60, 3))
    found = chi_square(csr_array(present), csr_array(members)).toarray()
    for category, feature in np.ndindex(found.shape):
        cells = np.bincount(2 * present[:, feature] + members[:, category]).reshape(2, 2)
        assert found[category, feature] == pytest.approx(chi2_contingency(cells, False).statistic)
