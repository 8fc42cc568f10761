import math
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from engine.arrays import pack, unpack
from engine.numbering import number
from engine.text.tokens import Tokens
from engine.vectors.counts import count_terms, read
from engine.vectors.vocabulary import Vocabulary
from engine.vectors.weighting import idf, weigh


def document(text, title=""):
    return Tokens("en", f"{title}\n{text}", f"{title}\n{text}")


def some_documents(seed, count=40):
    chance = random.Random(seed)
    words = [f"w{at}" for at in range(60)] + ["~the", "+를"]
    return [document(" ".join(chance.choices(words, k=chance.randrange(30)))) for _ in range(count)]


def hash_of(term):
    return read([term]).hashes


@pytest.mark.parametrize("seed", range(3))
def test_tf_df_and_cf_equal_a_plain_count(seed):
    documents = some_documents(seed)
    counts = count_terms(documents)
    vocabulary = Vocabulary.of(counts)
    plain = [Counter(t for t in one.terms.split() if t[0] == "w") for one in documents]
    assert len(vocabulary) == len(set().union(*plain))
    for term in set().union(*plain):
        (column,) = vocabulary.columns(hash_of(term))
        assert vocabulary.vectors(counts).toarray()[:, column].tolist() == [
            tf[term] for tf in plain
        ]
        assert vocabulary.df[column] == sum(term in tf for tf in plain)


def test_a_vocabulary_grown_in_steps_equals_one_made_at_once():
    documents = some_documents(0, 9)
    steps = (Vocabulary.of(count_terms(documents[at : at + 3])) for at in (0, 3, 6))
    grown, whole = sum(steps, Vocabulary()), Vocabulary.of(count_terms(documents))
    np.testing.assert_equal(vars(grown), vars(whole))


def test_a_title_can_count_several_times_and_unseen_terms_not_at_all():
    vocabulary = Vocabulary.of(count_terms([document("oil")]))
    counts = count_terms([document("oil gas", title="oil")], title_weight=3)
    assert vocabulary.vectors(counts).toarray().tolist() == [[4]]


@pytest.mark.parametrize("scheme", list(map("".join, product("nal", "nt", "nc"))))
def test_each_smart_weighting_equals_a_hand_calculation(scheme):
    table, df = [[3, 1, 0], [0, 0, 0], [0, 2, 5]], [1, 2, 1]
    expected = []
    for row in table:
        local = {
            "n": float,
            "a": lambda tf, row=row: 0.5 + 0.5 * tf / max(row),
            "l": lambda tf: 1 + math.log(tf),
        }
        rarity = [math.log(3 / one) if scheme[1] == "t" else 1 for one in df]
        weights = [local[scheme[0]](tf) * r if tf else 0 for tf, r in zip(row, rarity, strict=True)]
        length = math.hypot(*weights) if scheme[2] == "c" and any(weights) else 1
        expected.append([weight / length for weight in weights])
    found = weigh(csr_array(np.array(table)), scheme, idf(np.array(df), 3))
    np.testing.assert_allclose(found.toarray(), expected, rtol=1e-6)


def test_an_unknown_weighting_is_named():
    with pytest.raises(ValueError, match="'xtc' is not a SMART weighting"):
        weigh(csr_array((1, 1)), "xtc")


def test_numbering_agrees_with_numpy_while_its_table_grows():
    hashes = np.random.default_rng(0).integers(50_000, size=100_000).astype(np.uint64)
    numbers, firsts = number(hashes)
    assert firsts.tolist() == sorted(np.unique(hashes, return_index=True)[1])
    assert (hashes[firsts][numbers] == hashes).all()


def test_stored_arrays_of_another_format_are_refused():
    assert unpack(pack({"a": [1, 2]}, 1), 1)["a"].tolist() == [1, 2]
    with pytest.raises(ValueError, match="format 2"):
        unpack(pack({"a": [1, 2]}, 2), 1)
