"""A data model and a metric in one file: rows of Y are swapped with their near neighbours."""

from typing import Any

import numpy as np

INFO = {
    "summary": "Local shuffles, and how far a link is from the right one",
    "higher_is_better": ["moved_found"],
}


def generate(
    seed: int, n: int, p: int, m: int, snr: float, reach: float = 2.0
) -> dict[str, object]:
    """Sorts the rows by their numbers plus Gaussian noise of scale reach, as jitter in time stamps would."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    B = rng.normal(size=(p, m))
    sigma = np.linalg.norm(B) / np.sqrt(m * snr)
    noise = sigma * rng.normal(size=(n, m))
    permutation = np.argsort(np.arange(n) + reach * rng.normal(size=n))
    return {
        "X": X,
        "Y": X[permutation] @ B + noise,
        "B": B,
        "sigma": sigma,
        "permutation": permutation,
    }


def score(data: dict[str, Any], estimate: dict[str, Any]) -> dict[str, object]:
    if "permutation" not in estimate:
        return {}
    gaps = np.abs(estimate["permutation"] - data["permutation"])
    moved = data["permutation"] != np.arange(len(gaps))
    return {
        "nearby": gaps.max() <= 3,
        "moved_found": np.mean(gaps[moved] == 0) if moved.any() else None,
    }
