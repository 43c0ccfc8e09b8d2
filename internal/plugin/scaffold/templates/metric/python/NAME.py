"""A metric for compare. Replace the body of score with your own measures."""

from typing import Any

import numpy as np

INFO = {"summary": "The largest error in a coefficient"}


def score(data: dict[str, Any], estimate: dict[str, Any], within: float = 0.1) -> dict[str, object]:
    """data has X, Y, B, permutation, sigma and h. estimate has what the estimator returned.

    Each key becomes a metric: a number is averaged, and a boolean is a share of the trials.
    An argument with a default is a parameter: PLUGIN:within=0.05.
    """
    if "coefficients" not in estimate:
        return {}
    largest = np.abs(estimate["coefficients"] - data["B"]).max()
    return {"largest_error": largest, "all_close": largest <= within}
