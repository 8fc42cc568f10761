"""Choose documents for review that each stand for many doubtful ones."""

from collections.abc import Sequence

import numpy as np

from engine.classify.latent import Latent
from engine.text.tokens import Tokens


def varied(
    latent: Latent,
    candidates: Sequence[Tokens],
    doubts: Sequence[float],
    seen: Sequence[Tokens],
    count: int,
) -> list[int]:
    """The positions of the candidates to ask about, in order: greedy facility location.

    A candidate is covered as far as it resembles a document that was seen or chosen. Each choice
    adds the most cover, weighted by doubt, so neither a stray nor a repeat comes early.
    """
    places, known = (latent.places(latent.vectors(part)) for part in (candidates, seen))
    likeness, weights = places @ places.T, np.array(doubts, np.float32)
    cover = (places @ known.T).max(axis=1, initial=0)
    gains = weights @ np.maximum(likeness - cover[:, None], 0)
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        chosen.append(best := int(gains.argmax()))
        closer = np.flatnonzero(likeness[best] > cover)
        before, after = cover[closer, None], likeness[best, closer, None]
        gains -= weights[closer] @ (np.clip(likeness[closer], before, after) - before)
        cover[closer], gains[best] = after[:, 0], -np.inf
    return chosen
