"""A user's linked data, as a request carries them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Data, check_indexes, check_shape, label_numbers, read, truths, vector
from ._errors import Error
from ._predictors import Predictors
from ._server import call

if TYPE_CHECKING:
    from ._formula import Formula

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
    def __init__(
        self,
        X: Data,
        Y: Data | str,
        given: Mapping[str, Data | None],
        scope: Mapping[str, Any] | None = None,
    ) -> None:
        """With a scope for its other names, Y is a formula on the DataFrame X."""
        known = roles()
        for name in given.keys() - known.keys():
            raise TypeError(f"unknown argument {name!r}; the side columns are {', '.join(known)}")
        side: dict[str, Any] = {name: data for name, data in given.items() if data is not None}
        check_indexes(X=X, Y=Y, **side)
        for name, data in side.items():
            if known[name].holds in ENCODERS:
                side[name] = ENCODERS[known[name].holds](name, data)
        self.predictors: Predictors | Formula
        if scope is None:
            self.y = read("Y", Y)
            used = complete_rows({"X": X, "Y": self.y.values, **side}, known)
            self.predictors = Predictors("X", X, used)
            self.x = self.predictors.encode(X)
            self.has_intercept = True
        else:
            from . import _formula  # Only formulas need formulaic.

            used = complete_rows({"X": np.zeros(np.shape(X)[0]), **side}, known)
            formula = _formula.Formula(str(Y), cast("pd.DataFrame", X), used, scope)
            self.predictors, self.x, self.y = formula, formula.x, read("Y", formula.y)
            self.has_intercept = formula.has_intercept
            used &= ~np.isnan(self.y.values).any(axis=1)
        for name, data in side.items():
            if known[name].holds not in ENCODERS:
                side[name] = Predictors(name, data, used).encode(data).values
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
