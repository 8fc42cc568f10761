"""What each word of a document does for a score: how much is lost when the word is hidden."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from engine.arrays import Floats
from engine.text.tokens import Tokens, has_weight

MOST_TOKENS = 300_000  # in all the copies of one document, which bounds the time
LEAST_TERMS = 20
HIDDEN = "?"  # no analyser gives this token, so no model knows it

Score = Callable[[Sequence[Tokens]], Floats]


def token_weights(document: Tokens, score: Score) -> list[float]:
    """For each token, its share of what its term adds to the score."""
    terms, words = document.terms.split(), document.words.split()
    places: dict[str, list[int]] = {}
    for at, term in enumerate(terms):
        if has_weight(term):
            places.setdefault(term, []).append(at)
    tried, room = list(places), max(MOST_TOKENS // max(len(terms), 1), LEAST_TERMS)
    if len(tried) > room:  # a long document: only the terms that matter most on their own
        alone = [Tokens(document.language, f"\n{words[places[t][0]]}", f"\n{t}") for t in tried]
        empty, *scores = score([Tokens(document.language, "\n", "\n"), *alone])
        sizes = np.abs(np.array(scores) - empty) * np.sqrt([len(places[term]) for term in tried])
        tried = [tried[at] for at in np.argsort(-sizes)[:room]]
    title = len(document.terms.partition("\n")[0].split())

    def hiding(tokens: list[str], term: str) -> str:
        tokens = tokens.copy()
        for at in places[term]:
            tokens[at] = HIDDEN * len(tokens[at])
        return f"{' '.join(tokens[:title])}\n{' '.join(tokens[title:])}"

    copies = [Tokens(document.language, hiding(words, t), hiding(terms, t)) for t in tried]
    whole, *parts = score([document, *copies]).tolist()
    losses, counts = dict(zip(tried, parts, strict=True)), Counter(terms)
    return [(whole - losses.get(term, whole)) / counts[term] for term in terms]
