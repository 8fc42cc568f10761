"""The default clustering, and what every method gets from the steps round it."""

import json
import random
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from engine.cluster.auto.neighbours import neighbours
from engine.cluster.clustering import cluster, sample
from engine.cluster.grouping import OUTSIDE, Points
from engine.cluster.items import Item, Links
from engine.cluster.kmeans import kmeans, relocate
from engine.cluster.model import Model
from engine.cluster.settings import Settings
from engine.cluster.space import members, unit
from engine.cluster.tree import is_leaf, lineage, tidy, tops
from engine.text.analysis import analyse
from engine.text.tokens import Text, Tokens
from tests.news import COMET, FINANCE, SOUP, SPORT, about
from tests.shared import ROOT

AUTO = Settings.of({})
KOREAN = "날씨 태풍 기온 장마 폭염 한파 강수량 기상청 안개 구름 바람 습도"


def items_of(texts):
    return [Item(at, one) for at, one in enumerate(analyse([Text("", text) for text in texts]))]


def news(count=20, themes=(FINANCE, SPORT, KOREAN)):
    return [about(words, seed) for words in themes for seed in range(count)]


def planted(themes, subthemes, size, seed=0):
    """Each document has words of all, of its theme and of its subtheme, in that order of items."""
    draw, items = random.Random(seed), []
    for at in range(themes * subthemes * size):
        kinds = [
            "all",
            f"t{at // size // subthemes}",
            f"t{at // size // subthemes}",
            f"s{at // size}",
        ]
        text = "\n" + " ".join(f"{kind}w{draw.randrange(40)}" for kind in kinds * 10)
        items.append(Item(at, Tokens("en", text, text)))
    return items


def top_level(found):
    return np.append(tops(found.parents), OUTSIDE)[found.leaves]


def groups(labels):
    return sorted(np.flatnonzero(labels == one).tolist() for one in set(labels.tolist()))


def blocks(count, size):
    return np.arange(count * size).reshape(count, size).tolist()


def check_tree(parents, leaves):
    sizes = lineage(parents) @ np.bincount(leaves[leaves != OUTSIDE], minlength=len(parents))
    assert (sizes > 0).all()
    assert (parents < np.arange(len(parents))).all()
    assert (np.diff(parents) >= 0).all()
    assert (np.diff(sizes[parents == OUTSIDE]) <= 0).all()
    assert 1 not in np.bincount(parents[parents != OUTSIDE])
    assert is_leaf(parents)[leaves[leaves != OUTSIDE]].all()


def test_themes_are_found_with_no_count_given():
    assert groups(top_level(cluster(items_of(news()), AUTO))) == blocks(3, 20)


@pytest.mark.parametrize("count", [1, 2, 3, 7, 59, 60])
def test_a_given_count_is_met_exactly(count):
    found = cluster(items_of(news()), Settings.of({"clusters": count}))
    assert np.sum(found.parents == OUTSIDE) == count
    check_tree(found.parents, found.leaves)


def test_ten_copies_among_sixty_stay_together_in_either_order():
    items = items_of([*news(25, (FINANCE, KOREAN)), *[COMET] * 10])
    found = cluster(items, AUTO)
    assert list(range(50, 60)) in groups(found.leaves)
    assert found.leaves[50] != OUTSIDE
    shuffled = random.Random(1).sample(items, len(items))
    again = cluster([item._replace(id=-item.id) for item in shuffled], AUTO)
    assert again.leaves.tolist() == [found.leaves[item.id] for item in shuffled]
    assert np.array_equal(again.model.centroids.data, found.model.centroids.data)


def test_only_what_is_like_nothing_else_is_left_out():
    found = cluster(items_of([*news(), COMET, "", "of the", f"A bank loan. {SOUP}"]), AUTO)
    assert np.flatnonzero(found.leaves == OUTSIDE).tolist() == [60, 61, 62]


@pytest.mark.parametrize(
    ("texts", "leaves"),
    [
        ([], []),
        ([""], [OUTSIDE]),
        ([COMET], [0]),
        ([COMET] * 3, [0] * 3),
        ([COMET, SOUP], [-1, -1]),
    ],
)
def test_next_to_nothing_can_be_clustered(texts, leaves):
    found = cluster(items_of(texts), AUTO)
    assert found.leaves.tolist() == leaves
    assert Model.load(found.model.dump()).assign(items_of([FINANCE])).leaves.tolist() == [OUTSIDE]


