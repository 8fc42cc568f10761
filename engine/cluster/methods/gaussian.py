"""A mixture of Gaussians over the reduced features, fitted by EM."""

import warnings

import numpy as np

from engine.cluster.geometry import features, nearest
from engine.cluster.grouping import Grouping, Points
from engine.cluster.methods import Gaussian

STARTS = 3
FLOOR = 0.01  # of the mean variance, added to every cluster's so that none shrinks to a point


def group(points: Points, count: int, method: Gaussian) -> Grouping:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    rows = features(points).astype(np.float64)
    mixture = GaussianMixture(
        count,
        covariance_type=method.covariance,
        reg_covar=FLOOR * rows.var(axis=0).mean() + 1e-9,
        n_init=STARTS,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        memberships = mixture.fit(rows).predict_proba(rows)
    return Grouping(nearest(memberships), memberships=memberships)
