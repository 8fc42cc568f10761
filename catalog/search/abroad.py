"""Documents in other languages, found by meaning. Nothing is found unless that is switched on."""

from typing import TYPE_CHECKING

from tantivy import Query

from catalog.corpus.models import Document
from catalog.meaning import embedding, encoding
from catalog.search.finding import Finder
from engine.search.index import all_of, having
from engine.search.query import subjects
from engine.text.tokens import Text

if TYPE_CHECKING:
    from engine.arrays import Floats

CANDIDATES = 40  # in each language, before the list's limits are applied
# The cosines from which a document is about a query, and like another document.
ABOUT, ALIKE = 0.4, 0.5


def _near(
    finder: Finder, vector: "Floats", home: str, least: float, limit: Query, hubs: bool
) -> dict[str, list[tuple[int, float]]]:
    from catalog.meaning.neighbours import neighbours_of

    if not (neighbours := neighbours_of(finder.corpus)):
        return {}
    found = {}
    for language in neighbours.languages:
        if language != home:
            near = neighbours.near(vector, language, CANDIDATES, home if hubs else "")
            close = [hit for hit in near if hit[1] >= least]
            allowed = finder.reader.among(limit, [pk for pk, _ in close])
            found[language] = [hit for hit in close if hit[0] in allowed]
    return found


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
    home = evaluator.analyser([Text(text=words)])[0].language
    conditions = filter(None, [evaluator.conditions(text, finder.categories)])
    limit = all_of([having("is_copy", 0), *limits, *conditions], [finder.matching(text)])
    if not set(finder.reader.tally(limit, ["language"], 2)["language"]) - {home}:
        return []  # and the model need not be loaded
    found = _near(finder, encoding.encode([words])[0], home, ABOUT, limit, False)
    hits = sorted((hit for some in found.values() for hit in some), key=lambda hit: -hit[1])
    return [pk for pk, _ in hits[:most]]
