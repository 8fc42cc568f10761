"""How well found groups match people's."""

from collections import Counter
from collections.abc import Hashable, Sequence


def bcubed(gold: Sequence[Hashable], found: Sequence[Hashable]) -> tuple[float, float, float]:
    """B-cubed precision, recall and F1: each document's group against its true one."""
    both, gold_sizes, sizes = Counter(zip(gold, found, strict=True)), Counter(gold), Counter(found)
    precision = sum(n * n / sizes[group] for (_, group), n in both.items()) / len(gold)
    recall = sum(n * n / gold_sizes[group] for (group, _), n in both.items()) / len(gold)
    return precision, recall, 2 * precision * recall / (precision + recall)


def first_stories(gold: Sequence[Hashable]) -> list[bool]:
    """Whether each document is the first of its group."""
    firsts = {group: at for at, group in reversed(list(enumerate(gold)))}
    return [firsts[group] == at for at, group in enumerate(gold)]
