"""Known rates, clusters and weights, and what a doubtful fit still gives."""

import numpy as np
import pandas as pd
import pytest

import unshuffle

pytestmark = pytest.mark.filterwarnings("ignore::unshuffle.Note")


@pytest.fixture(scope="module")
def survey():
    """The slope is 1, the signal is weak, and the first 900 links are wrong."""
    rng = np.random.default_rng(29)
    x = rng.normal(size=3000)
    y = x + 1.6 * rng.normal(size=3000)
    y[:900] = np.roll(y[:900], 1)
    rows = np.arange(3000)
    checked = np.where(rows % 10 == 0, np.where(rows < 900, "no", "yes"), None)
    p = np.where(rows < 1800, 0.5, 1)
    return pd.DataFrame({"x": x, "y": y, "checked": checked, "p": p, "site": rows % 50})


def test_a_doubtful_fit_has_intervals_for_terms_and_predictions(survey):
    fit = unshuffle.fit(survey[["x"]], survey.y, "mixture")
    assert fit.trust == "doubtful" and fit.standard_errors is None and fit.ceiling > 0.3
    assert fit.low.x < fit.coefficients.x < 0.8 and fit.high.x > 1
    far = fit.predict_interval(pd.DataFrame({"x": [1e6]}))
    assert far.high.iloc[0] / 1e6 == pytest.approx(fit.high.x, rel=1e-4)


@pytest.mark.parametrize("rate", ["share", "probability", "audit"])
def test_a_rate_corrects_it(survey, rate):
    value = {"share": 0.3, "probability": survey.p, "audit": survey.checked}[rate]
    fit = unshuffle.fit(survey[["x"]], survey.y, "mixture", **{rate: value})
    assert fit.trust == "ok" and len(fit.dropped_rows) == 0
    right = survey.p if rate == "probability" else 0.7
    partner = np.average(survey.x, weights=(1 - right) * np.ones(3000))
    expected_x = right * survey.x + (1 - right) * partner
    by_moments = survey.x.cov(survey.y) / survey.x.cov(expected_x)
    assert fit.coefficients.x == pytest.approx(by_moments, rel=0.01)


def test_weights_and_clusters_reach_the_program(survey):
    weights = (1 + survey.site).where(survey.index > 0)
    fit = unshuffle.fit(survey[["x"]], survey.y, "naive", weights=weights, cluster=survey.site)
    slope = np.polyfit(survey.x[1:], survey.y[1:], 1, w=np.sqrt(weights[1:]))[0]
    assert fit.coefficients.x == pytest.approx(slope)
    assert list(fit.dropped_rows) == [0] and "50 clusters" in fit.notes
