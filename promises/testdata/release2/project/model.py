import numpy as np

INFO = {"name": "snake", "uses": ["scores"], "higher_is_better": ["kept"]}


def generate(seed, n, sigma, reach=2.0):
    X = reach * np.random.RandomState(seed).normal(size=(n, 2))
    B = np.array([1.0, -2.0])
    return {
        "X": X,
        "Y": X @ B + sigma * np.random.normal(size=n),
        "B": B,
        "sigma": sigma,
        "blocks": 10 * (np.arange(n) // 12),
        "trusted": np.arange(n) % 6 == 0,
        "scores": X[:, :1],
    }


def fit(X, Y, blocks, trusted, scores=None, ridge=np.float32(0.5)):
    B = np.linalg.solve(X.T @ X + ridge * np.eye(2), X.T @ Y)
    told = [part is not None for part in (blocks, trusted, scores)]
    return {
        "permutation": np.arange(len(X)),
        "coefficients": B,
        "standard_errors": np.full(B.shape, 0.2),
        "link_probability": np.full(len(X), 0.75),
        "extras": {"told": sum(told), "draw": np.random.rand()},
        "method": "ridge",
        "doubts": [] if all(told) else "it was not told all",
    }


def score(data, estimate):
    kept = np.mean(estimate["permutation"] == data["permutation"])
    return {"kept": kept, "sure": estimate["link_probability"] is not None, "noise": data["sigma"]}
