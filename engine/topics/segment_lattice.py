"""The ways to divide a passage, as a semi-Markov random field. Sarawagi and Cohen 2004."""

import numpy as np
from numba import njit

from engine.arrays import Floats


@njit(cache=True, nogil=True)
def _forward(scores: Floats) -> Floats:
    totals = np.zeros(len(scores))
    for end in range(1, len(scores)):
        most, total = -np.inf, 0.0
        for start in range(end):
            most = max(most, totals[start] + scores[start, end])
        for start in range(end):
            total += np.exp(totals[start] + scores[start, end] - most)
        totals[end] = most + np.log(total)
    return totals


def chances(scores: Floats) -> tuple[Floats, float]:
    """From each span's score, the chance that it is a story, and the log of the normaliser."""
    forward = _forward(np.ascontiguousarray(scores, float))
    backward = _forward(np.ascontiguousarray(scores[::-1, ::-1].T, float))[::-1]
    logs = forward[:, None] + scores + backward - forward[-1]
    return np.triu(np.exp(np.clip(logs, -50, 0)), 1), float(forward[-1])


def likely_starts(gaps: Floats) -> list[int]:
    """The likeliest gaps, where a chance that neighbouring gaps share counts as one."""
    left, starts = np.pad(gaps[1:-1], 1), [0]
    for gap in np.argsort(-left, kind="stable"):
        near = slice(max(gap - 1, 0), gap + 2)
        if left[gap] and left[near].sum() >= 0.5:
            starts.append(int(gap))
            owed, left[gap] = 1 - left[gap], 0
            left[near] *= max(1 - owed / max(left[near].sum(), 1e-9), 0)
    return sorted(starts)
