"""Textbook search, without operators, title boost or copy folding. It reads every document."""

from collections.abc import Callable

from catalog.corpus.models import Analysis, Corpus
from engine.text.tokens import Text, Tokens


def ranker(corpus: Corpus, weighting: str, idf: str) -> Callable[[str, int], dict[int, float]]:
    """A function from a query and a limit to documents and their scores."""
    from engine.search.textbook import VectorSpace
    from engine.text.analysis import analyser_for

    stored = Analysis.objects.filter(document__corpus=corpus).order_by("document__sequence")
    terms = dict(stored.values_list("pk", "terms"))
    ids, space = list(terms), VectorSpace([Tokens("", "", t) for t in terms.values()], idf)

    def rank(query: str, limit: int) -> dict[int, float]:
        (tokens,) = analyser_for(corpus.lexicon)([Text(text=query)])
        return {ids[row]: score for row, score in space.rank(tokens, weighting, limit).items()}

    return rank
