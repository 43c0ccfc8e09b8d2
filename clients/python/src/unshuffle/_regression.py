"""A user's linked data, as a request carries them."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Data, Floats, block_numbers, check_indexes, check_shape, read, truths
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
    ) -> None:
        check_indexes(X=X, Y=Y, blocks=blocks, trusted=trusted, scores=scores)
        self.y = read("Y", Y)
        numbered, is_trusted = block_numbers(blocks), truths("trusted", trusted)
        used = complete_rows({"X": X, "Y": self.y.values, "blocks": numbered}, scores, is_trusted)
        self.predictors = Predictors("X", X, used)
        self.x = self.predictors.encode(X)
        self.fields: dict[str, Any] = {
            "X": self.x.values,
            "Y": self.y.values,
            "x_names": self.x.texts(),
            "y_names": self.y.texts(),
            "row_numbers": np.arange(len(self.x.values)),
            "blocks": numbered,
            "trusted": is_trusted,
        }
        if scores is not None:
            self.fields["scores"] = Predictors("scores", scores, used).encode(scores).values


def complete_rows(
    needed: dict[str, Data | None], scores: Data | None, trusted: Floats | None
) -> NDArray[np.bool_]:
    """The rows that the program will use. A trusted row needs no scores."""
    gaps = {}
    for name, data in {**needed, "scores": scores, "trusted": trusted}.items():
        if data is None:
            continue
        check_shape(name, np.shape(data))
        gaps[name] = pd.DataFrame(data).isna().any(axis=1).to_numpy()  # type: ignore[arg-type]
        if len(gaps[name]) != len(gaps["X"]):
            raise Error(
                f"{name} has {len(gaps[name])} rows and X has {len(gaps['X'])}; they must pair up"
            )
    gaps.pop("trusted", None)
    if scores is not None and trusted is not None:
        gaps["scores"] = gaps["scores"] & (trusted[:, 0] != 1)
    complete: NDArray[np.bool_] = ~np.any(list(gaps.values()), axis=0)
    return complete
