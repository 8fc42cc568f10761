import pytest
from django.core.management import CommandError

from catalog.corpus.models import Document
from engine.evaluate.filtering import Reader
from engine.text.tokens import Tokens
from tests.news import FINANCE, SPORT, about


@pytest.fixture
def evaluate(run):
    return lambda rows, *options: run("evaluate filtering", rows, *options)[0]


def stream(later_sport=SPORT):
    """Sport has 20 stories after the history. Finance has 19, too few for a profile."""

    def row(at):
        if at % 15 == 0:
            return about(SPORT if at < 2000 else later_sport, at), ["Sport"]
        if at % 15 == 1 and at < 2280:
            return about(FINANCE, at), ["Finance"]
        return f"notice n{at}", []

    return [
        {"id": str(at), "text": text, "categories": paths, "language": "en"}
        for at, (text, paths) in enumerate(map(row, range(2300)))
    ]


@pytest.mark.parametrize("options", [(), ("--method", "rocchio", "--gamma", "0.3")])
def test_a_stream_is_replayed_and_nothing_is_stored(evaluate, options):
    assert evaluate(stream(), *options) == {"profiles": 1, "t11su": 1, "precision": 1, "recall": 1}
    assert not Document.objects.exists()


def test_the_labels_of_undelivered_documents_teach_nothing(evaluate):
    found = evaluate(stream(later_sport="chess rook bishop pawn"))
    assert (found["recall"], found["t11su"]) == (0, 0.3333)


def test_a_short_file_or_a_bad_option_is_explained(evaluate):
    with pytest.raises(CommandError, match="3 documents among the first 2,000"):
        evaluate(stream()[:50])
    with pytest.raises(CommandError, match="--eagerness must be a whole number from -2 to 2"):
        evaluate(stream()[:50], "--eagerness", "3")


@pytest.mark.parametrize(("hits", "others", "t11su"), [(6, 2, 2 / 3), (0, 5, 1 / 6), (1, 90, 0)])
def test_utility_is_scaled_as_in_trec(hits, others, t11su):
    blank = Tokens("", "", "")
    reader = Reader([], set(range(10)), [(blank, True)] * hits + [(blank, False)] * others)
    assert reader.figures()["t11su"] == pytest.approx(t11su)
