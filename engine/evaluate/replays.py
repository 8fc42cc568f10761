"""A whole stream through the detector."""

from collections.abc import Sequence

import numpy as np

from engine.search.copies import find_originals, sketch
from engine.text.tokens import Tokens
from engine.topics.archive import Archive
from engine.topics.rules import DEFAULT, Settings


def replayed(
    documents: Sequence[Tokens], days: Sequence[float], size: int, settings: Settings = DEFAULT
) -> Archive:
    """In batches of `size`, with copies folded."""
    originals = find_originals(sketch(documents), np.array(days, float)).tolist()
    archive = Archive(settings)
    for start in range(0, len(days), size):
        part = slice(start, start + size)
        archive.add(documents[part], days[part], originals[part])
    return archive
