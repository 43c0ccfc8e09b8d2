"""Compares estimators, checks claims and draws datasets, with the command line's options."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any, Union

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Floats, Rows, Shaped
from ._errors import Error
from ._functions import Plugins, carrying
from ._options import as_options
from ._pipe import Message
from ._predictors import as_list, select
from ._regression import Regression
from ._server import exchange

File = Union[str, "os.PathLike[str]"]

# These options may have functions, which then play these parts.
FUNCTIONS = {"estimators": "fit", "generator": "generate", "metrics": "score"}


@dataclass(frozen=True, eq=False)
class Dataset:
    """One trial of a study, in which Y = (X @ B)[permutation] + noise."""

    X: Shaped = field(repr=False)
    Y: Shaped = field(repr=False)
    B: Shaped = field(repr=False)
    permutation: Rows = field(repr=False)
    blocks: Rows | None = field(repr=False)
    trusted: NDArray[np.bool_] | None = field(repr=False)
    scores: Floats | None = field(repr=False)
    sigma: float | None
    h: int
    # The study gives this to its estimators in the trial.
    seed: int
    # These are the further keys of a generator's result.
    extras: dict[str, Any] = field(default_factory=dict, repr=False)


def compare(
    estimators: Plugins | None = None,
    *,
    study: File | None = None,
    progress: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Run estimators on shared datasets, and return the columns of `compare --format csv`.

    The options are the command's flags, with _ for -, and a list makes a grid:
    compare(["onestep", mine], n=500, snr=[2, 5], trials=100). They override any study file.

    Estimators, metrics= and generator= take names, paths and functions, or a dict of functions
    by label. data= takes correctly linked data: a file, a pair (X, Y), or a DataFrame with
    x= and y=.
    """
    reply = run("compare", study, {"estimators": estimators, **options}, progress)
    table = read_table(reply) if "columns" in reply else None
    if reply[""] == "error" or table is None:
        error = Error(reply["message"])
        error.table = table
        raise error
    return table


def check(study: File, *, progress: bool = True, **options: Any) -> None:
    """Raise AssertionError, with the verdicts, unless every claim of a study file holds.

    The options are as for compare, and override the file.
    """
    __tracebackhide__ = True
    reply = run("check", study, options, progress)
    if reply[""] == "error" and reply["shortfall"]:
        raise AssertionError(f"{reply['message']}\n\n{reply['text']}")
    if reply[""] == "error":
        raise Error(reply["message"])


def draw(*, trial: int = 0, **options: Any) -> Dataset:
    """The dataset that compare gives its estimators in one trial of one cell.

    The options are compare's data options and seed, with one value each.
    """
    reply = run("draw", None, {"trial": trial, **options}, progress=False)
    if reply[""] == "error":
        raise Error(reply["message"])
    x, y, b = reply["X"], reply["Y"], reply["B"]
    if "x_names" in reply:
        x = pd.DataFrame(x, columns=reply["x_names"])
        y = pd.DataFrame(y, columns=reply["y_names"])
        b = pd.DataFrame(b, index=x.columns, columns=y.columns)
    extras = [name for name in reply if name.startswith("extras.")]
    return Dataset(
        X=x,
        Y=y,
        B=b,
        permutation=reply["permutation"],
        blocks=reply.get("blocks"),
        trusted=reply.get("trusted"),
        scores=reply.get("scores"),
        sigma=None if np.isnan(reply["sigma"]) else reply["sigma"],
        h=reply["h"],
        seed=reply["seed"],
        extras={name.removeprefix("extras."): reply[name] for name in extras},
    )


def run(verb: str, study: File | None, options: dict[str, Any], progress: bool) -> Message:
    fields = take_arrays(options)
    with carrying(options.get("out")) as carrier:
        lists = map(str, as_list(options.get("unrepeatable") or ""))
        carrier.unrepeatable = ",".join(lists).split(",")
        for name, role in FUNCTIONS.items():
            options[name] = carrier.spell(role, options.get(name))
        fields.update(as_options({**options, **carrier.interpreter()}))
        fields["study"] = None if study is None else os.fsdecode(study)
        return exchange(verb, fields, progress, carrier)


def take_arrays(options: dict[str, Any]) -> dict[str, Any]:
    """Removes the options that hold or select data in memory, and returns those data."""
    data = options.get("data")
    if data is None or isinstance(data, (str, os.PathLike)):
        return {}
    del options["data"]
    if isinstance(data, pd.DataFrame) and "x" in options and "y" in options:
        x, y, blocks = (
            select(data, name, options.pop(name, None)) for name in ("x", "y", "block_by")
        )
        return Regression(x, y, {"blocks": blocks}).fields
    if isinstance(data, (tuple, list)) and len(data) == 2 and not {"x", "y"} & options.keys():
        return Regression(data[0], data[1], {"blocks": options.pop("block_by", None)}).fields
    raise Error("data must be a file, a pair (X, Y), or a DataFrame with x= and y=")


def read_table(reply: Message) -> pd.DataFrame:
    columns = {}
    for j, name in enumerate(reply["columns"]):
        column = reply[f"column.{j}"]
        columns[name] = [text or np.nan for text in column] if isinstance(column, list) else column
    return pd.DataFrame(columns)
