"""A word's figures, its trend and the words that go with it."""

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from catalog.corpus.models import Corpus
from catalog.search.finding import Finder
from engine.search.frequencies import frequencies, neighbours
from engine.search.query import QueryError, Words, as_word
from portal.pages.page import corpus_page, show
from portal.pages.parts.cards import cards
from portal.pages.parts.trend import trend
from portal.pages.search.options import MeasureForm

NEIGHBOURS, DOCUMENTS = 15, 5


def _word(finder: Finder, text: str) -> str:
    """Empty unless the text is one word or one phrase."""
    try:
        finder.evaluator.check(text)
        node = finder.evaluator.parse(text)
    except QueryError:
        return ""
    return (
        node.text if isinstance(node, Words) and node.field == "text" and not node.is_prefix else ""
    )


@corpus_page()
def term(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    text, finder, form = request.GET.get("q", "").strip(), Finder(corpus), MeasureForm(request.GET)
    word = _word(finder, text)
    figures = frequencies(finder, word)
    if not figures.df:
        return show(request, corpus, "search/term.html", asked=text, word=word, form=form)
    query = finder.matching(text)
    most = sorted(figures.tf, key=lambda pk: (-figures.tf[pk], pk))[:DOCUMENTS]
    related = neighbours(finder, word, form.relation)[:NEIGHBOURS]
    return show(
        request,
        corpus,
        "search/term.html",
        asked=text,
        word=word,
        form=form,
        figures=figures,
        documents=[(card, figures.tf[card.id]) for card in cards(finder, most)],
        related=[(one, as_word(one.word)) for one in related],
        trend=trend(finder, query, finder.today),
        target=reverse("search", args=[corpus.name]),
    )


urlpatterns = [path("terms/", term, name="term")]
