"""The one-step estimator on NumPy with a dense assignment solver, as fast as we can make it.

As a program, it times a whole recovery curve, given SOLVER COSTS TRIALS, and otherwise
prints the rate of a large product.
"""

import functools
import sys
import time
import timeit

import lap
import numpy as np
import ot
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import linear_sum_assignment

Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]


@functools.lru_cache(maxsize=1)
def scratch(n: int) -> Matrix:
    """Spares each fit the page faults of a new n×n matrix."""
    return np.empty((n, n))


def cost_matrix(Y: Matrix, F: Matrix, costs: str) -> Matrix:
    F *= np.linalg.norm(Y) / np.linalg.norm(F)
    left, right = Y, -F
    if costs == "distance":  # half the squared distance, in one product
        ones = np.ones(len(Y))
        left = np.column_stack([left, np.einsum("ij,ij->i", Y, Y) / 2, ones])
        right = np.column_stack([right, ones, np.einsum("ij,ij->i", F, F) / 2])
    return np.asarray(np.matmul(left, right.T, out=scratch(len(Y))))


def assign(C: Matrix, solver: str) -> Rows:
    if solver == "scipy":
        return np.asarray(linear_sum_assignment(C)[1])
    if solver == "lapjv":
        return np.asarray(lap.lapjv(C, return_cost=False)[0])
    ones = np.ones(len(C))
    if (lowest := C.min()) < 0:  # emd needs costs of 0 or more
        C -= lowest
    return np.asarray(ot.emd(ones, ones, C, numItermax=10**9).argmax(axis=1))


def fit(X: Matrix, Y: Matrix, solver: str = "scipy", costs: str = "raw") -> dict[str, object]:
    permutation = assign(cost_matrix(Y, X @ (X.T @ Y), costs), solver)
    linked = np.empty_like(Y)
    linked[permutation] = Y
    B = cho_solve(cho_factor(X.T @ X, check_finite=False), X.T @ linked, check_finite=False)
    return {"permutation": permutation, "coefficients": B}


def curve(solver: str, costs: str, trials: int) -> float:
    """Like compare, it draws once a trial for all the points."""
    n, p, m, h, snrs = 1000, 100, 20, 250, [1, 1.5, 2, 3, 5]
    rng, B, recovered = np.random.default_rng(1), np.eye(p, m), 0
    start = time.perf_counter()
    for _ in range(trials):
        X, W, truth = rng.standard_normal((n, p)), rng.standard_normal((n, m)), np.arange(n)
        moved = rng.permutation(n)[:h]
        truth[moved] = np.roll(moved, 1)
        signal = (X @ B)[truth]
        for snr in snrs:
            answer = fit(X, signal + W / np.sqrt(snr), solver, costs)
            recovered += np.array_equal(np.asarray(answer["permutation"]), truth)
    assert recovered > 0
    return time.perf_counter() - start


def operations_per_second(n: int = 2000) -> float:
    A = np.random.default_rng(1).standard_normal((n, n))
    B = A.copy()
    return 2 * n**3 / min(timeit.repeat(lambda: np.matmul(A, B, out=scratch(n)), number=1))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(operations_per_second())
    else:
        print(curve(sys.argv[1], sys.argv[2], int(sys.argv[3])))
