"""Several rows with one partner: h rows of Y measure a row of X that is drawn at random."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

INFO = {"summary": "Repeated measurements, linked to their nearest rows", "uses": ["repeated"]}

Matrix = NDArray[np.float64]


def generate(seed: int, n: int, p: int, m: int, h: int, snr: float) -> dict[str, object]:
    rng = np.random.default_rng(seed)
    X, B = rng.normal(size=(n, p)), rng.normal(size=(p, m))
    sigma = np.linalg.norm(B) / np.sqrt(m * snr)
    links = np.arange(n)
    links[rng.choice(n, h, replace=False)] = rng.integers(n, size=h)
    Y = X[links] @ B + sigma * rng.normal(size=(n, m))
    return {"X": X, "Y": Y, "B": B, "sigma": sigma, "permutation": links, "tasks": ["repeated"]}


def fit(X: Matrix, Y: Matrix, rounds: int = 20) -> dict[str, Any]:
    """Alternates least squares and nearest neighbours, from the links as they stand."""
    links = np.arange(len(Y))
    for _ in range(rounds):
        B = np.linalg.lstsq(X[links], Y, rcond=None)[0]
        links = np.linalg.norm(Y[:, None] - X @ B, axis=2).argmin(axis=1)
    return {"permutation": links, "coefficients": B}
