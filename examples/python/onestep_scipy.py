"""Zhang and Li's one-step estimator on SciPy.

compare --estimators onestep,examples/python/onestep_scipy.py
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

INFO = {"summary": "One-step on SciPy's assignment solver", "citation": "Zhang and Li, ICML 2020"}


def fit(X: NDArray[np.float64], Y: NDArray[np.float64]) -> dict[str, object]:
    fitted = X @ (X.T @ Y)
    _, permutation = linear_sum_assignment(Y @ fitted.T, maximize=True)
    coefficients = np.linalg.lstsq(X[permutation], Y, rcond=None)[0]
    return {"permutation": permutation, "coefficients": coefficients}
