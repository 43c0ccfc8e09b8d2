"""Times calls to the Python package, and prints each figure before its unit."""

import statistics
import time

import numpy as np
from peer import assign, cost_matrix

import unshuffle


def call_overhead(calls: int = 500) -> "tuple[float, float]":
    """Returns the fit's own time, and what the call adds, in milliseconds."""
    data = unshuffle.draw(snr=5)
    unshuffle.estimate("onestep", data.X, data.Y)
    fits, overheads = [], []
    for _ in range(calls):
        start = time.perf_counter()
        answer = unshuffle.estimate("onestep", data.X, data.Y)
        overheads.append(time.perf_counter() - start - answer.seconds)
        fits.append(answer.seconds)
    return 1000 * statistics.median(fits), 1000 * statistics.median(overheads)


def match_speedup(trials: int = 5) -> float:
    """SciPy gets distance costs, which suit it on a hard problem."""
    ours, theirs = [], []
    for trial in range(trials):
        data = unshuffle.draw(n=5000, p=50, m=10, h=1250, snr=3, trial=trial)
        F = data.X @ (data.X.T @ data.Y)
        start = time.perf_counter()
        permutation = unshuffle.match(data.Y, F, progress=False)
        middle = time.perf_counter()
        wanted = assign(cost_matrix(data.Y, F, "distance"), "scipy")
        theirs.append(time.perf_counter() - middle)
        ours.append(middle - start)
        assert np.array_equal(permutation, wanted)
    return statistics.median(theirs) / statistics.median(ours)


if __name__ == "__main__":
    fit, overhead = call_overhead()
    print(fit, "ms-fit", overhead, "ms-call", match_speedup(), "×scipy")
