"""A user's linked data, as a request carries them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Data, Floats, check_indexes, check_shape, label_numbers, read, truths, vector
from ._errors import Error
from ._predictors import Predictors


class Regression:
    def __init__(
        self,
        X: Data,
        Y: Data,
        blocks: Data | None = None,
        trusted: Data | None = None,
        scores: Data | None = None,
        probability: Data | None = None,
        audit: Data | None = None,
        cluster: Data | None = None,
        weights: Data | None = None,
    ) -> None:
        check_indexes(
            X=X,
            Y=Y,
            blocks=blocks,
            trusted=trusted,
            scores=scores,
            probability=probability,
            audit=audit,
            cluster=cluster,
            weights=weights,
        )
        self.y = read("Y", Y)
        is_trusted, chances = truths("trusted", trusted), vector("probability", probability)
        needed = {
            "blocks": label_numbers("blocks", blocks),
            "cluster": label_numbers("cluster", cluster),
            "weights": vector("weights", weights),
        }
        unless_trusted = {"scores": scores, "probability": chances}
        used = complete_rows({"X": X, "Y": self.y.values, **needed}, unless_trusted, is_trusted)
        self.predictors = Predictors("X", X, used)
        self.x = self.predictors.encode(X)
        self.fields: dict[str, Any] = {
            "X": self.x.values,
            "Y": self.y.values,
            "x_names": self.x.texts(),
            "y_names": self.y.texts(),
            "row_numbers": np.arange(len(self.x.values)),
            "trusted": is_trusted,
            "probability": chances,
            "audit": truths("audit", audit),
            **needed,
        }
        if scores is not None:
            self.fields["scores"] = Predictors("scores", scores, used).encode(scores).values


def complete_rows(
    needed: Mapping[str, Data | None],
    unless_trusted: Mapping[str, Data | None],
    trusted: Floats | None,
) -> NDArray[np.bool_]:
    """The rows that the program will use. A trusted row needs no scores or probability."""
    gaps = {}
    for name, data in {**needed, **unless_trusted, "trusted": trusted}.items():
        if data is None:
            continue
        check_shape(name, np.shape(data))
        gaps[name] = pd.DataFrame(data).isna().any(axis=1).to_numpy()  # type: ignore[arg-type]
        if len(gaps[name]) != len(gaps["X"]):
            raise Error(
                f"{name} has {len(gaps[name])} rows and X has {len(gaps['X'])}; they must pair up"
            )
    gaps.pop("trusted", None)
    if trusted is not None:
        for name in gaps.keys() & unless_trusted.keys():
            gaps[name] = gaps[name] & (trusted[:, 0] != 1)
    complete: NDArray[np.bool_] = ~np.any(list(gaps.values()), axis=0)
    return complete
