"""Spells keyword arguments as the command line does."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ._errors import Error

# These change what the program prints, which the package must be able to read.
PRINTING = ("format", "dry_run", "help", "version", "export", "estimator")


def spell(value: Any) -> str:
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if isinstance(value, (float, np.floating)):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if pd.api.types.is_list_like(value):
        return ",".join(map(spell, value))
    return str(value)


def spell_option(name: str, value: Any) -> str:
    if name == "timeout" and isinstance(value, (int, float)):
        return f"{value:f}s"
    if name == "b" and np.ndim(value) == 2:
        return "; ".join(" ".join(map(spell, row)) for row in np.asarray(value))
    return spell(value)


def settings(options: Mapping[str, Any]) -> dict[str, str]:
    """None means the default."""
    return {name: spell_option(name, value) for name, value in options.items() if value is not None}


def flags(options: Mapping[str, Any]) -> list[str]:
    for name in options:
        if name in PRINTING:
            raise Error(f"{name} is not an option here")
    return [f"--{name.replace('_', '-')}={text}" for name, text in settings(options).items()]
