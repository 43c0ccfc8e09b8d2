"""One estimator, or one assignment, on arrays as they are."""

from __future__ import annotations

from dataclasses import dataclass, field

import pandas as pd

from ._columns import (
    Data,
    Floats,
    Rows,
    Shaped,
    check_indexes,
    label_numbers,
    matrix,
    read,
    truths,
    vector,
)
from ._errors import Error
from ._functions import Plugin, carrying
from ._options import as_options
from ._server import call


@dataclass(frozen=True, eq=False)
class Estimate:
    """An estimator's answer. A part that it does not give is None."""

    coefficients: Shaped
    permutation: Rows | None = field(repr=False)
    standard_errors: Shaped = field(repr=False)
    in_place: Floats | None = field(repr=False)
    link_probability: Floats | None = field(repr=False)
    moved_share: float | None
    iterations: int
    converged: bool
    method: str | None
    extras: dict[str, float]
    doubts: list[str]
    notes: list[str] = field(repr=False)
    # This is the fit's own time, without the call.
    seconds: float


def estimate(
    estimator: Plugin,
    X: Data,
    Y: Data,
    *,
    sigma: float | None = None,
    B: Data | None = None,
    h: int | None = None,
    permutation: Data | None = None,
    blocks: Data | None = None,
    trusted: Data | None = None,
    scores: Data | None = None,
    seed: int = 1,
    threads: int | None = None,
    timeout: float | str | None = None,
    progress: bool = True,
) -> Estimate:
    """Run one estimator on X and Y untouched: no centring, scaling or intercept.

    The estimator is a name such as "altmin:iterations=5", a path, or a function. It gets sigma,
    B, h and the permutation only if it asks for them. The others are as for fit.
    """
    check_indexes(X=X, Y=Y, permutation=permutation, blocks=blocks, trusted=trusted, scores=scores)
    x, y = read("X", X), read("Y", Y)
    if isinstance(B, (pd.DataFrame, pd.Series)):
        check_order("the rows of B", B.index, "the columns of X", x.own_names())
    if isinstance(B, pd.DataFrame):
        check_order("the columns of B", B.columns, "those of Y", y.own_names())
    with carrying() as carrier:
        fields = {
            "estimator": carrier.spell("fit", [estimator]),
            "X": x.values,
            "Y": y.values,
            "B": matrix("B", B),
            "sigma": None if sigma is None else float(sigma),
            "h": None if h is None else float(h),
            "permutation": vector("permutation", permutation),
            "blocks": label_numbers("blocks", blocks),
            "trusted": truths("trusted", trusted),
            "scores": matrix("scores", scores),
            **as_options({"seed": seed, "threads": threads, "timeout": timeout}),
            **as_options(carrier.interpreter()),
        }
        reply = call("estimate", fields, progress, carrier)
    extras = [name for name in reply if name.startswith("extras.")]
    return Estimate(
        coefficients=y.shape_like(reply.get("coefficients"), x.own_names()),
        permutation=reply.get("permutation"),
        standard_errors=y.shape_like(reply.get("standard_errors"), x.own_names()),
        in_place=reply.get("in_place"),
        link_probability=reply.get("link_probability"),
        moved_share=reply.get("moved_share"),
        iterations=reply["iterations"],
        converged=reply["converged"],
        method=reply["method"] or None,
        extras={name.removeprefix("extras."): reply[name] for name in extras},
        doubts=reply["doubts"],
        notes=reply["notes"],
        seconds=reply["seconds"],
    )


def match(
    Y: Data,
    F: Data,
    *,
    blocks: Data | None = None,
    trusted: Data | None = None,
    progress: bool = True,
) -> Rows:
    """The perm that minimises the sum of ‖Y[i] − F[perm[i]]‖², exactly.

    Y may have fewer rows than F. Blocks and trusted have an entry for each row of F.
    """
    if blocks is not None or trusted is not None:
        check_indexes(F=F, Y=Y, blocks=blocks, trusted=trusted)
    y, f = read("Y", Y), read("F", F)
    check_order("the columns of Y", y.own_names(), "those of F", f.own_names())
    fields = {
        "Y": y.values,
        "F": f.values,
        "blocks": label_numbers("blocks", blocks),
        "trusted": truths("trusted", trusted),
    }
    permutation: Rows = call("match", fields, progress)["permutation"]
    return permutation


def check_order(what: str, names: object, other: str, other_names: object) -> None:
    """Columns go by position, so the same names in two orders must be a mistake."""
    if not isinstance(names, pd.Index) or not isinstance(other_names, pd.Index):
        return
    if set(names) == set(other_names) and list(names) != list(other_names):
        raise Error(f"{what} are in another order than {other}; put them in the same")
