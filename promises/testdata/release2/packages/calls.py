"""The calls that docs/python.md gave. Run it in a copy of ../project."""

import warnings

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

import unshuffle

warnings.simplefilter("ignore", unshuffle.Note)
d = pd.read_csv("linked.csv")
X = d[["dose", "age"]]

fit = unshuffle.fit(X, d.pressure, blocks=d.ward, trusted=d.checked, with_y="age")
assert "dose" in fit.summary() and (fit.trust, fit.doubts) == ("ok", [])
for part in (fit.coefficients, fit.low, fit.high, fit.standard_errors, fit.p_values):
    assert list(part.index) == ["dose", "age"]
assert_allclose(fit.coefficients, [-2, 0.3], atol=0.1)
assert fit.intercept_low < fit.intercept < fit.intercept_high and fit.sigma > 0
assert 0 <= fit.moved_share_low <= fit.moved_share <= fit.moved_share_high <= 1
assert fit.covariance.shape == (3, 3) and len(fit.permutation) == len(fit.in_place) == 160
assert {"estimate", "standard_error", "low", "high", "p_value"} <= set(fit.table.columns)
assert {"status", "in_place", "partner", "partner_probability"} <= set(fit.links.columns)
assert hasattr(fit, "sensitivity") and len(fit.dropped_rows) == 0
new = pd.DataFrame({"dose": [10, 20], "age": 50})
estimate, low, high = fit.predict_interval(new, level=0.9)
assert (low < fit.predict(new)).all() and (estimate < high).all()

options = {"scores": d.score, "max_share": 0.4, "level": 0.9, "bootstrap": 20, "seed": 2}
both = unshuffle.fit(X, d[["pressure", "pulse"]], "mixture", with_y=["age"], **options)
assert both.low.shape == (2, 2) and both.level == 0.9
wards = unshuffle.fit(d.ward.astype("category"), d.pulse, estimator="naive")
assert list(wards.coefficients.index) == ["ward=2", "ward=3", "ward=4"]
raw = unshuffle.fit(X.to_numpy(), d.pulse.to_numpy(), "naive", raw=True, progress=False)
assert raw.intercept is None
assert_allclose(raw.coefficients, np.linalg.lstsq(X, d.pulse, rcond=None)[0])

data = unshuffle.draw(n=60, p=3, m=4, snr=500, trial=1)
assert (data.h, data.seed) == (15, 668918495)
assert_allclose(data.X[0, 0], 0.8283551241463493)
answer = unshuffle.estimate("twostage:sigma=known", data.X, data.Y, sigma=data.sigma, seed=data.seed)
assert answer.seconds > 0 and answer.converged
assert_array_equal(unshuffle.match(data.Y, data.X @ data.B), data.permutation)
told = unshuffle.estimate("oracle-b", data.X, data.Y, B=data.B, blocks=np.zeros(60))
assert_array_equal(told.permutation, data.permutation)

PENALTY = 5.0


def ridge(X, Y, rate=1.0):
    shrunk = X.T @ X + rate * PENALTY * np.eye(X.shape[1])
    return {"coefficients": np.linalg.solve(shrunk, X.T @ Y)}


def generate(seed, n):
    X = np.random.RandomState(seed).normal(size=(n, 2))
    return {"X": X, "Y": X @ [1, 2], "B": [1, 2]}


def score(data, estimate):
    return {"total": estimate["coefficients"].sum()}


def column(table, metric):
    rows = table[table.metric == metric]
    assert {"estimator", "snr", "estimate", "low", "high"} <= set(rows.columns)
    return dict(zip(rows.estimator, rows.estimate.round(6)))


ridge.INFO = {"summary": "shrinks"}
small = {"n": 30, "trials": 3, "workers": 1, "out": "functions"}
table = unshuffle.compare(["onestep", ridge, "ridge:rate=2"], p=2, m=2, snr=[5], **small)
assert column(table, "b_error") == {"onestep": 0.083414, "ridge": 0.285964, "ridge:rate=2": 0.361011}
table = unshuffle.compare({"ridge 5": ridge}, generator=generate, metrics=[score], **small)
assert column(table, "total") == {"ridge 5": 2.159319}
pair = unshuffle.compare("naive", data=(X, d.pulse), h=10, trials=3)
frame = unshuffle.compare("naive", data=d, x=["dose", "age"], y="pulse", h=10, trials=3)
file = unshuffle.compare("naive", data="linked.csv", x=["dose", "age"], y="pulse", h=10, trials=3)
assert column(pair, "b_error") == column(frame, "b_error") == column(file, "b_error") != {}
assert set(unshuffle.compare(study="study.yaml", trials=2).estimator) == {"altmin", "oracle-b"}

with open("claims.yaml", "w") as claims:
    claims.write("data: {n: 30, p: 2, m: 4, h: 4, snr: 1e6}\nestimators: [oracle-b]\n")
    claims.write("claims: [{estimator: oracle-b, metric: recovery, at_least: 0.8}]\n")
unshuffle.check("claims.yaml")
for failing, kind in ({"snr": 0.01}, AssertionError), ({"n": "many"}, unshuffle.Error):
    try:
        unshuffle.check("claims.yaml", **failing)
    except kind:
        continue
    raise SystemExit(f"{failing} raised no {kind}")
assert issubclass(unshuffle.Error, ValueError)
unshuffle.stop()
