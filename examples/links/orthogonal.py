"""An estimator for --b orthogonal with m = p, where each row of Y is as long as its partner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

INFO = {"summary": "Matches rows by their lengths, then solves the Procrustes problem"}

Matrix = NDArray[np.float64]


def fit(X: Matrix, Y: Matrix) -> dict[str, Any]:
    if X.shape != Y.shape:
        return {"not_applicable": "only a square B keeps the lengths of rows"}
    ranks = np.linalg.norm(Y, axis=1).argsort().argsort()
    links = np.linalg.norm(X, axis=1).argsort()[ranks]
    U, _, Vt = np.linalg.svd(X[links].T @ Y)
    return {"permutation": links, "coefficients": U @ Vt}
