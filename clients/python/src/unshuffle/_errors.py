"""What the package raises and warns of."""

from __future__ import annotations

import inspect
import warnings

import pandas as pd


class Error(ValueError):
    """Bad input, or an estimator that failed.

    If a comparison had results all the same, `table` has them.
    """

    table: pd.DataFrame | None = None


class Note(UserWarning):
    """Something to know before relying on a result. Its kind is "doubt", "warning" or "remark"."""

    kind = "warning"


def warn(text: str, kind: str = Note.kind) -> None:
    """Points at the user's call, however deep in the package this is."""
    frame = inspect.currentframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    note = Note(text)
    note.kind = kind
    warnings.warn(note, stacklevel=level)
