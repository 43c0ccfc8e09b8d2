"""A user's linked data, as a request carries them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._columns import Data, block_numbers, note_indexes, read, vector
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
        note_indexes(X=X, Y=Y, blocks=blocks, trusted=trusted, scores=scores)
        self.y = read("Y", Y)
        self.predictors = Predictors("X", X, usable=~np.isnan(self.y.values).any(axis=1))
        self.x = self.predictors.encode(X)
        self.fields: dict[str, Any] = {
            "X": self.x.values,
            "Y": self.y.values,
            "x_names": self.x.texts(),
            "y_names": self.y.texts(),
            "row_numbers": np.arange(len(self.x.values)),
            "blocks": block_numbers(blocks),
            "trusted": vector("trusted", trusted),
        }
        if scores is not None:
            self.fields["scores"] = Predictors("scores", scores).encode(scores).values
