"""A Y shorter than X: a recorder skips a few samples, and keeps the rest in order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

INFO = {"summary": "Skipped samples, found by dynamic programming", "uses": ["unmatched"]}

Matrix = NDArray[np.float64]


def generate(seed: int, n: int, p: int, m: int, snr: float, skipped: int = 3) -> dict[str, object]:
    rng = np.random.default_rng(seed)
    X, B = rng.normal(size=(n, p)), rng.normal(size=(p, m))
    sigma = np.linalg.norm(B) / np.sqrt(m * snr)
    kept = np.sort(rng.choice(n, n - skipped, replace=False))
    Y = X[kept] @ B + sigma * rng.normal(size=(len(kept), m))
    return {"X": X, "Y": Y, "B": B, "sigma": sigma, "permutation": kept, "tasks": ["unmatched"]}


def match_in_order(Y: Matrix, fitted: Matrix) -> NDArray[np.intp]:
    """Links row i of Y to row i + shift, where the shift never falls, at the least squared distance."""
    shifts = len(fitted) - len(Y) + 1
    cost = np.zeros((len(Y) + 1, shifts))
    for i, y in enumerate(Y):
        distances = np.sum((fitted[i : i + shifts] - y) ** 2, axis=1)
        cost[i + 1] = np.minimum.accumulate(cost[i]) + distances
    links = np.arange(len(Y))
    for i in reversed(range(len(Y))):
        shift = int(np.argmin(cost[i + 1, :shifts]))
        links[i] += shift
        shifts = shift + 1
    return links


def fit(X: Matrix, Y: Matrix, rounds: int = 10) -> dict[str, Any]:
    """Alternates least squares and matching, from an even spread of the skips."""
    links = np.linspace(0, len(X) - 1, len(Y)).round().astype(np.intp)
    for _ in range(rounds):
        B = np.linalg.lstsq(X[links], Y, rcond=None)[0]
        links = match_in_order(Y, X @ B)
    return {"permutation": links, "coefficients": B}
