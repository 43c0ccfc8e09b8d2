"""Times the fastest peer on assignment problems, which arrive as lines of JSON."""

import itertools
import json
import math
import os
import signal
import sys
import time
from typing import Any

import numpy as np
from peer import assign, cost_matrix

VARIANTS = list(itertools.product(["pot", "scipy", "lapjv"], ["distance", "raw"]))
LONGEST = 60.0


def seconds(problem: dict[str, Any], solver: str, costs: str) -> float:
    left, right = (np.reshape(problem[side], (-1, problem["k"])) for side in ("left", "right"))
    right = right.astype(float)
    start = time.perf_counter()
    scale = np.linalg.norm(left) / np.linalg.norm(right)
    matrix = cost_matrix(left.astype(float), right, costs)
    for entry in problem["sparse"] or []:
        matrix[entry["Row"], entry["Col"]] -= scale * entry["Value"]
    assign(matrix, solver)
    return time.perf_counter() - start


def seconds_within(limit: float, problem: dict[str, Any], variant: tuple[str, str]) -> float:
    """A solver cannot be interrupted, so it runs in a copy of this process, which an alarm ends."""
    start = time.perf_counter()
    child = os.fork()
    if child == 0:
        signal.setitimer(signal.ITIMER_REAL, limit)
        seconds(problem, *variant)
        os._exit(0)
    _, status = os.waitpid(child, 0)
    return time.perf_counter() - start if status == 0 else math.inf


def fastest(problem: dict[str, Any]) -> tuple[str, str]:
    times: dict[tuple[str, str], float] = {}
    for variant in VARIANTS:
        times[variant] = seconds_within(min([LONGEST, *times.values()]), problem, variant)
    return min(times, key=times.__getitem__)


if __name__ == "__main__":
    chosen: dict[str, tuple[str, str]] = {}
    for line in sys.stdin:
        problem = json.loads(line)
        if problem["name"] not in chosen:
            chosen[problem["name"]] = fastest(problem)
        variant = chosen[problem["name"]]
        print(seconds(problem, *variant), "-".join(variant), flush=True)
