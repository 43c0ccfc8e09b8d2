"""Turns keyword arguments into the options of a request."""

from __future__ import annotations

import os
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


def as_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """None means the default."""
    return {f"option.{k}": encode(value) for k, value in arguments.items() if value is not None}


def encode(value: Any) -> Any:
    """Gives numbers if all the items are, and otherwise texts."""
    items = list(value) if pd.api.types.is_list_like(value) else [value]
    if any(pd.api.types.is_list_like(item) for item in items):
        return np.asarray(items, float)
    if all(isinstance(item, Real) and not isinstance(item, bool) for item in items):
        return np.asarray(items, float)
    return [os.fsdecode(item) if isinstance(item, os.PathLike) else str(item) for item in items]
