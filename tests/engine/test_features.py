from itertools import pairwise

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from engine.vectors.counts import read
from engine.vectors.features import count_letters, count_pairs, count_syllables


def products(matrix):
    """Each document's inner product with each, which does not depend on the order of columns."""
    return (matrix @ matrix.T).toarray()


def random_documents(words):
    random = np.random.default_rng(0)

    def part():
        return " ".join(random.choice(words, random.integers(8)))

    return [f"{part()}\n{part()}" for _ in range(40)]


def reference(documents, features_of, title_weight):
    def features(document):
        title, text = document.split("\n")
        return features_of(title) * title_weight + features_of(text)

    return products(CountVectorizer(analyzer=features).fit_transform(documents))


def test_pairs_pass_over_stop_words_and_stay_within_a_title_or_a_text():
    def pairs(part):
        return list(pairwise(term for term in part.split() if term[0] != "~"))

    documents = random_documents(["bank", "rate", "cut", "~of", "~the"])
    found = count_pairs(read(documents), title_weight=3).matrix
    assert np.array_equal(products(found), reference(documents, pairs, 3))


def test_letters_are_every_four_characters_in_lower_case():
    def grams(part):
        padded = f" {part.lower()} "
        return [padded[at : at + 4] for at in range(len(padded) - 3)]

    documents = random_documents(["Bank", "banks", "a", "Ставка", "ставки"])
    found = count_letters(documents, title_weight=2).matrix
    assert np.array_equal(products(found), reference(documents, grams, 2))


def test_syllables_are_single_characters_and_pairs():
    def grams(part):
        joined = part.replace(" ", "")
        return [*joined, *map("".join, pairwise(joined + " "))]

    documents = random_documents(["中国", "银行", "中", "은행", "금리"])
    found = count_syllables(documents, title_weight=2).matrix
    assert np.array_equal(products(found), reference(documents, grams, 2))


def test_syllables_do_not_depend_on_how_words_were_split():
    one, other = count_syllables(["中国 银行\n", "中 国银 行\n"]).matrix.toarray()
    assert np.array_equal(one, other)


def test_each_script_has_its_own_kind_of_n_gram():
    assert not count_letters(["中国银行 利率\n"]).matrix.nnz
    assert not count_syllables(["bank rate\n"]).matrix.nnz


@pytest.mark.parametrize("documents", [[], ["\n"], ["\n", "\n"]])
def test_empty_documents_have_no_features(documents):
    for counts in (
        count_pairs(read(documents)),
        count_letters(documents),
        count_syllables(documents),
    ):
        assert counts.matrix.shape == (len(documents), 0)
