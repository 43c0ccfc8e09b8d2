"""Turns arrays and DataFrames into matrices, and gives results their names back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Union

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ._errors import Error

Data = Union[ArrayLike, pd.DataFrame]
Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
# It is a DataFrame or a Series if the input had names, and otherwise an array.
Shaped = Any

NUMERIC = ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty")
# These are the command line's words. An empty text is a missing value.
YES = ("1", "1.0", "1,0", "true", "t", "yes", "y")
NO = ("0", "0.0", "0,0", "false", "f", "no", "n")


@dataclass(frozen=True)
class Columns:
    """A matrix in which NaN is a missing value."""

    values: Floats
    names: list[Any]
    # It is None for a plain array.
    index: pd.Index[Any] | None
    is_vector: bool

    def texts(self) -> list[str]:
        return [str(name) for name in self.names]

    def shape_like(self, values: Floats | None, rows: Any) -> Shaped:
        """Names a matrix with a column for each of these, if it or its rows have names."""
        if values is None:
            return None
        if rows is None and self.index is None:
            return values[:, 0] if self.is_vector else values
        frame = pd.DataFrame(values, index=rows, columns=pd.Index(self.names))
        return frame.iloc[:, 0] if self.is_vector else frame

    def shape_row(self, values: Floats | None) -> Shaped:
        """Names a vector with an entry for each of these."""
        if values is None or self.is_vector:
            return None if values is None else float(values[0])
        return values if self.index is None else pd.Series(values, index=pd.Index(self.names))

    def own_names(self) -> pd.Index[Any] | None:
        return None if self.index is None else pd.Index(self.names)


def is_numeric(column: pd.Series[Any]) -> bool:
    return pd.api.types.infer_dtype(column, skipna=True) in NUMERIC


def as_floats(what: str, column: pd.Series[Any]) -> Floats:
    if not is_numeric(column):
        raise Error(f"{what} must be real numbers, but its column {column.name} is {column.dtype}")
    return column.to_numpy(np.float64, na_value=np.nan)


def as_frame(what: str, data: pd.DataFrame | pd.Series[Any]) -> pd.DataFrame:
    check_shape(what, data.shape)
    if isinstance(data, pd.Series):
        return data.to_frame(what.lower() if data.name is None else data.name)
    return data


def check_shape(what: str, shape: tuple[int, ...]) -> None:
    if not shape:
        raise Error(f"{what} must be a vector or a matrix of values, not a name or a single value")
    if len(shape) not in (1, 2) or 0 in shape:
        raise Error(f"{what} must be a vector or a matrix with entries, but its shape is {shape}")


def read(what: str, data: Data) -> Columns:
    """Takes a vector for one column."""
    if isinstance(data, (pd.DataFrame, pd.Series)):
        frame = as_frame(what, data)
        if all(isinstance(t, np.dtype) and t.kind in "biuf" for t in frame.dtypes):
            values = frame.to_numpy(np.float64)
        else:
            values = np.column_stack([as_floats(what, column) for _, column in frame.items()])
        return Columns(values, list(frame.columns), frame.index, data.ndim == 1)
    array = np.asanyarray(data)
    check_shape(what, array.shape)
    if array.dtype.kind == "O" and is_numeric(pd.Series(array.ravel())):
        array = as_floats(what, pd.Series(array.ravel())).reshape(array.shape)
    if array.dtype.kind not in "biuf":
        raise Error(f"{what} must be real numbers, not {array.dtype}")
    values = np.asarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan))
    if array.ndim == 1:
        return Columns(values[:, None], [what.lower()], None, True)
    names = [f"{what.lower()}{j + 1}" for j in range(values.shape[1])]
    return Columns(values, names, None, False)


def matrix(what: str, data: Data | None) -> Floats | None:
    return None if data is None else read(what, data).values


def vector(what: str, data: Data | None) -> Floats | None:
    values = matrix(what, data)
    if values is not None and values.shape[1] != 1:
        raise Error(f"{what} must be one column, not {values.shape[1]}")
    return values


def label_numbers(what: str, labels: Data | None) -> Floats | None:
    """Numbers the rows that agree in every column alike."""
    if labels is None:
        return None
    check_shape(what, np.shape(labels))
    frame = pd.DataFrame(labels)  # type: ignore[arg-type]
    codes = np.column_stack([pd.factorize(column)[0] for _, column in frame.items()])
    numbers = np.unique(codes, axis=0, return_inverse=True)[1].ravel()
    return np.where((codes < 0).any(axis=1), np.nan, numbers)


def truths(what: str, data: Data | None) -> Floats | None:
    """Is vector, for a column that may also say yes and no in words."""
    if data is None:
        return None
    check_shape(what, np.shape(data))
    frame = pd.DataFrame(data)  # type: ignore[arg-type]
    if frame.shape[1] != 1 or is_numeric(frame.iloc[:, 0]):
        return vector(what, data)
    column = frame.iloc[:, 0].astype(object)
    words = column.where(column.notna(), "").astype(str).str.strip().str.lower()
    unknown = column[~words.isin([*YES, *NO, ""])]
    if len(unknown):
        raise Error(
            f"{what} has the value {unknown.iloc[0]!r}; write 1 or 0, true or false, or yes or no"
        )
    return vector(what, words.isin(YES).astype(float).where(words != ""))


def check_indexes(**given: Any) -> None:
    """Refuses rows that pandas would pair otherwise than by position. Some may end early."""
    indexes = {k: v.index for k, v in given.items() if isinstance(v, (pd.DataFrame, pd.Series))}
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if not index[: len(indexes[first])].equals(indexes[first][: len(index)]):
            raise Error(
                f"the indexes of {first} and {name} differ; to pair their rows by position, "
                f"give {name}.to_numpy(), or reset_index(drop=True) on each; "
                f"to pair them by index, give {name}.reindex({first}.index)"
            )
