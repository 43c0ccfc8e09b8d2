"""The oracle that knows B, as a NumPy loop over the blocks with SciPy's solver."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]


def fit(X: Matrix, Y: Matrix, B: Matrix, blocks: Rows, costs: str = "raw") -> dict[str, Rows]:
    order = np.argsort(blocks, kind="stable")
    left, right = Y[order], -(X @ B)[order]
    if costs == "distance":  # half the squared distance, in one product
        ones = np.ones(len(Y))
        left = np.column_stack([left, np.einsum("ij,ij->i", left, left) / 2, ones])
        right = np.column_stack([right, ones, np.einsum("ij,ij->i", right, right) / 2])
    partners = np.empty(len(Y), np.intp)
    start = 0
    for end in np.cumsum(np.bincount(blocks)).tolist():
        partners[start:end] = start + linear_sum_assignment(left[start:end] @ right[start:end].T)[1]
        start = end
    permutation = np.empty_like(partners)
    permutation[order] = order[partners]
    return {"permutation": permutation}
