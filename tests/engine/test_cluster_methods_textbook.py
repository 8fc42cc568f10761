"""The clustering methods and measures against libraries and hand calculations."""

import itertools
import json
import math

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.stats import vonmises_fisher
from sklearn import metrics
from sklearn.cluster import SpectralClustering

from engine.cluster import preparing
from engine.cluster.geometry import pairwise, unit
from engine.cluster.grouping import OUTSIDE, Points
from engine.cluster.items import Item
from engine.cluster.methods import dig, fuzzy_co, kmedoids, online_kmeans, som, stc, vmf
from engine.cluster.methods.batch_kmeans import lloyd
from engine.cluster.methods.repeats import Words
from engine.cluster.methods.single_pass import one_pass
from engine.cluster.settings import METHODS, BadSetting, Settings, all_options
from engine.evaluate.clusters import compare, silhouette
from engine.text.tokens import Tokens
from engine.vectors.recipe import MEASURES
from engine.vectors.similarity import similarities


def scattered(size=25, seed=0):
    return unit(np.random.default_rng(seed).random((size, 8), np.float32) ** 3)


def at_angles(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def textbook(rows, method, days=None, **options):
    """The top-level labels, for fewer rows than get subclusters."""
    blank = Tokens("en", "", "")
    items = [Item(at, blank, day=day) for at, day in enumerate(days or [0] * len(rows))]
    settings = Settings.of({"method": method, "preset": "textbook", **options})
    points = Points(csr_array(rows, dtype=np.float32), [blank] * len(rows))
    return preparing.run(points, items, settings).labels


def same(first, second):
    return metrics.adjusted_rand_score(first, second) == 1


def words(*texts):
    return Words.of([Tokens("en", "", text if "\n" in text else f"\n{text}") for text in texts])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rule", ["single", "complete", "average", "ward"])
def test_agglomerative_clusters_are_scipys(rule, seed):
    rows = scattered(seed=seed)
    merges = linkage(rows, rule, "euclidean" if rule == "ward" else "cosine")
    assert same(textbook(rows, rule, clusters=4), fcluster(merges, 4, "maxclust"))
    height = merges[15:17, 2].mean()
    threshold = 1 / (1 + height) if rule == "ward" else 1 - height
    assert same(textbook(rows, rule, threshold=threshold), fcluster(merges, height, "distance"))


def test_relocation_takes_the_end_of_a_chain_to_the_cluster_that_it_is_nearer():
    rows = at_angles(0, 1, 2, 20, 38, 56, 76, 77, 78)  # the widest gap is after 56°
    assert same(textbook(rows, "single", clusters=2), [0] * 6 + [1] * 3)
    assert same(textbook(rows, "single", clusters=2, relocate=True), [0] * 5 + [1] * 4)


def test_plain_kmeans_moves_a_document_once_the_centres_have_moved():
    # From seeds at 0° and 20° the centres go to 0° and about 63°, which gives 20° to the first.
    assert lloyd(at_angles(0, 20, 80, 90), [0, 1]).tolist() == [0, 0, 1, 1]


def test_online_kmeans_draws_the_winner_towards_each_document():
    rows, order = scattered(), np.arange(2000) % 25
    rates, expected = np.geomspace(2, 0.5, 2000), rows[:3].astype(float)
    centres, sparse = expected.T.copy(), csr_array(rows)
    for row, rate in zip(rows[order], rates, strict=True):
        best = (expected @ row).argmax()
        expected[best] = unit(expected[[best]] + rate * row)[0]
    online_kmeans.learn(sparse.data, sparse.indices, sparse.indptr, centres, order, rates)
    assert pytest.approx(expected, abs=1e-4) == centres.T


@pytest.mark.parametrize("seed", range(3))
def test_no_swap_improves_the_medoids(seed):
    similarity = pairwise(scattered(seed=seed), "euclidean")
    chosen = set(kmedoids.medoids(similarity, 4).tolist())
    swaps = [list(chosen - {old} | {new}) for old, new in itertools.product(chosen, range(25))]
    total = similarity[list(chosen)].max(axis=0).sum()
    assert max(similarity[swap].max(axis=0).sum() for swap in swaps) == pytest.approx(total)


@pytest.mark.parametrize("measure", MEASURES)
def test_single_pass_equals_one_that_keeps_its_centroids(measure):
    rows, groups = scattered(), [[0]]
    for at, row in enumerate(rows[1:], 1):
        means = np.array([rows[group].mean(axis=0) for group in groups])
        scores = similarities((means @ row)[None], np.ones(1), (means**2).sum(axis=1), measure)[0]
        if scores.max() >= 0.6:
            groups[scores.argmax()].append(at)
        else:
            groups.append([at])
    labels = one_pass(rows @ rows.T, measure, 0.6)
    assert [np.flatnonzero(labels == at).tolist() for at in range(labels.max() + 1)] == groups


def test_single_pass_reads_by_date():
    rows = at_angles(0, 30, 60)  # the middle one joins whichever came first; cos 30° is 0.87
    assert same(textbook(rows, "single-pass", [1, 2, 3], threshold=0.8), [0, 0, 1])
    assert same(textbook(rows, "single-pass", [3, 2, 1], threshold=0.8), [0, 1, 1])


@pytest.mark.parametrize(("dimensions", "kappa"), [(3, 20), (10, 2), (10, 80), (200, 500)])
def test_the_von_mises_fisher_density_is_scipys(dimensions, kappa):
    pole = np.eye(dimensions)[0]
    expected = vonmises_fisher(pole, kappa).logpdf(pole)
    assert vmf.log_normaliser(dimensions, kappa) + kappa == pytest.approx(expected, abs=2e-3)


def test_spectral_clustering_follows_curves_that_kmeans_cuts_across():
    rows = at_angles(*np.linspace(0, 60, 40), *np.linspace(70, 80, 20))
    library = SpectralClustering(2, affinity="nearest_neighbors", n_neighbors=6, random_state=0)
    with pytest.warns(UserWarning, match="not fully connected"):
        expected = library.fit_predict(rows)
    assert same(textbook(rows, "spectral", clusters=2, neighbours=6), expected)
    assert not same(textbook(rows, "kmeans", clusters=2), expected)


def test_fuzzy_shares_are_the_nearest_that_add_up_to_one():
    found = fuzzy_co.onto_simplex(np.array([[0.9, 0.5, 0.0], [2.0, 2.0, 2.3]]))
    assert found == pytest.approx(np.array([[0.7, 0.3, 0], [0.7 / 3, 0.7 / 3, 1.6 / 3]]))


def test_the_suffix_tree_has_the_base_clusters_of_the_papers_example():
    bases = stc.base_clusters(
        words("cat ate cheese", "mouse ate cheese too", "cat ate mouse too"), 500
    )
    holders = sorted(np.flatnonzero(row).tolist() for row in bases.toarray())
    # ate cheese, cheese; cat ate; mouse, too. The sixth, ate, is in too many to count alone.
    assert holders == [[0, 1], [0, 1], [0, 2], [1, 2], [1, 2]]
    assert sorted(stc.merged(bases, 0.5).toarray().tolist()) == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    assert stc.merged(bases, 0.4).toarray().tolist() == [[1, 1, 1]]


def test_phrase_similarity_counts_whole_matches_and_not_mere_words():
    found = dig.phrase_similarity(words("a b c x d e", "d e y a b c z", "c b a", "a b\nc"))
    assert found[0, 1] == pytest.approx(math.hypot(3**1.2 * 2, 2**1.2 * 2) / (6 + 7))
    assert found[0, 2] == 0
    assert found[0, 3] == pytest.approx(2**1.2 * (1 + 3) / (6 + 7))  # "a b" is in a title


def test_documents_that_are_near_lie_near_on_the_map():
    rows = np.random.default_rng(0).random((300, 2))
    places = np.column_stack(np.divmod(som.cells(rows, 6, 20), 6))
    apart = [metrics.pairwise_distances(one).ravel() for one in (rows, places)]
    assert np.corrcoef(*apart)[0, 1] > 0.9


def test_scalings_are_as_the_textbook_gives_them():
    column = np.array([[-986.0], [14], [917]])
    assert preparing.scaled(column, "decimal").ravel() == pytest.approx([-0.986, 0.014, 0.917])
    assert preparing.scaled(column, "min-max").ravel() == pytest.approx([0, 1000 / 1903, 1])
    assert preparing.scaled(column, "z-score") == pytest.approx(
        (column - column.mean()) / column.std()
    )


def test_the_figures_of_the_textbooks_example():
    """Manning, Raghavan and Schütze, figure 16.4."""
    found = compare(list("xxxxxo" + "xooood" + "xxddd"), [0] * 6 + [1] * 6 + [2] * 5)
    assert (found.classes, found.table.tolist()) == (list("dox"), [[0, 1, 3], [1, 4, 0], [5, 1, 2]])
    assert found.purity == pytest.approx(12 / 17)
    assert found.entropy == pytest.approx((6 * 0.650 + 6 * 1.252 + 5 * 0.971) / 17, abs=1e-3)
    assert found.f_measure == pytest.approx((8 * 10 / 14 + 5 * 8 / 11 + 4 * 6 / 9) / 17)


@pytest.mark.parametrize("seed", range(5))
def test_nmi_and_ari_are_scikit_learns_with_each_outlier_alone(seed):
    random = np.random.default_rng(seed)
    classes, clusters = random.integers(4, size=60), random.integers(OUTSIDE, seed, size=60)
    alone, found = np.where(clusters < 0, 100 + np.arange(60), clusters), compare(classes, clusters)
    assert found.nmi == pytest.approx(metrics.normalized_mutual_info_score(classes, alone))
    assert found.ari == pytest.approx(metrics.adjusted_rand_score(classes, alone))
    assert found.scores() == pytest.approx(compare(classes, alone).scores())


def test_one_class_in_one_cluster_is_perfect():
    assert list(compare(["a"], [0]).scores().values()) == [1, 0, 1, 1, 1]


def test_the_silhouette_is_scikit_learns_without_the_outliers():
    rows, labels = scattered(40), np.random.default_rng(0).integers(OUTSIDE, 3, size=40)
    labels[0] = 9
    expected = metrics.silhouette_score(rows[labels >= 0], labels[labels >= 0], metric="cosine")
    assert silhouette(csr_array(rows * 3), labels) == pytest.approx(expected, abs=1e-5)
    assert silhouette(csr_array(rows), np.minimum(labels, 0)) is None


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"method": "dbscan"}, "There is no method 'dbscan'"),
        ({"colour": "red"}, "auto has no option colour"),
        ({"method": "kmeans", "measure": "dice"}, "kmeans has no option measure"),
        ({"method": "ward", "measure": "dice"}, "measure must be one of euclidean"),
        ({"method": "stc", "reduction": "lsa"}, "stc has no option reduction"),
        ({"method": "gaussian", "reduction": "none"}, "needs the reduction"),
        ({"method": "kmeans", "scaling": "z-score"}, "need the reduction"),
        ({"clusters": "-2"}, "clusters must be a whole number from 0 to 1000"),
        ({"weighting": "xyz"}, "three SMART letters"),
        ({"method": "average", "clusters": 3, "threshold": 0.2}, "either clusters or threshold"),
    ],
)
def test_a_bad_setting_is_named(options, complaint):
    with pytest.raises(BadSetting, match=complaint):
        Settings.of(options)


@pytest.mark.parametrize("method", METHODS)
def test_a_form_filled_with_a_methods_defaults_changes_nothing(method):
    defaults = {one.name: str(one.default) for one in Settings.options_of(method)} | {
        "method": method
    }
    full, bare = Settings.of(defaults), Settings.of({"method": method})
    assert (full.parameters, full.features) == (bare.parameters, bare.features)
    assert Settings.of(json.loads(json.dumps(full.options()))) == full
    assert defaults.keys() <= {one.name for one in all_options()}
