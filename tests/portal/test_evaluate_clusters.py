import pytest
from django.core.management import CommandError

from catalog.corpus.models import Corpus, Document
from engine.cluster.methods import Kmeans
from tests.news import FINANCE, SPORT, STRIKE, about, labelled


@pytest.fixture
def evaluate(run):
    return lambda rows, *options: run("evaluate clusters", rows, *options)[0]


def grouped(count=12):
    return [
        {"id": f"{group}-{at}", "text": about(words, at), "group": group, "language": "en"}
        for group, words in enumerate([FINANCE, SPORT])
        for at in range(count)
    ]


def test_clusters_are_measured_against_the_group_column_and_nothing_is_stored(evaluate):
    found = evaluate([row | {"categories": ["News"]} for row in grouped()])
    assert [found[name] for name in ("nmi", "ari", "purity", "f_measure")] == [1, 1, 1, 1]
    assert (found["entropy"], found["classes"], found["clusters"]) == (0, 2, 2)
    assert (found["ari_own_count"] == 1) == (found["own_count"] == 2)
    assert [list(row.values()) for row in found["table"].values()] == [[12], [12]]
    assert not Document.objects.exists()
    assert not Corpus.objects.exists()


def test_without_groups_the_first_category_is_the_class(evaluate):
    found = evaluate(labelled(), "--method", "ward")
    assert (list(found["table"]), found["ari"]) == (["Economy/Finance", "Sport"], 1)


def test_without_classes_there_is_the_silhouette(evaluate):
    found = evaluate([row | {"group": None} for row in grouped()], "--clusters", "2")
    assert found.keys() == {"documents", "clusters", "outliers", "silhouette"}
    assert found["silhouette"] > 0.2


def test_a_given_count_or_threshold_replaces_the_true_count(evaluate):
    assert evaluate(grouped(), "--method", "kmeans", "--clusters", "5")["clusters"] == 5
    found = evaluate(grouped(), "--method", "complete", "--threshold", "0.9")
    assert found["clusters"] == found["own_count"] > 2


def test_documents_for_training_are_clustered_but_not_scored(evaluate):
    wrong = {"id": "x", "text": about(SPORT, 99), "group": 0, "split": "train"}
    found = evaluate([*grouped(), wrong])
    assert (found["documents"], found["scored"], found["ari"]) == (25, 24, 1)


def test_a_copy_shares_the_cluster_of_its_first(evaluate):
    copies = [{"id": f"c{at}", "text": f"{STRIKE} Market.", "group": "port"} for at in range(3)]
    assert list(evaluate(grouped() + copies)["table"]["port"].values()) == [3]


def test_documents_beyond_a_methods_limit_are_assigned(evaluate, monkeypatch):
    monkeypatch.setattr(Kmeans, "most", 14)
    found = evaluate(grouped(), "--method", "kmeans")
    assert (found["documents"], found["outliers"], found["ari"]) == (24, 0, 1)


def test_an_option_that_the_method_lacks_is_refused(evaluate):
    with pytest.raises(CommandError, match="kmeans has no option threshold"):
        evaluate(grouped(), "--method", "kmeans", "--threshold", "0.3")
