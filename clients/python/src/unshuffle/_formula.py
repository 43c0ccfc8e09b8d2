"""Turns a formula and a DataFrame into columns, by way of formulaic."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Columns, Data, read
from ._errors import Error
from ._predictors import as_list

try:
    import formulaic
except ModuleNotFoundError as error:
    raise Error("a formula needs formulaic; pip install it") from error

INTERCEPT = "Intercept"


class Formula:
    """Stands in for Predictors. Rows with a missing value stay in their places, as NaN."""

    def __init__(
        self, text: str, data: pd.DataFrame, used: NDArray[np.bool_], scope: Mapping[str, Any]
    ) -> None:
        """Levels, and whatever a transform learns, come from the rows that are used."""
        self.scope = scope
        rows = data.reset_index(drop=True)[used]
        complete = self.evaluate(text, rows)
        if not hasattr(complete, "lhs") or not isinstance(complete.rhs, pd.DataFrame):
            raise Error(f"the formula {text!r} needs a response and one part, as in 'y ~ x'")
        rows = rows.loc[complete.rhs.index].apply(without_unused_levels)
        matrices = self.evaluate(text, rows)
        if matrices.lhs.model_spec.factor_contrasts:
            raise Error(f"the response of {text!r} must be numbers, or True and False")
        self.spec = matrices.rhs.model_spec
        self.has_intercept = INTERCEPT in matrices.rhs
        y = in_places(matrices.lhs, data)
        self.y: Data = y.iloc[:, 0] if y.shape[1] == 1 else y
        self.x = read("X", in_places(matrices.rhs.drop(columns=INTERCEPT, errors="ignore"), data))

    def evaluate(self, spec: Any, rows: pd.DataFrame) -> Any:
        try:
            with warnings.catch_warnings():
                # This is all that formulaic does about a level that it never saw.
                warnings.simplefilter("error", formulaic.errors.DataMismatchWarning)
                return formulaic.model_matrix(spec, rows, context=self.scope)
        except (formulaic.errors.FormulaicError, formulaic.errors.DataMismatchWarning) as error:
            raise Error(str(error)) from error

    def encode_new(self, data: Data) -> Columns:
        if not isinstance(data, pd.DataFrame):
            raise Error("the fit has a formula, so give a DataFrame")
        matrix = self.evaluate(self.spec, data.reset_index(drop=True))
        return read("X", in_places(matrix[self.x.names], data))

    def places(self, wanted: Hashable | Sequence[Hashable]) -> list[int]:
        """Where the terms of some variables lie."""
        names = set(as_list(wanted))
        variables = {
            term: {variable.root for variable in own if variable.source == "data"}
            for term, own in self.spec.term_variables.items()
        }
        for name in names.difference(*variables.values()):
            raise Error(f"with_y: {name!r} is not among the predictors")
        places = []
        for term, own in variables.items():
            if own & names and own - names:
                raise Error(
                    f"with_y: {term} mixes variables that came with the responses and others; "
                    "leave it out"
                )
            if own & names:
                places += [place - self.has_intercept for place in self.spec.term_indices[term]]
        return places


def without_unused_levels(column: pd.Series[Any]) -> pd.Series[Any]:
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return column.cat.remove_unused_categories() if is_categorical else column


def in_places(matrix: Any, data: pd.DataFrame) -> pd.DataFrame:
    """Takes a matrix whose index has the positions of its rows."""
    frame = pd.DataFrame(matrix.to_numpy(float), matrix.index, list(matrix.columns))
    return frame.reindex(range(len(data))).set_axis(data.index)
