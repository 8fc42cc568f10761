"""Two documents side by side, and a bulletin divided into its stories."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from catalog.corpus.models import Corpus, Document
from catalog.intake.bulletins import sections
from catalog.jobs.running import JobError
from catalog.meaning import encoding
from catalog.search.finding import Finder
from catalog.search.linking import links_of, recent_tokens
from engine.search.query import QueryError
from engine.text.characters import compose
from engine.text.tokens import Text
from portal.ids import asked_row
from portal.pages.page import PAGE_SIZE, corpus_page, show
from portal.pages.parts.cards import cards, marked, paragraphs

SHOWN = 20_000  # characters of each text that are shown and compared


@corpus_page()
def link(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    a, b = (asked_row(request, name, corpus.documents) for name in "ab")
    if aside := corpus.set_aside.filter(document__in=list(filter(None, (a, b)))).first():
        messages.error(request, str(aside))
        return _pick(request, corpus, None)
    return _compare(request, corpus, a, b) if a and b else _pick(request, corpus, a or b)


def _pick(request: HttpRequest, corpus: Corpus, first: Document | None) -> HttpResponse:
    finder, query, error = Finder(corpus), request.GET.get("q", "").strip(), None
    found = []
    try:
        if first and not query and hasattr(first, "analysis"):
            found = Finder(corpus, finder.reader).similar(first, PAGE_SIZE)
        if not found:
            results = finder.search(query, size=PAGE_SIZE, order="best" if query else "newest")
            found = results.matches + results.partial_matches
    except QueryError as problem:
        error = problem
    others = cards(finder, (pk for pk in found if not first or pk != first.pk))
    context = {"first": first, "query": query, "error": error, "cards": others}
    return show(request, corpus, "links/pick.html", section="documents", **context)


def _compare(request: HttpRequest, corpus: Corpus, a: Document, b: Document) -> HttpResponse:
    from engine.text.analysis import analyser_for

    analyser = analyser_for(corpus.lexicon)
    texts = [Text(compose(d.title), compose(d.text[:SHOWN]), d.declared_language) for d in (a, b)]
    first, second = analyser(texts)
    others = recent_tokens(corpus, without=[a.pk, b.pk])
    judge = partial(links_of, [(texts[0], texts[1])], [(first, second)], others)
    try:
        [found] = judge(meaning=encoding.is_on(corpus))
    except JobError as error:
        messages.error(request, str(error))
        [found] = judge(meaning=False)
    sides = []
    for document, text, tokens in zip((a, b), texts, (first, second), strict=True):
        in_title, in_text = map(found.ranges, analyser.spans([text]))
        sides.append(
            {
                "document": document,
                "language": tokens.language,
                "title": marked(text.title, in_title),
                "paragraphs": paragraphs(marked(text.text, in_text), text.text),
                "is_cut": len(document.text) > SHOWN,
                "other": b.pk if document is a else a.pk,
            }
        )
    context = {"link": found, "sides": sides, "one_language": first.language == second.language}
    return show(request, corpus, "links/link.html", section="documents", **context)


@corpus_page()
def bulletin(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found = get_object_or_404(corpus.bulletins, pk=pk)
    stories = list(found.stories.select_related("analysis").order_by("pk"))
    parts = []
    for story, text in sections(found.text, stories):
        text = text.removeprefix(story.title) if story else text
        parts.append((story, paragraphs(marked(text, []), text)))
    context = {"bulletin": found, "stories": stories, "parts": parts}
    return show(request, corpus, "links/bulletin.html", section="documents", **context)


urlpatterns = [
    path("link/", link, name="link"),
    path("bulletins/<int:pk>/", bulletin, name="bulletin"),
]
