"""A generator for compare. Replace the body of generate with your own model."""

import numpy as np

INFO = {"summary": "Gaussian data in which some rows have five times the noise"}


def generate(
    seed: int, n: int, p: int, m: int, snr: float, outliers: float = 0.1
) -> dict[str, object]:
    """Returns X (n×p), Y (n×m) and B (p×m), correctly linked. compare then moves h rows.

    An argument without a default is the seed or an axis: n, p, m, h, and snr or sigma.
    One with a default is a parameter of your own: PLUGIN:outliers=0.2.
    """
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    B = rng.normal(size=(p, m))
    sigma = np.linalg.norm(B) / np.sqrt(m * snr)
    gain = np.where(rng.random((n, 1)) < outliers, 5, 1)
    noise = sigma * gain * rng.normal(size=(n, m))
    return {"X": X, "Y": X @ B + noise, "B": B, "sigma": sigma}
