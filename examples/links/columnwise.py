"""A permutation for each column of Y: the same h rows are shuffled anew in every column."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

INFO = {"summary": "Columns that are shuffled apart, each sorted back", "uses": ["columnwise"]}

Matrix = NDArray[np.float64]


def generate(seed: int, n: int, p: int, m: int, h: int, snr: float) -> dict[str, object]:
    rng = np.random.default_rng(seed)
    X, B = rng.normal(size=(n, p)), rng.normal(size=(p, m))
    sigma = np.linalg.norm(B) / np.sqrt(m * snr)
    links = np.tile(np.arange(n)[:, None], m)
    moved = rng.choice(n, h, replace=False)
    links[moved] = rng.permuted(links[moved], axis=0)
    Y = np.take_along_axis(X @ B, links, axis=0) + sigma * rng.normal(size=(n, m))
    return {"X": X, "Y": Y, "B": B, "sigma": sigma, "permutation": links, "tasks": ["columnwise"]}


def fit(X: Matrix, Y: Matrix, rounds: int = 10) -> dict[str, Any]:
    """Takes B from the half of the rows that fit best, and matches each column by rank."""
    best = np.arange(len(X))
    for _ in range(rounds):
        B = np.linalg.lstsq(X[best], Y[best], rcond=None)[0]
        best = np.linalg.norm(Y - X @ B, axis=1).argsort()[: len(X) // 2]
    ranks = Y.argsort(axis=0).argsort(axis=0)
    links = np.take_along_axis((X @ B).argsort(axis=0), ranks, axis=0)
    return {"permutation": links, "coefficients": B}
