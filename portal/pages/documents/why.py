"""Why a document is in a category, or is not, with the words that decided."""

from collections import Counter

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from catalog.corpus.models import Corpus
from catalog.filing.policies import rule_query
from catalog.filing.why import why as explain
from catalog.search.finding import Finder
from catalog.taxonomy.standing import standings
from portal.ids import asked_id
from portal.pages.page import corpus_page, show
from portal.pages.parts.cards import marked, paragraphs, spans_of, text_of

WORDS_SHOWN = 8  # for, and against
FAINT = 0.05  # of the strongest word's weight


@corpus_page()
def why(request: HttpRequest, corpus: Corpus, pk: int) -> HttpResponse:
    document, finder = get_object_or_404(corpus.documents, pk=pk), Finder(corpus)
    tree, asked = finder.tree, asked_id(request, "category")
    standing = standings(tree, [pk])[pk]
    likely = [*standing.categories, *(one.category for one in standing.verdicts), *tree.paths, 0]
    category = tree.current(asked or likely[0])
    context = {"document": document, "choices": tree.paths.items(), "category": category}
    if not category:
        return show(request, corpus, "documents/why.html", **context)

    answer = explain(document, tree, category)
    text = text_of(document)
    parts = spans_of(finder, {pk: text})
    spans, totals, words = parts[0] + parts[1], Counter[str](), dict[str, str]()
    for span, weight in zip(spans, answer.weights, strict=False):
        totals[span.term] += weight  # type: ignore[assignment]
        words.setdefault(span.term, span.word.replace("_", " "))
    least = FAINT * max(map(abs, totals.values()), default=0)
    ranked = [term for term, total in totals.most_common() if abs(total) > least]
    pros = [term for term in ranked if totals[term] > 0][:WORDS_SHOWN]
    cons = [term for term in ranked[::-1] if totals[term] < 0][:WORDS_SHOWN]
    if answer.rule:
        rule_query(finder, answer.rule)
        ranges = [finder.evaluator.wanted.ranges(part) for part in parts]
    else:
        ranges = [[span[:2] for span in part if span.term in pros + cons] for part in parts]
    against = [{span.start for span in part if span.term in cons} for part in parts]
    return show(
        request,
        corpus,
        "documents/why.html",
        why=answer,
        path=tree.paths[category],
        through=tree.paths[answer.category] if answer.category != category else "",
        language=text.language,
        title=marked(text.title, ranges[0], against=against[0]),
        paragraphs=paragraphs(marked(text.text, ranges[1], against=against[1]), text.text),
        pros=[words[term] for term in pros],
        cons=[words[term] for term in cons],
        distance=abs((answer.confidence or 0) - (answer.threshold or 0)),
        **context,
    )


urlpatterns = [path("documents/<int:pk>/why/", why, name="why")]
