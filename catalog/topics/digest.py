"""A topic in brief, and the topics and events that resemble one."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.db.models.functions import Left
from tantivy import Query

from catalog.corpus.models import Document
from catalog.search.finding import Finder
from catalog.topics.models import Report
from engine.search.index import pieces
from engine.text.tokens import Text

if TYPE_CHECKING:
    from engine.topics.digest import Digest

CONSIDERED, READ = 500, 40  # a topic's newest reports, and those of them that are read
OPENING = 3000  # characters of each
NEIGHBOURS = 60  # similar documents, whose events and topics are the similar ones


def digest_of(finder: Finder, scope: Query) -> tuple[list[int], "Digest"] | None:
    """The documents that were read, oldest first, and what they say."""
    from engine.topics.digest import digest

    found = list(finder.reader.find(scope, CONSIDERED, "newest").values())[::-1]
    wanted = found[:: math.ceil(len(found) / READ)] if found else []
    rows = Document.objects.filter(pk__in=wanted).annotate(opening=Left("text", OPENING))
    texts = {
        pk: Text(title, opening, language or "")
        for pk, title, opening, language in rows.values_list(
            "pk", "title", "opening", "analysis__language"
        )
    }
    ids, searcher = [pk for pk in wanted if pk in texts], finder.reader.searcher

    def idf(term: str) -> float:
        df = min(searcher.doc_freq("text", piece) for piece in pieces(term).split())
        return math.log(1 + searcher.num_docs / (df + 2))

    return (ids, digest([texts[pk] for pk in ids], finder.evaluator.analyser, idf)) if ids else None


def groups_of(finder: Finder, query: Query, level: str) -> list[int]:
    """The events or topics of a query's best hits, best first."""
    hits: Iterable[int] = finder.reader.find(query, NEIGHBOURS).values()
    column = "event" if level == "event" else "event__topic"
    found = dict(Report.objects.filter(pk__in=hits).values_list("pk", column))
    return list(dict.fromkeys(found[pk] for pk in hits if pk in found))
