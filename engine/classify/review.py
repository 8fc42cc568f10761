"""How much an editor's label on a document would teach. Cheap to import."""

from collections.abc import Sequence

from engine.classify.examples import Suggestion

POOL = 2000  # the most doubtful documents, among which the queue chooses
REMEMBERED = 1000  # labelled documents that it keeps away from

FAINT = 0.1  # a tie between confidences below this marks a stray document, not a boundary
OWN_SHARE = 0.1  # of the best suggestion's own uncertainty, which is all that a lone one has


def doubt(suggestions: Sequence[Suggestion]) -> float:
    """The uncertainty of the least certain rival, against the best suggestion's confidence."""
    if not suggestions:
        return 0.0
    own, *rivals = [one.confidence * (1 - one.confidence) for one in suggestions]
    return (max(rivals, default=0) + OWN_SHARE * own) / (suggestions[0].confidence + FAINT)
