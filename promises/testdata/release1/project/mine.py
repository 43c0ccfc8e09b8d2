import numpy as np
from helper import nearest


def INFO(params):
    needs = ["sigma", "h"] if params["told"] else []
    return {"name": "greedy", "summary": "s", "citation": "c", "needs": needs, "sources": ["notes.txt"]}


def fit(X, Y, seed, sigma=None, h=None, told=False, rounds=2, ridge=0.5, mode="a", blocks=None):
    assert (sigma is not None) == (h is not None) == told and blocks is None
    if Y.shape[1] == 1:
        return {"not_applicable": "it needs several responses"}
    if seed % 7 == 0:
        raise ValueError("an unlucky seed")
    n, p = X.shape
    permutation = np.arange(n)
    for _ in range(rounds):
        B = np.linalg.solve(X.T @ X + ridge * np.eye(p), X[permutation].T @ Y)
        permutation = nearest(Y, X @ B)
    return {
        "permutation": permutation,
        "coefficients": B,
        "iterations": rounds,
        "converged": mode == "a",
        "warnings": ["a warning"],
        "moved_share": float(np.mean(permutation != np.arange(n))),
        "in_place": np.full(n, 0.5),
        "link_probability": np.full(n, 0.5),
        "standard_errors": np.full(B.shape, 0.1),
    }
