"""Which documents are worth an editor's time. Cheap to import."""

from collections.abc import Sequence

from engine.classify.examples import Suggestion


def doubt(suggestions: Sequence[Suggestion]) -> float:
    """How much a label would teach, from 0 to 1: the less the best suggestion leads, the more."""
    if not suggestions:
        return 0.0
    second = suggestions[1].confidence if len(suggestions) > 1 else 0.0
    return 1 - abs(suggestions[0].confidence - second)
