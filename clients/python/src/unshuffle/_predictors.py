"""Codes a DataFrame's categories as indicators, alike for a fit and its predictions."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Columns, Data, as_floats, as_frame, is_numeric, read
from ._errors import Error, warn

MOST_LEVELS = 500


class Predictors:
    """The columns that were given, and the levels of those that are categories."""

    def __init__(self, what: str, data: Data, used: NDArray[np.bool_]) -> None:
        """Levels come from the rows that are used."""
        self.what = what
        self.levels: dict[Hashable, list[Any]] = {}
        if not isinstance(data, (pd.DataFrame, pd.Series)):
            self.named = False
            self.given: Sequence[Hashable] = read(what, data).names
            return
        frame = as_frame(what, data)
        if frame.columns.has_duplicates:
            raise Error(
                f"{what} has two columns called {frame.columns[frame.columns.duplicated()][0]}"
            )
        self.named = True
        self.given = list(frame.columns)
        for name, column in frame.items():
            if not is_numeric(column):
                self.levels[name] = find_levels(column[used].dropna())

    def encode(self, data: Data) -> Columns:
        if not self.levels:
            return read(self.what, data)
        if not isinstance(data, (pd.DataFrame, pd.Series)):
            raise Error(f"{self.what} had categories, so give a DataFrame")
        frame = as_frame(self.what, data)
        values = []
        names: list[Hashable] = []
        for name, (_, column) in zip(self.given, frame.items()):
            if name not in self.levels:
                values.append(as_floats(self.what, column))
                names.append(name)
                continue
            codes = pd.Index(self.levels[name]).get_indexer(pd.Index(column.astype(object)))
            for code, level in self.indicated(name):
                values.append(np.where(codes < 0, np.nan, codes == code))
                names.append(f"{name}={level}")
        return Columns(np.column_stack(values), names, frame.index, False)

    def indicated(self, name: Hashable) -> list[tuple[int, Any]]:
        """All the levels but the first. A lone one gives a constant column."""
        numbered = list(enumerate(self.levels[name]))
        return numbered[1:] or numbered

    def encode_new(self, data: Data) -> Columns:
        """Finds the columns by name if both they and the fit's have names."""
        if isinstance(data, pd.DataFrame) and self.named:
            absent = [name for name in self.given if name not in data.columns]
            if absent:
                raise Error(f"{self.what} lacks the column {absent[0]}")
            data = data[list(self.given)]
        if np.ndim(data) < 2 and len(self.given) > 1:
            raise Error(
                f"{self.what} must be a DataFrame or a matrix with {len(self.given)} columns, "
                "even for one row"
            )
        width = (*np.shape(data), 1, 1)[1]
        if width != len(self.given):
            raise Error(f"{self.what} must have {len(self.given)} columns, not {width}")
        for name, levels in self.levels.items():
            if isinstance(data, (pd.DataFrame, pd.Series)):
                column = as_frame(self.what, data).iloc[:, self.given.index(name)].dropna()
                unknown = column[~column.isin(levels)]
                if len(unknown):
                    raise Error(
                        f"{name} has the level {unknown.iloc[0]!r}, which the fit never saw"
                    )
        return self.encode(data)

    def places(self, wanted: Hashable | Sequence[Hashable]) -> list[int]:
        """Where some of the given columns lie once encoded. An array's go by position."""
        keys = list(self.given if self.named else range(len(self.given)))
        owners = []
        for key in keys:
            owners += [key] * (len(self.indicated(key)) if key in self.levels else 1)
        places = []
        for key in dict.fromkeys(as_list(wanted)):
            if key not in keys:
                raise Error(
                    f"with_y: {key!r} is not among the columns of X, which are {keys!r:.200}"
                )
            places += [place for place, owner in enumerate(owners) if owner == key]
        return places


def as_list(items: Any) -> list[Any]:
    return list(items) if pd.api.types.is_list_like(items) else [items]


def select(frame: pd.DataFrame, option: str, names: Any) -> Any:
    if names is None:
        return None
    for name in as_list(names):
        if name not in frame.columns:
            raise Error(f"{option}: data has no column {name!r}")
    return frame[as_list(names)]


def find_levels(column: pd.Series[Any]) -> list[Any]:
    """A categorical keeps its order. Text is in that of the alphabet."""
    if column.empty:
        raise Error("every row has a missing value")
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = list(column.cat.remove_unused_categories().cat.categories)
    elif pd.api.types.infer_dtype(column) != "string":
        raise Error(f"{column.name} is neither real numbers nor categories; convert it to one")
    elif pd.to_numeric(column, errors="coerce").notna().mean() > 0.5:
        raise Error(
            f"{column.name} is text that looks like numbers; "
            'convert it with pandas.to_numeric, or with astype("category")'
        )
    else:
        levels = sorted(column.unique(), key=lambda level: (level.lower(), level))
        if len({level.strip().lower() for level in levels}) < len(levels):
            warn(f"{column.name} has levels that differ only in case or spaces, which count apart")
    if len(levels) > MOST_LEVELS:
        raise Error(f"{column.name} has {len(levels)} levels; the limit is {MOST_LEVELS}")
    return levels
