"""Corrects a regression on mislinked data."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._columns import Data
from ._errors import Error
from ._functions import Plugin, carrying
from ._options import as_options
from ._predictors import select
from ._regression import Regression
from ._result import Fit
from ._server import call


def fit(
    X: Data | str,
    Y: Data | None = None,
    estimator: Plugin = "auto",
    *,
    data: pd.DataFrame | None = None,
    family: str | None = None,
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
    In place of X and Y, give a formula such as "died ~ age + C(ward)", and data. Side columns
    may then be names of its columns.

    Args:
        family: "gaussian", "binomial", "poisson", "gamma" or "cox".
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
        event: for "cox", true where the time in Y is that of an event, false where it is censored.
        offset: what is added to the linear predictor. It stays with Y.
    """
    if isinstance(X, str):
        caller = sys._getframe(1)
        scope = {**caller.f_globals, **caller.f_locals}
        regression = from_formula(X, Y if data is None else data, side, scope)
    elif Y is None or data is not None:
        raise Error("give X and Y, or a formula and data")
    else:
        regression = Regression(X, Y, side)
    if with_y is not None:
        regression.fields["with_y"] = np.array(regression.predictors.places(with_y))
    with carrying() as carrier:
        options = {
            "estimators": carrier.spell("fit", [estimator]),
            "max_share": max_share,
            "share": share,
            "level": level,
            "bootstrap": bootstrap,
            "family": family,
            "raw": raw or not regression.has_intercept,
            "seed": seed,
            "workers": workers,
            "threads": threads,
            "timeout": timeout,
            **carrier.interpreter(),
        }
        reply = call("fit", {**regression.fields, **as_options(options)}, progress, carrier)
    return Fit(regression, reply, offset_name=side.get("offset"))


def from_formula(
    formula: str, data: Any, side: Mapping[str, Any], scope: Mapping[str, Any]
) -> Regression:
    if not isinstance(data, pd.DataFrame):
        raise Error("a formula needs a DataFrame as data")
    columns = dict(side)
    for role, value in side.items():
        # A list that has a text for each row is labels, not names.
        is_names = isinstance(value, (list, tuple)) and len(value) != len(data)
        if is_names or isinstance(value, str):
            columns[role] = select(data, role, value)
    return Regression(data, formula, columns, scope)
