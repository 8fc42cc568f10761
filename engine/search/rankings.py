"""The rankings that can be asked for, and their fusion. Cheap to import."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from engine.search.syntax import QueryError
from engine.speech import gettext
from engine.vectors.recipe import SMART

CANDIDATES = 200  # the best by BM25, which the other rankings put in their own order
FUSED = 100  # the candidates that each ranking brings to a fusion
MOST_FUSED = 5  # rankings
RRF_OFFSET = 60  # Cormack, Clarke and Büttcher 2009

FEEDBACK, BM25, OVER_LENGTH = "feedback", "bm25", "tfidf"
FUSIONS = ("rrf", "combsum", "combmnz")


class Ranking(NamedTuple):
    names: tuple[str, ...] = (FEEDBACK,)
    fusion: str = ""

    @classmethod
    def of(cls, text: str) -> "Ranking":
        """From the likes of `lnc.ltc` or `combsum:bm25,tfidf`. Nothing is the default."""
        fusion, _, listed = map(str.strip, text.rpartition(":"))
        names = tuple(dict.fromkeys(listed.replace(",", " ").split()))
        for name in names:
            if not re.fullmatch(rf"{FEEDBACK}|{BM25}|{OVER_LENGTH}|{SMART}(\.{SMART})?", name):
                message = gettext(
                    "%(name)r is no ranking: write %(names)s, or a SMART weighting such as lnc.ltc,"
                    " whose letters are %(letters)s."
                )
                named = f"{FEEDBACK}, {BM25}, {OVER_LENGTH}"
                raise QueryError(message % {"name": name[:40], "names": named, "letters": SMART})
        if fusion and fusion not in FUSIONS:
            message = gettext("%(name)r is no fusion: choose from %(names)s.")
            raise QueryError(message % {"name": fusion[:40], "names": ", ".join(FUSIONS)})
        if not (fusion or names[1:]):
            return cls(names) if names else cls()
        if not 2 <= len(names) <= MOST_FUSED:
            raise QueryError(
                gettext("Fuse 2 to %s different rankings, as in rrf:bm25,lnc.ltc.") % MOST_FUSED
            )
        return cls(names, fusion or FUSIONS[0])

    def __str__(self) -> str:
        return f"{self.fusion}:{','.join(self.names)}".lstrip(":")


DEFAULT = Ranking()


def best_first(scores: Sequence[float]) -> list[int]:
    """The rows, ties in order."""
    return sorted(range(len(scores)), key=lambda row: -scores[row])


def fuse(rankings: Sequence[Sequence[float]], fusion: str) -> list[float]:
    """One score for each row from several. CombSUM and CombMNZ are from Fox and Shaw 1994."""
    votes = defaultdict[int, list[float]](list)
    for scores in rankings:
        rows = [row for row in best_first(scores)[:FUSED] if scores[row] > 0]
        for place, row in enumerate(rows, 1):
            high, low = scores[rows[0]], scores[rows[-1]]
            scaled = (scores[row] - low) / (high - low) if high > low else 1
            votes[row].append(1 / (RRF_OFFSET + place) if fusion == "rrf" else scaled)
    return [
        sum(votes[row]) * (len(votes[row]) if fusion == "combmnz" else 1)
        for row in range(len(rankings[0]))
    ]
