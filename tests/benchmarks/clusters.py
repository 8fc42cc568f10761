"""k-means and the default method against scikit-learn's, on the newsgroups."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from engine.cluster.clustering import cluster
from engine.cluster.grouping import OUTSIDE
from engine.cluster.items import Item
from engine.cluster.kmeans import kmeans
from engine.cluster.naming.names import name_clusters
from engine.cluster.settings import Settings
from engine.cluster.tree import tops
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.benchmarks.measuring import Comparison, best_seconds, read_set

KMEANS_TARGET, AUTO_TARGET = 5, 2
SEEDS = range(3)


def vectorizer():
    return TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2, dtype=np.float32)


def compare(name, peer_name, ours, peer, gold, target):
    """`ours` and `peer` each return some labellings, and ours must be the better on average."""
    found = {}
    seconds = best_seconds(lambda: found.update(ours=ours()), lambda: found.update(peer=peer()))
    nmi, peer_nmi = (
        np.mean([normalized_mutual_info_score(gold, labels) for labels in found[side]])
        for side in ("ours", "peer")
    )
    note = f"NMI {nmi:.3f} against {peer_nmi:.3f}"
    assert nmi > peer_nmi, note
    return Comparison(name, peer_name, *np.divide(seconds, len(found["ours"])), target, note)


def measure() -> list[Comparison]:
    rows = read_set("clusters/newsgroups")
    gold, texts = [row["group"] for row in rows], [f"{r['title']}\n{r['text']}" for r in rows]
    count, vectors = len(set(gold)), vectorizer().fit_transform(texts)

    def our_starts():
        return [kmeans(vectors, count, seed) for seed in SEEDS]

    def peer_starts():
        return [KMeans(count, n_init=1, random_state=seed).fit_predict(vectors) for seed in SEEDS]

    def auto():
        documents = analyse([Text(row["title"], row["text"]) for row in rows])
        items = [Item(at, tokens) for at, tokens in enumerate(documents)]
        found = cluster(items, Settings.of({"clusters": count}))
        name_clusters(documents, found.leaves, found.parents, found.closeness)
        return [np.append(tops(found.parents), OUTSIDE)[found.leaves]]

    def lsa():
        steps = TruncatedSVD(100, random_state=0), Normalizer()
        last = KMeans(count, n_init=5, random_state=0)
        return [make_pipeline(vectorizer(), *steps, last).fit_predict(texts)]

    return [
        compare("k-means, a start", "KMeans", our_starts, peer_starts, gold, KMEANS_TARGET),
        compare("Clusters with names", "tf-idf, LSA, KMeans", auto, lsa, gold, AUTO_TARGET),
    ]
