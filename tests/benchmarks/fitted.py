"""Fitting weights, and writing them into the engine."""

import textwrap

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tests.shared import ROOT


def logistic(features, labels, importance, ridge, lowest=None):
    """Weighted logistic regression, with an optional lower bound for each weight."""

    def loss(weights):
        odds = features @ weights
        value = importance @ (np.logaddexp(0, odds) - labels * odds) + ridge * weights @ weights / 2
        return value, features.T @ (importance * (expit(odds) - labels)) + ridge * weights

    bounds = lowest and [(low, None) for low in lowest]
    return minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x


def write(module, script, **vectors):
    lines = [f'"""Written by `python -m tests.benchmarks.{script} --write`."""', "", "# fmt: off"]
    for name, vector in vectors.items():
        numbers = " ".join(f"{weight:.3f}," for weight in vector)
        lines += [f"{name} = (", textwrap.indent(textwrap.fill(numbers, 92), "    "), ")"]
    (ROOT / "engine" / "topics" / f"{module}.py").write_text("\n".join([*lines, "# fmt: on\n"]))
