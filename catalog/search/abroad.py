"""Documents in other languages, found by meaning. Nothing is found unless that is switched on."""

import logging
from typing import TYPE_CHECKING

from tantivy import Query

from catalog.corpus.models import Document
from catalog.meaning import embedding, encoding
from catalog.search.finding import Finder
from engine.search.index import all_of, having
from engine.search.query import subjects
from engine.text.tokens import Text, has_weight

if TYPE_CHECKING:
    from engine.arrays import Floats

# In each language, and more while limits, copies and deleted documents leave too few.
CANDIDATES, ENOUGH = (40, 200, 1000), 6
FEWEST_WORDS = 3
# The cosines from which a document is about a query, and like another document.
ABOUT, ALIKE = 0.4, 0.5

logger = logging.getLogger(__name__)


def _near(
    finder: Finder, vector: "Floats", home: str, least: float, limit: Query, hubs: bool
) -> dict[str, list[tuple[int, float]]]:
    from catalog.meaning.neighbours import neighbours_of

    if not (neighbours := neighbours_of(finder.corpus)):
        return {}
    found = {}
    for language in set(neighbours.languages) - {home}:
        for most in CANDIDATES:
            near = neighbours.near(vector, language, most, home if hubs else "")
            close = [hit for hit in near if hit[1] >= least]
            allowed = finder.reader.among(limit, [pk for pk, _ in close])
            found[language] = _telling(finder, [hit for hit in close if hit[0] in allowed])
            if len(found[language]) >= ENOUGH or len(close) < len(near):
                break
    return dict(sorted(found.items()))


def _telling(finder: Finder, hits: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """The first few that have words enough: a text of one or two lies near everything."""
    hits = hits[: 4 * ENOUGH]
    counts = (
        sum(map(has_weight, one.terms.split())) for one in finder.tokens([pk for pk, _ in hits])
    )
    return [hit for hit, count in zip(hits, counts, strict=True) if count >= FEWEST_WORDS]


def similar(finder: Finder, document: Document, each: int, least: float = ALIKE) -> list[int]:
    """The nearest few in each other language."""
    if not (encoding.is_on(finder.corpus) and hasattr(document, "analysis")):
        return []
    if not (vector := embedding.vectors([document.pk])[0]).any():
        return []
    found = _near(finder, vector, document.analysis.language, least, having("is_copy", 0), True)
    return [pk for hits in found.values() for pk, _ in hits[:each]]


def search(finder: Finder, text: str, *limits: Query, most: int) -> list[int]:
    """Those about a query's words that do not match it, best first. Its conditions hold."""
    if not (encoding.is_on(finder.corpus) and text.strip()):
        return []
    evaluator = finder.evaluator
    if not (words := " ".join(subjects(evaluator.parse(text)))):
        return []
    home, _, terms = evaluator.analyser([Text(text=words)])[0]
    if not any(map(has_weight, terms.split())):
        return []
    conditions = filter(None, [evaluator.conditions(text, finder.categories)])
    limit = all_of([having("is_copy", 0), *limits, *conditions], [finder.matching(text)])
    if not finder.reader.count(all_of([limit], [having("language", home)])):
        return []  # and the model need not be loaded
    try:
        found = _near(finder, encoding.encode([words])[0], home, ABOUT, limit, False)
    except encoding.Unavailable as error:  # the results by words must still be shown
        logger.error("%s", error)
        return []
    hits = sorted((hit for some in found.values() for hit in some), key=lambda hit: -hit[1])
    return [pk for pk, _ in hits[:most]]
