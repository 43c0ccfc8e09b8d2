"""An estimator for compare. Replace the body of fit with your own method."""

import numpy as np
from numpy.typing import NDArray

INFO = {"summary": "Least squares and greedy matching, in turn"}


def fit(X: NDArray[np.float64], Y: NDArray[np.float64], rounds: int = 3) -> dict[str, object]:
    """X is n×p and Y is n×m. permutation[i] is the row of X that row i of Y belongs to.

    An argument with a default is a parameter: PLUGIN:rounds=5. Add an argument named
    seed for your own randomness, or B, permutation, sigma or h to be told that truth.
    """
    permutation = np.arange(len(X))
    coefficients = np.linalg.lstsq(X, Y, rcond=None)[0]
    for _ in range(rounds):
        permutation = match_greedily(Y, X @ coefficients)
        coefficients = np.linalg.lstsq(X[permutation], Y, rcond=None)[0]
    return {"permutation": permutation, "coefficients": coefficients}


def match_greedily(Y: NDArray[np.float64], fitted: NDArray[np.float64]) -> NDArray[np.intp]:
    """Gives each row of Y the nearest free row of fitted, the closest pairs first."""
    distances = (Y**2).sum(axis=1)[:, None] - 2 * Y @ fitted.T + (fitted**2).sum(axis=1)
    permutation = np.empty(len(Y), dtype=np.intp)
    for i in np.argsort(distances.min(axis=1)):
        permutation[i] = distances[i].argmin()
        distances[:, permutation[i]] = np.inf
    return permutation
