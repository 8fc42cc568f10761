"""SVM training against one-vs-rest LinearSVC: the same Reuters matrix, the same threads."""

import numpy as np
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from engine.classify.examples import Example
from engine.classify.methods import Svm
from engine.classify.space import Space
from engine.classify.targets import Targets
from engine.classify.tree import Tree
from engine.crew import Crew
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.benchmarks.measuring import Comparison, best_seconds, read_set

TARGET = 5
SAME_F1 = 0.005  # further below the peer than this is no longer equal accuracy


def measure() -> list[Comparison]:
    rows = read_set("categories/reuters90")
    ids = {name: at for at, name in enumerate(sorted({c for r in rows for c in r["categories"]}))}
    tokens = analyse([Text(row.get("title", ""), row.get("text", "")) for row in rows])
    splits = {"train": [], "test": []}
    for row, document in zip(rows, tokens, strict=True):
        splits[row["split"]].append(Example(document, frozenset(map(ids.get, row["categories"]))))

    crew = Crew()
    targets = Targets.of(splits["train"], Tree(dict.fromkeys(ids.values())))
    space, vectors = Space.learn([example.tokens for example in splits["train"]], crew)
    doubles, signs = vectors.astype(np.float64).sorted_indices(), targets.signs().T
    models = {}

    def ours():
        models["ours"] = Svm().learn(vectors, targets, crew)

    def peer():
        models["peer"] = crew.map(lambda column: LinearSVC().fit(doubles, column), signs)

    seconds, peer_seconds = best_seconds(ours, peer)

    unseen = space.vectors([example.tokens for example in splits["test"]])
    truth = [[c in example.yes for c in targets.categories] for example in splits["test"]]
    f1 = f1_score(truth, models["ours"].scores(unseen) > 0.5, average="micro")
    guesses = np.column_stack([model.predict(unseen) > 0 for model in models["peer"]])
    peer_f1 = f1_score(truth, guesses, average="micro")
    note = f"micro-F1 {f1:.3f} against {peer_f1:.3f}, untuned thresholds, {crew.threads} threads"
    assert f1 >= peer_f1 - SAME_F1, note
    return [Comparison("SVM training", "LinearSVC", seconds, peer_seconds, TARGET, note)]
