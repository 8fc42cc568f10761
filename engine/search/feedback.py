"""Pseudo-relevance feedback by RM3. Lavrenko and Croft 2001; Abdul-Jaleel and others 2004."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from engine.search.rankings import best_first
from engine.text.tokens import Tokens, has_weight

DOCUMENTS = 5  # taken to be relevant
TERMS, SHARE = 10, 0.5  # RM3's customary size, and its part in the final score
OPENING = 5000  # tokens of a document that are read


def relevance_model(documents: Sequence[Tokens], scores: Sequence[float]) -> dict[str, float]:
    """The likeliest terms of the documents, each of which counts by its score."""
    weights = defaultdict[str, float](float)
    for document, score in zip(documents, scores, strict=True):
        counts = Counter(filter(has_weight, document.terms.split(None, OPENING)[:OPENING]))
        length = counts.total()
        for term, tf in counts.items():
            if term[0].isalpha():
                weights[term] += score * tf / length
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:TERMS])


def blend(own: Sequence[float], fed: Sequence[float]) -> list[float]:
    """The query's scores and the model's, each as a share of its highest."""
    most_own, most_fed = max(own) or 1, max(fed) or 1
    return [
        (1 - SHARE) * a / most_own + SHARE * b / most_fed for a, b in zip(own, fed, strict=True)
    ]


def holding(scores: Sequence[float], held: Container[int]) -> list[int]:
    """The rows best first, except that a held row comes no later than it did."""
    waiting, order = dict.fromkeys(best_first(scores)), []
    for place in range(len(scores)):
        order.append(place if place in held and place in waiting else next(iter(waiting)))
        del waiting[order[-1]]
    return order
