"""The cost of a detector's errors, and its detection error trade-off. Martin et al. 1997."""

from collections.abc import Mapping
from html import escape
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

Rates = NDArray[np.float64]

# The weights of NIST's TDT evaluations.
MISS, FALSE_ALARM, PRIOR = 1.0, 0.1, 0.02

PERCENTS = (0.01, 0.1, 1, 2, 5, 10, 20, 40, 60, 80, 90)
LEFT, TOP, SIDE, LINE = 70, 20, 520, 22
# Okabe and Ito's colours, with dashes for print.
STROKES = (("#0072b2", "none"), ("#d55e00", "7 4"), ("#009e73", "2 3"), ("#cc79a7", "9 3 2 3"))


def cost(is_target: ArrayLike, decisions: ArrayLike) -> float:
    """The normalised cost of these decisions: 0 is perfect, and always saying no costs 1."""
    targets, said = np.asarray(is_target, bool), np.asarray(decisions, bool)
    wanted, hits = int(np.count_nonzero(targets)), np.count_nonzero(targets & said)
    missed = (wanted - hits) / max(wanted, 1)
    alarms = np.count_nonzero(~targets & said) / max(targets.size - wanted, 1)
    return float(weighed(missed, alarms))


def minimum_cost(is_target: ArrayLike, scores: ArrayLike) -> float:
    """The normalised cost at the best threshold."""
    _, missed, alarms = curve(is_target, scores)
    return float(weighed(missed, alarms).min())


def weighed(missed: ArrayLike, alarms: ArrayLike) -> Rates:
    """The normalised cost of a rate of misses and one of false alarms."""
    miss, alarm = MISS * PRIOR, FALSE_ALARM * (1 - PRIOR)
    return np.asarray((miss * np.asarray(missed) + alarm * np.asarray(alarms)) / min(miss, alarm))


def curve(is_target: ArrayLike, scores: ArrayLike) -> tuple[Rates, Rates, Rates]:
    """Falling thresholds, and the rates of misses and false alarms of `score >= threshold`."""
    targets = np.asarray(is_target, bool).ravel()
    levels, at = np.unique(-np.asarray(scores, np.float64).ravel(), return_inverse=True)
    hits = np.bincount(at[targets] + 1, minlength=len(levels) + 1).cumsum()
    alarms = np.bincount(at[~targets] + 1, minlength=len(levels) + 1).cumsum()
    thresholds = np.concatenate([[np.inf], -levels])
    return thresholds, (hits[-1] - hits) / max(hits[-1], 1), alarms / max(alarms[-1], 1)


def det_svg(systems: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> str:
    """A standalone plot of each system's (is_target, scores), with a dot at its lowest cost."""
    width, height = LEFT + SIDE + 30, TOP + SIDE + 65 + LINE * len(systems)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        f' height="{height}" font-family="sans-serif" font-size="13" role="img">',
        "<title>Detection error trade-off</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        f'<g transform="translate({LEFT} {TOP})">',
        *_axes(),
    ]
    for row, (name, (colour, dashes)) in enumerate(zip(systems, cycle(STROKES))):
        _, missed, alarms = curve(*systems[name])
        costs = weighed(missed, alarms)
        best = costs.argmin()
        xs, ys = _place(alarms), SIDE - _place(missed)
        points = dict.fromkeys(f"{x:.0f},{y:.0f}" for x, y in zip(xs, ys, strict=True))
        stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        y = SIDE + 68 + LINE * row
        parts += [
            f'<polyline points="{" ".join(points)}" {stroke}/>',
            f'<circle cx="{xs[best]:.0f}" cy="{ys[best]:.0f}" r="5" fill="{colour}"/>',
            f'<path d="M0 {y}h36" {stroke}/>',
            f'<text x="46" y="{y + 4}">{escape(name)}: lowest cost {costs[best]:.3f}</text>',
        ]
    return "\n".join([*parts, "</g></svg>\n"])


def _place(rates: ArrayLike) -> Rates:
    """Pixels along a normal-deviate axis; rates beyond its ends lie on the frame."""
    low, high = ndtri(PERCENTS[0] / 100), ndtri(PERCENTS[-1] / 100)
    return np.asarray(SIDE * (np.clip(ndtri(rates), low, high) - low) / (high - low))


def _axes() -> list[str]:
    parts = []
    for percent in PERCENTS:
        x = round(float(_place(percent / 100)))
        parts += [
            f'<path d="M{x} 0V{SIDE}M0 {SIDE - x}H{SIDE}" stroke="#ddd"/>',
            f'<text x="{x}" y="{SIDE + 18}" text-anchor="middle">{percent}</text>',
            f'<text x="-8" y="{SIDE - x + 4}" text-anchor="end">{percent}</text>',
        ]
    return [
        *parts,
        f'<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="#555"/>',
        f'<text x="{SIDE / 2}" y="{SIDE + 42}" text-anchor="middle">False alarms (%)</text>',
        f'<text transform="translate(-48 {SIDE / 2}) rotate(-90)" text-anchor="middle">'
        "Misses (%)</text>",
    ]
