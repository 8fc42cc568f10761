"""What every clustering method must do."""

import random

import numpy as np
import pytest

from engine.cluster import preparing
from engine.cluster.clustering import cluster
from engine.cluster.grouping import OUTSIDE, Points
from engine.cluster.items import Item
from engine.cluster.model import Model
from engine.cluster.settings import METHODS, Settings
from engine.cluster.space import Space
from engine.cluster.tree import tops
from engine.evaluate.clusters import compare
from engine.text.tokens import Tokens

THEMES = ("bank", "goal", "star")
SOFT = ("gaussian", "vmf", "fuzzy-co")

every_method = pytest.mark.parametrize("method", METHODS)


def item(key, text, **rest):
    return Item(key, Tokens("en", f"\n{text}", f"\n{text}"), **rest)


def themed(each=15, seed=0, themes=THEMES):
    """Item i is about theme i % 3, and has a few words that any may have."""
    chance = random.Random(seed)

    def text(theme):
        words = [f"{theme}{chance.randrange(12)}" for _ in range(16)]
        return " ".join(words + [f"any{chance.randrange(20)}" for _ in range(3)])

    return [item(at, text(theme)) for at, theme in enumerate(themes * each)]


def clustered(items, method, **options):
    return cluster(items, Settings.of({"method": method, **options}))


def top(found):
    return np.append(tops(found.parents), OUTSIDE)[found.leaves]


def finds_themes(found):
    return compare(np.arange(len(found.leaves)) % 3, top(found)).ari == 1


@every_method
def test_no_one_and_two_documents_are_no_error(method):
    assert len(clustered([], method).leaves) == 0
    assert len(clustered([item(1, "bank loan")], method, clusters=3).leaves) == 1
    pair = [item(1, "bank loan rates"), item(2, "bank goal rates")]
    assert len(clustered(pair, method).leaves) == 2
    assert sorted(top(clustered(pair, method, clusters=2))) == [0, 1]


@every_method
def test_equal_texts_stay_together(method):
    items = themed() + [item(100 + at, "bank1 goal2 star3") for at in range(10)]
    assert len(set(clustered(items, method, clusters=4).leaves[-10:])) == 1
    assert len(set(clustered(items[-10:], method, clusters=4).leaves)) == 1


@every_method
def test_the_order_of_the_documents_makes_no_difference(method):
    items, order = themed(), np.random.default_rng(0).permutation(45)
    first, second = (clustered(i, method, clusters=5) for i in (items, [items[i] for i in order]))
    assert first.leaves[order].tolist() == second.leaves.tolist()


@every_method
@pytest.mark.parametrize("preset", ["default", "textbook"])
def test_clear_themes_are_found(method, preset):
    assert finds_themes(clustered(themed(), method, clusters=3, preset=preset))


@every_method
def test_clear_themes_are_found_without_a_count(method):
    assert compare(np.arange(45) % 3, top(clustered(themed(), method))).purity == 1


@every_method
@pytest.mark.parametrize("count", [1, 2, 7, 18])
def test_the_count_is_honoured(method, count):
    assert len(set(top(clustered(themed(6), method, clusters=count))) - {OUTSIDE}) == count


@pytest.mark.parametrize("method", list(METHODS)[1:])
@pytest.mark.parametrize("seed", range(4))
def test_documents_with_equal_or_unrelated_vectors_still_give_the_count(method, seed):
    chance = random.Random(seed)
    words = [f"w{at}" for at in range([2, 4, 12, 200][seed])]
    texts = {" ".join(chance.choices(words, k=chance.randint(1, 3))) for _ in range(25)}
    items = [item(at, text) for at, text in enumerate(sorted(texts))]
    documents, count = [one.tokens for one in items], chance.randint(2, len(items))
    points = Points(Space.learn(documents, least=len(items))[1], documents)
    settings = Settings.of({"method": method, "clusters": count})
    first, second = (preparing.run(points, items, settings) for _ in range(2))
    labels = first.labels if first.parents is None else tops(first.parents)[first.labels]
    assert sorted(set(labels)) == list(range(count))
    assert first.labels.tolist() == second.labels.tolist()


@every_method
def test_a_saved_model_places_new_documents_as_a_fresh_one_does(method):
    found, new = clustered(themed(), method, clusters=3), themed(2, seed=1)
    leaves = Model.load(found.model.dump()).assign(new).leaves
    assert leaves.tolist() == found.model.assign(new).leaves.tolist()
    assert tops(found.parents)[leaves].tolist() == top(found)[:6].tolist()


@pytest.mark.parametrize("method", SOFT)
def test_a_documents_memberships_add_up_to_one_and_peak_at_its_cluster(method):
    found = clustered(themed(), method, clusters=4)
    assert found.memberships.shape == (45, 4)
    assert found.memberships.min() >= 0
    assert found.memberships.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert found.memberships.argmax(axis=1).tolist() == top(found).tolist()


@pytest.mark.parametrize("method", ["bisecting", "single", "complete", "average", "ward", "dig"])
def test_a_hierarchical_method_gives_the_themes_beneath_one_cluster(method):
    found = clustered(themed(), method, clusters=1)
    assert found.parents.tolist() == [OUTSIDE, 0, 0, 0]
    assert compare(np.arange(45) % 3, found.leaves).ari == 1


@pytest.mark.parametrize("measure", ["cosine", "jaccard", "dice", "inner-product", "euclidean"])
@pytest.mark.parametrize("method", ["kmedoids", "complete", "average", "single-pass", "spectral"])
def test_every_measure_finds_the_themes(method, measure):
    assert finds_themes(clustered(themed(), method, clusters=3, measure=measure))


@pytest.mark.parametrize("scaling", ["none", "min-max", "z-score", "decimal"])
@pytest.mark.parametrize(("reduction", "dimensions"), [("lsa", 3), ("pca", 2)])
@pytest.mark.parametrize("method", ["ward", "gaussian"])
def test_reduced_and_scaled_features_keep_the_themes(method, reduction, dimensions, scaling):
    options = {"reduction": reduction, "dimensions": dimensions, "scaling": scaling}
    assert finds_themes(clustered(themed(), method, clusters=3, **options))


@pytest.mark.parametrize(
    ("option", "field", "values"),
    [
        ("source_weight", "source", ("Wire", "Post")),
        ("date_weight", "day", (20_000, 20_300)),
        ("category_weight", "categories", (frozenset({4}), frozenset({7, 9}))),
    ],
)
def test_a_heavy_extra_feature_outweighs_the_text(option, field, values):
    items = [one._replace(**{field: values[one.id % 2]}) for one in themed()]
    assert finds_themes(clustered(items, "kmeans", clusters=3))
    found = clustered(items, "kmeans", clusters=2, **{option: 2})
    assert compare(np.arange(45) % 2, top(found)).ari == 1
    assert finds_themes(clustered(themed(), "kmeans", clusters=3, **{option: 2}))


def test_bisecting_stops_at_the_size_limit():
    assert finds_themes(clustered(themed(), "bisecting", size_limit=15))
    assert np.bincount(top(clustered(themed(), "bisecting", size_limit=6))).max() <= 6


@pytest.mark.parametrize("method", ["single", "average", "single-pass", "dig"])
def test_a_threshold_decides_the_count(method):
    items = themed()
    options = {"reduction": "none"} | ({"blend": 0.1} if method == "dig" else {})
    low = 0.4 if method == "single" else 0.2
    assert finds_themes(clustered(items, method, threshold=low, **options))
    assert len(set(top(clustered(items, method, threshold=0.999, **options)))) == 45
