"""Shuffled linear regression: Y = ΠXB + W, with the row permutation Π unknown.

Everywhere, permutation[i] = j means that row i of Y belongs to row j of X. Rows are paired
by position, and count from 0. Every number comes from the compare program in this package.
"""

from ._errors import Error, Note
from ._estimate import Estimate, estimate, match
from ._fit import fit
from ._result import Fit, Prediction, Summary
from ._server import stop
from ._studies import Dataset, check, compare, draw

__all__ = [
    "Dataset",
    "Error",
    "Estimate",
    "Fit",
    "Note",
    "Prediction",
    "Summary",
    "check",
    "compare",
    "draw",
    "estimate",
    "fit",
    "match",
    "stop",
]
