"""Corrects a regression on mislinked data."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from ._columns import Data
from ._functions import Plugin, carrying
from ._options import as_options
from ._regression import Regression
from ._result import Fit
from ._server import call


def fit(
    X: Data,
    Y: Data,
    estimator: Plugin = "auto",
    *,
    with_y: Hashable | Sequence[Hashable] | None = None,
    max_share: float | None = None,
    share: float | None = None,
    level: float = 0.95,
    bootstrap: int | None = None,
    raw: bool = False,
    seed: int = 1,
    workers: int | None = None,
    threads: int | None = None,
    timeout: float | str | None = None,
    progress: bool = True,
    **side: Data | None,
) -> Fit:
    """Regress Y on X with an intercept, where some rows of Y may belong to other rows of X.

    Rows with a missing value are dropped. Text and categorical columns of X become indicators.

    Args:
        estimator: a name such as "mixture" or "altmin:iterations=5", a path, or a function.
        with_y: the columns of X that came with Y: names, or positions in an array.
        max_share: a ceiling on the expected share of wrong links.
        share: the known share of wrong links.
        level: that of the intervals.
        bootstrap: the number of resamples for intervals, in place of the sandwich; 0 for none.
        raw: pass the numbers untouched: no centring, scaling or intercept.
        timeout: the longest time for one fit, in seconds or as "10m".

    Side columns, with a value for each row:
        blocks: a label for each row, or several columns. Links go wrong only within a block.
        trusted: true, 1 or "yes" where the link is known to be right.
        scores: columns that may predict a wrong link, such as a linker's score.
        probability: each link's probability of being right, as a linker gives it.
        audit: the result of checking a random sample: true where the link was right, false
            where it was wrong, and missing elsewhere.
        cluster: a label for each row, or several columns. Rows that share one may be dependent.
        weights: sampling weights.
    """
    data = Regression(X, Y, side)
    if with_y is not None:
        data.fields["with_y"] = np.array(data.predictors.places(with_y))
    with carrying() as carrier:
        options = {
            "estimators": carrier.spell("fit", [estimator]),
            "max_share": max_share,
            "share": share,
            "level": level,
            "bootstrap": bootstrap,
            "raw": raw,
            "seed": seed,
            "workers": workers,
            "threads": threads,
            "timeout": timeout,
            **carrier.interpreter(),
        }
        reply = call("fit", {**data.fields, **as_options(options)}, progress, carrier)
    return Fit(data, reply)
