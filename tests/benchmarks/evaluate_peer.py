"""What `galpi evaluate categories FILE` does, as a scikit-learn user would write it."""

import gzip
import json
import re
import sys
import warnings

import numpy as np
import Stemmer
from joblib import parallel_config
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics import precision_recall_curve, precision_recall_fscore_support
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import FeatureUnion
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.svm import LinearSVC

FOLDS, TITLE_WEIGHT, OPENING = 4, 3, 100  # as in Galpi
FEW = 10  # a category with fewer examples takes the common threshold

stem, words = Stemmer.Stemmer("english").stemWords, re.compile(r"\b\w\w+\b").findall


def prepare(row):
    title, text = row.get("title", "").lower(), row.get("text", "").lower()
    parts = [stem([w for w in words(p) if w not in ENGLISH_STOP_WORDS]) for p in (title, text)]
    terms = parts[0] * TITLE_WEIGHT + parts[1]
    return terms, f"{title} {text}"[:OPENING]


def features():
    def block(analyzer, min_df):
        return TfidfVectorizer(analyzer=analyzer, min_df=min_df, sublinear_tf=True, norm=None)

    return FeatureUnion(
        [
            ("terms", block(lambda one: one[0], 1)),
            ("pairs", block(lambda one: map(" ".join, zip(one[0], one[0][1:], strict=False)), 2)),
            ("letters", block(lambda one: [one[1][at : at + 4] for at in range(OPENING - 3)], 2)),
        ],
        transformer_weights={"terms": 1, "pairs": 0.4, "letters": 0.5},
    )


def best_threshold(truth, scores):
    precision, recall, limits = precision_recall_curve(truth, scores)
    return limits[np.argmax((precision * recall / (precision + recall + 1e-12))[:-1])]


def main(path, threads):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    train, test = ([row for row in rows if row["split"] == side] for side in ("train", "test"))
    labels, union = MultiLabelBinarizer(), features()
    taught = labels.fit_transform([row["categories"] for row in train])
    truth = labels.transform([row["categories"] for row in test])
    seen = normalize(union.fit_transform(list(map(prepare, train))))
    unseen = normalize(union.transform(list(map(prepare, test))))

    model = OneVsRestClassifier(LinearSVC(), n_jobs=threads)
    folds = KFold(FOLDS, shuffle=True, random_state=0)
    with parallel_config(backend="threading"):  # liblinear releases the GIL
        held_out = cross_val_predict(model, seen, taught, cv=folds, method="decision_function")
        scores = model.fit(seen, taught).decision_function(unseen)
    common = best_threshold(taught.ravel(), held_out.ravel())
    limits = [
        best_threshold(column, values) if column.sum() >= FEW else common
        for column, values in zip(taught.T, held_out.T, strict=True)
    ]
    filed = scores >= limits

    each = precision_recall_fscore_support(truth, filed, zero_division=0)
    figures = {
        "accuracy": truth[np.arange(len(test)), scores.argmax(axis=1)].mean(),
        "micro_f1": precision_recall_fscore_support(truth, filed, average="micro")[2],
        "macro_f1": each[2][each[3] > 0].mean(),
        "categories": dict(zip(labels.classes_, np.column_stack(each).tolist(), strict=True)),
        "confusion": (truth.T @ filed).tolist(),
        "likely_wrong_labels": np.argsort(-(scores * (1 - truth)).max(axis=1))[:50].tolist(),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # about folds that lack a rare category
    main(sys.argv[1], int(sys.argv[2]))
