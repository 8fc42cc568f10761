"""Whether one text corrects another, by their wording. Nothing is analysed yet at this point."""

RELATED, OPENING = 0.3, 2000  # a share of the wording, in that many characters
SAME_STORY = 0.4  # of the wording, shared between a story and its correction


def grams(title: str, text: str) -> set[str]:
    letters = "".join(f"{title} {text}".split())
    return {letters[at : at + 6] for at in range(len(letters))}


def overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(len(ours | theirs), 1)


def is_unrelated(new: tuple[str, str], old: tuple[str, str]) -> bool:
    """Of two titles with their texts: whether the first is no correction of the second."""
    a, b = (grams(title, text[:OPENING]) for title, text in (new, old))
    return bool(a and b) and len(a & b) < RELATED * min(len(a), len(b))
