"""Which clusters of an earlier clustering survive in a later one. Cheap to import."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

SURVIVAL = 0.4  # the Jaccard overlap from which two clusters are the same one

Parents = Mapping[int, int | None]


def lineage(cluster: int | None, parents: Parents) -> Iterator[int]:
    """From the cluster up to its top-level one."""
    while cluster is not None:
        yield cluster
        cluster = parents[cluster]


def survivors(
    leaves: Iterable[tuple[int | None, int | None]], old: Parents, new: Parents
) -> dict[tuple[int, int], float]:
    """The overlap of old clusters with new ones, from each shared document's two leaves."""
    both, before, after = Counter[tuple[int, int]](), Counter[int](), Counter[int]()
    for (first, second), count in Counter(leaves).items():
        before.update(dict.fromkeys(lineage(first, old), count))
        after.update(dict.fromkeys(lineage(second, new), count))
        both.update({(a, b): count for a in lineage(first, old) for b in lineage(second, new)})
    overlap = {(a, b): count / (before[a] + after[b] - count) for (a, b), count in both.items()}
    return {pair: share for pair, share in overlap.items() if share >= SURVIVAL}
