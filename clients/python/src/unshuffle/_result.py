"""What fit returns."""

from __future__ import annotations

import copy
import dataclasses
from typing import NamedTuple

import numpy as np
import pandas as pd

from ._columns import Data, Floats, Rows, Shaped, read
from ._errors import Error, warn
from ._pipe import Message
from ._regression import Regression
from ._server import call

PARTS = ("estimates", "standard_errors", "low", "high", "p_values")


class Summary(str):
    """Tables and notes as text, which a prompt or a notebook shows as they are."""

    html = ""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


class Prediction(NamedTuple):
    """The mean response, with its interval."""

    estimate: Shaped
    low: Shaped
    high: Shaped


class Fit:
    """A corrected regression. A part that the estimator does not give is None.

    Attributes:
        coefficients, standard_errors, low, high, p_values: p×m, or p long for a vector Y. They
            have names if X or Y did. A predictor that was left out as collinear has NaN.
        intercept, intercept_standard_error, intercept_low, intercept_high, intercept_p_value,
            sigma: one for each response.
        covariance: of the first response's intercept and coefficients, then the second's.
        moved_share, moved_share_low, moved_share_high: the share of wrong links.
        permutation: for each row of Y, its row of X. A dropped row stays in its place.
        in_place, link_probability: the chance that a row's link is right as it was given, and
            as the permutation has it.
        ceiling: the largest share of wrong links that the data allow.
        trust, doubts: "ok" or "doubtful", and the reasons. A doubtful fit is not corrected. Its
            intervals hold for every share up to the ceiling, and it has no standard errors.
    """

    def __init__(self, data: Regression, reply: Message, offset_name: object) -> None:
        self._reply = reply
        self._offset: Floats | None = copy.copy(data.fields.get("offset"))
        self._offset_name = offset_name if isinstance(offset_name, str) else None
        self._predictors = data.predictors
        # The copy keeps predict() apart from later changes to the user's array.
        self._x = dataclasses.replace(data.x, values=data.x.values.copy())
        self._y = dataclasses.replace(data.y, values=data.y.values[:0].copy())
        self._first = len(reply["estimates"]) - len(data.x.names)

        self.estimator: str = reply["estimator"]
        self.family: str = reply["family"]
        self.method: str | None = reply["method"] or None
        self.intervals: str | None = reply["intervals"] or None
        self.level: float = reply["level"]
        self.trust: str = reply["trust"]
        self.doubts: list[str] = reply["doubts"]
        self.notes: list[str] = reply["notes"]
        self.intercept, self.coefficients = self._split("estimates")
        self.intercept_standard_error, self.standard_errors = self._split("standard_errors")
        self.intercept_low, self.low = self._split("low")
        self.intercept_high, self.high = self._split("high")
        self.intercept_p_value, self.p_values = self._split("p_values")
        self.sigma: Shaped = self._y.shape_row(reply.get("sigma"))
        self.covariance: Floats | None = reply.get("covariance")
        shares = [None if np.isnan(share) else float(share) for share in reply["moved_share"]]
        self.moved_share, self.moved_share_low, self.moved_share_high = shares
        self.ceiling: float | None = reply.get("ceiling")
        self.permutation: Rows | None = reply.get("permutation")
        self.in_place: Floats | None = reply.get("in_place")
        self.link_probability: Floats | None = reply.get("link_probability")
        self.dropped_rows: Rows = reply.get("dropped", np.empty(0, np.int64))

    def _split(self, part: str) -> tuple[Shaped, Shaped]:
        has_errors = "freedom" in self._reply
        if (part != "estimates" and self.intervals is None) or (
            part == "standard_errors" and not has_errors
        ):
            return None, None
        terms = self._reply[part].copy()
        named = self._x.index is not None or self._y.index is not None
        names = pd.Index(self._x.names) if named else None
        intercept = self._y.shape_row(terms[0] if self._first else None)
        return intercept, self._y.shape_like(terms[self._first :], names)

    def _terms(self) -> pd.MultiIndex:
        terms = ["(intercept)"] * self._first + list(self._x.names)
        return pd.MultiIndex.from_product([list(self._y.names), terms], names=["response", "term"])

    @property
    def table(self) -> pd.DataFrame:
        """A row for each response and term."""
        headings = ("estimate", "standard_error", "low", "high", "p_value")
        columns = {name: self._reply[part].T.ravel() for name, part in zip(headings, PARTS)}
        return pd.DataFrame(columns, index=self._terms())

    @property
    def ratios(self) -> pd.DataFrame | None:
        """The odds, rate, mean or hazard ratios, with their intervals. A linear fit has none."""
        if not self._reply["ratio"]:
            return None
        slopes = self.table.drop(index=["(intercept)"] * self._first, level="term")
        with np.errstate(over="ignore"):
            ratios = slopes[["estimate", "low", "high"]].apply(np.exp)
        return ratios.rename(columns={"estimate": "ratio"}).assign(p_value=slopes["p_value"])

    @property
    def sensitivity(self) -> pd.DataFrame | None:
        """For a doubtful fit, the terms under each of some assumed shares of wrong links."""
        shares = enumerate(self._reply.get("assumed_shares", []))
        columns = {share: self._reply[f"sensitivity.{i}"].T.ravel() for i, share in shares}
        return pd.DataFrame(columns, index=self._terms()) if columns else None

    @property
    def links(self) -> pd.DataFrame | None:
        """Each row's status, and its partner in X where that is known with confidence."""
        if "status" not in self._reply:
            return None
        status = pd.Categorical.from_codes(self._reply["status"], self._reply["statuses"])
        links = pd.DataFrame({"status": status, "in_place": self.in_place}, index=self._x.index)
        partners = pd.Series(self._reply["partner"], index=links.index).astype("Int64")
        return links.assign(
            partner=partners, partner_probability=self._reply["partner_probability"]
        )

    def predict(self, X: Data | None = None, offset: Data | None = None) -> Shaped:
        """The mean response at new rows of X, or else at those that were fitted.

        For "cox" it is the hazard relative to that where every predictor is 0. It is NaN for a
        row that breaks a collinearity that every fitted row has.
        """
        weights, index = self._weights(X)
        linear = weights @ np.nan_to_num(self._reply["estimates"])
        return self._y.shape_like(self._mean(linear + self._offset_at(X, offset)), index)

    def predict_interval(
        self, X: Data | None = None, level: float | None = None, offset: Data | None = None
    ) -> Prediction:
        """predict() with a confidence interval for the mean, by default at the fit's level."""
        weights, index = self._weights(X)
        shift = self._offset_at(X, offset)
        sent = ("estimates", "standard_errors", "covariance", "freedom")
        fields = {k: v for k, v in self._reply.items() if k in sent or k.startswith("range.")}
        level = self.level if level is None else level
        reply = call("combine", {**fields, "weights": weights, "level": level})
        means = (self._mean(reply[part] + shift) for part in ("estimates", "low", "high"))
        return Prediction(*(self._y.shape_like(mean, index) for mean in means))

    def _mean(self, linear: Floats) -> Floats:
        with np.errstate(over="ignore"):
            if self._reply["link"] == "logit":
                return 1 / (1 + np.exp(-linear))
            return np.exp(linear) if self._reply["link"] == "log" else linear

    def _offset_at(self, X: Data | None, offset: Data | None) -> Floats | float:
        if offset is None and isinstance(X, pd.DataFrame) and self._offset_name in X:
            offset = X[self._offset_name]
        if offset is not None:
            return read("offset", np.atleast_1d(offset)).values
        if self._offset is not None and X is not None:
            raise Error("the fit has an offset, so give that of the new rows as offset")
        return 0.0 if self._offset is None else self._offset

    def _weights(self, X: Data | None) -> tuple[Floats, object]:
        x = self._x if X is None else self._predictors.encode_new(X)
        weights = np.hstack([np.ones((len(x.values), self._first)), x.values])
        if "aliases" in self._reply:
            gaps = np.abs(weights @ self._reply["aliases"].T)
            beyond = (gaps > self._reply["alias_slack"]).any(axis=1)
            weights[beyond | np.isnan(weights).any(axis=1)] = np.nan
            if beyond.any():
                warn(
                    f"{beyond.sum()} of {len(beyond)} predictions cannot be estimated, and are NaN: "
                    "their predictors break a collinearity that every fitted row has"
                )
        return weights, x.index

    def summary(self) -> Summary:
        """The tables and notes that compare fit prints."""
        summary = Summary(self._reply["text"].rstrip())
        summary.html = self._reply["html"]
        return summary

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().html