def test_a_mix_of_languages_is_grouped_by_theme_and_not_by_language():
    rows = [
        json.loads(line)
        for path in (ROOT / "portal" / "sample").glob("*.jsonl")
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    documents = analyse([Text(row["title"], row["text"]) for row in rows])
    top = top_level(cluster([Item(*pair) for pair in enumerate(documents)], AUTO))
    assert np.median([len(group) for group in groups(top)]) >= 4
    assert max(map(len, groups(top))) <= 25


def test_large_themes_are_divided_into_their_subthemes():
    found = cluster(planted(3, 4, 30), Settings.of({"clusters": 3}))
    check_tree(found.parents, found.leaves)
    assert groups(top_level(found)) == blocks(3, 120)
    assert groups(found.leaves) == blocks(12, 30)


@pytest.mark.parametrize("size", [45, 100, 400])
def test_a_theme_without_structure_is_not_divided(size):
    found = cluster(planted(3, 1, size), AUTO)
    assert groups(found.leaves) == blocks(3, size)


def test_new_documents_join_their_theme_and_a_stranger_joins_none():
    found = cluster(items_of(news()), AUTO)
    arrivals = items_of([about(SPORT, 99), about(KOREAN, 99), COMET, ""])
    model = Model.load(found.model.dump())
    leaves = model.assign(arrivals).leaves.tolist()
    assert leaves == [found.leaves[20], found.leaves[40], OUTSIDE, OUTSIDE]
    assert leaves == [found.model.assign([one]).leaves[0] for one in arrivals]


def test_a_member_is_as_close_as_it_would_be_on_arrival():
    items = items_of(news())
    found = cluster(items, AUTO)
    assert found.model.assign(items).closeness == pytest.approx(found.closeness, abs=1e-5)


def test_the_sample_depends_on_content_and_holds_the_linked_items():
    settings = Settings.of({"method": "ward"})
    items = [Item(at, Tokens("en", "", f"\nw{at}")) for at in range(settings.most + 500)]
    chosen = sample(iter(items), settings)
    assert len(chosen) == settings.most
    assert sample(reversed(items), settings) == chosen
    one, other, *_ = set(items) - set(chosen)
    assert {one, other} <= set(sample(items, settings, Links(apart=[(one.id, other.id)])))


@pytest.mark.parametrize("method", ["auto", "kmeans", "bisecting", "vmf"])
@pytest.mark.parametrize("count", [0, 3])
def test_links_are_honoured_by_any_method(method, count):
    links = Links(
        together=[(0, 20), (20, 40), (5, 61), (7, 999)], apart=[*combinations((1, 2, 3), 2)]
    )
    found = cluster(
        items_of([*news(), SOUP, ""]), Settings.of({"method": method, "clusters": count}), links
    )
    top = top_level(found)
    check_tree(found.parents, found.leaves)
    assert found.leaves[0] == found.leaves[20] == found.leaves[40] != OUTSIDE
    assert found.leaves[5] == found.leaves[61] != OUTSIDE
    assert len({*top[[1, 2, 3]]} - {OUTSIDE}) == 3
    assert not count or top.max() + 1 == count
    if method == "vmf":
        assert (found.memberships.argmax(axis=1) == top)[top != OUTSIDE].all()


def test_together_wins_a_contradiction():
    links = Links(together=[(0, 20), (20, 40)], apart=[(0, 40)])
    found = cluster(items_of(news()), AUTO, links)
    assert found.leaves[0] == found.leaves[40] != OUTSIDE


def test_any_tree_is_tidied_without_mixing_its_documents():
    for seed in range(50):
        draw = np.random.default_rng(seed)
        parents, labels = draw.integers(-1, np.arange(12)), draw.integers(-1, 12, 15)
        tidied, leaves, _ = tidy(parents, labels)
        check_tree(tidied, leaves)
        assert groups(leaves) == groups(labels)
        old, new = (np.append(tops(one), OUTSIDE) for one in (parents, tidied))
        assert groups(new[leaves]) == groups(old[labels])


def random_rows(seed):
    return unit(csr_array(random_array((40, 30), density=0.3, dtype=np.float32, rng=seed)))


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_improves_on_kmeans(seed):
    rows = random_rows(seed)

    def fit(labels):
        return np.linalg.norm(members(labels, 4) @ dense, axis=1).sum()

    dense, labels = rows.toarray(), kmeans(rows, 4, seed)
    moves = [np.where(np.arange(40) == at, to, labels) for at in range(40) for to in range(4)]
    assert set(labels) == {0, 1, 2, 3}
    assert max(map(fit, moves)) <= fit(labels) + 1e-4
    assert kmeans(dense, 4, seed).tolist() == relocate(rows, labels).tolist() == labels.tolist()


def test_neighbours_are_those_of_a_full_comparison():
    rows = random_rows(0)
    cosines = (rows @ rows.T).toarray() - np.eye(40)
    found = neighbours(Points(rows, [None] * 40), 5)
    assert found.indices.reshape(40, 5).tolist() == np.argsort(-cosines)[:, :5].tolist()
