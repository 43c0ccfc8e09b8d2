"""A user's linked data, as a request carries them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Data, check_indexes, check_shape, label_numbers, read, truths, vector
from ._errors import Error
from ._predictors import Predictors
from ._server import call

# Predictors are encoded last, since their levels come from the rows that are used.
ENCODERS = {"labels": label_numbers, "truths": truths, "numbers": vector}


class Role(NamedTuple):
    """What some columns beside X and Y hold, and what becomes of a row without a value."""

    holds: str
    gaps: str


def roles() -> dict[str, Role]:
    reply = call("roles", {})
    return dict(zip(reply["names"], map(Role, reply["contents"], reply["gaps"])))


class Regression:
    def __init__(self, X: Data, Y: Data, given: Mapping[str, Data | None]) -> None:
        known = roles()
        for name in given.keys() - known.keys():
            raise TypeError(f"unknown argument {name!r}; the side columns are {', '.join(known)}")
        side: dict[str, Any] = {name: data for name, data in given.items() if data is not None}
        check_indexes(X=X, Y=Y, **side)
        self.y = read("Y", Y)
        for name, data in side.items():
            if known[name].holds in ENCODERS:
                side[name] = ENCODERS[known[name].holds](name, data)
        used = complete_rows({"X": X, "Y": self.y.values, **side}, known)
        for name, data in side.items():
            if known[name].holds not in ENCODERS:
                side[name] = Predictors(name, data, used).encode(data).values
        self.predictors = Predictors("X", X, used)
        self.x = self.predictors.encode(X)
        self.fields: dict[str, Any] = {
            "X": self.x.values,
            "Y": self.y.values,
            "x_names": self.x.texts(),
            "y_names": self.y.texts(),
            "row_numbers": np.arange(len(self.x.values)),
            **side,
        }


def complete_rows(columns: Mapping[str, Any], known: Mapping[str, Role]) -> NDArray[np.bool_]:
    """The rows that the program will use."""
    for name, data in columns.items():
        check_shape(name, np.shape(data))
        if len(data) != len(columns["X"]):
            rows = len(columns["X"])
            raise Error(f"{name} has {len(data)} rows and X has {rows}; they must pair up")
    trusted = columns["trusted"][:, 0] == 1 if "trusted" in columns else False
    excused = {"dropped": False, "kept if trusted": trusted, "kept": True}
    complete = np.ones(len(columns["X"]), bool)
    for name, data in columns.items():
        has_values = pd.DataFrame(data).notna().all(axis=1).to_numpy()
        complete &= has_values | (name in known and excused[known[name].gaps])
    return complete
