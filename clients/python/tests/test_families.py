"""Formulas and families."""

import numpy as np
import pandas as pd
import pytest

import unshuffle

pytestmark = pytest.mark.filterwarnings("ignore::unshuffle.Note")


@pytest.fixture
def d():
    rng = np.random.default_rng(5)
    n = 3000
    d = pd.DataFrame({"age": rng.normal(size=n), "ward": rng.choice(list("abc"), n)})
    d["log_years"] = rng.uniform(0, 1, n)
    risk = np.exp(0.7 * d.age - 0.4 * (d.ward == "b"))
    d["died"] = rng.uniform(size=n) < risk / (1 + risk)
    d["visits"] = rng.poisson(risk * np.exp(d.log_years))
    d["time"] = rng.exponential(1 / risk).clip(max=1.5)
    d["seen"] = d.time < 1.5
    d["p"] = rng.choice([0.6, 1.0], n)
    wrong = np.flatnonzero(rng.uniform(size=n) > d.p)
    for name in ("log_years", "died", "visits", "time", "seen"):
        d.loc[wrong, name] = d[name].to_numpy()[np.roll(wrong, 1)]
    return d.set_axis(d.index[::-1])


@pytest.mark.parametrize(
    ("response", "options"),
    [
        ("died", {"family": "binomial"}),
        ("visits", {"family": "poisson", "offset": "log_years"}),
        ("time", {"family": "cox", "event": "seen"}),
    ],
)
def test_a_linkers_probabilities_correct_each_family(d, response, options):
    formula = f"{response} ~ age + C(ward)"
    fit = unshuffle.fit(formula, data=d, probability="p", **options)
    naive = unshuffle.fit(formula, data=d, estimator="naive", **options)
    assert naive.high["age"] < 0.7
    assert fit.trust == "ok" and fit.low["age"] < 0.7 < fit.high["age"]
    assert list(fit.ratios.index.get_level_values("term")) == [
        "age",
        "C(ward)[T.b]",
        "C(ward)[T.c]",
    ]
    assert fit.ratios["low"].iloc[0] == pytest.approx(np.exp(fit.low["age"]))


def test_a_formula_is_the_same_fit_as_its_columns(d):
    def double(x):
        return 2 * x

    d.loc[[3, 4], "age"] = np.nan
    d.loc[7, "ward"] = None
    d.loc[3, "ward"] = "A"  # This level is only in a row that is dropped.
    options = {"estimator": "naive", "family": "poisson"}
    ours = unshuffle.fit("visits ~ double(age) + ward", d, offset="log_years", **options)
    X = d[["age", "ward"]].assign(age=2 * d.age)
    plain = unshuffle.fit(X, d.visits, offset=d.log_years, **options)
    np.testing.assert_allclose(ours.table, plain.table, rtol=1e-9)
    np.testing.assert_array_equal(ours.dropped_rows, plain.dropped_rows)
    new = d.loc[[9, 7, 8]]
    pd.testing.assert_series_equal(ours.predict(new), ours.predict()[new.index])
    assert ours.predict().sum() == pytest.approx(d.visits[ours.predict().notna()].sum())
    low, high = ours.predict_interval(new)[1:]
    assert low[9] < ours.predict(new)[9] < high[9]
    with pytest.raises(unshuffle.Error, match="offset"):
        plain.predict(X.head())
    with pytest.raises(unshuffle.Error, match="categories"):
        ours.predict(new.assign(ward="z"))


def test_a_formula_without_an_intercept_or_with_what_stays(d):
    assert unshuffle.fit("time ~ 0 + ward", d, "naive").intercept is None
    stays = unshuffle.fit("time ~ ward + age", d, with_y="ward", share=0.1)
    arrays = unshuffle.fit(d[["ward", "age"]], d.time, with_y="ward", share=0.1)
    np.testing.assert_allclose(stays.coefficients, arrays.coefficients)


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("died ~ agee", {}, "agee"),
        ("~ age", {}, "needs a response"),
        ("ward ~ age", {}, "must be numbers"),
        ("died ~ age * ward", {"with_y": "ward"}, "mixes"),
        ("died ~ age", {"cluster": "wad"}, "no column 'wad'"),
        ("died ~ age", {"family": "logit"}, "binomial"),
        ("time ~ age", {"family": "cox"}, "needs event"),
    ],
)
def test_bad_models_name_their_cause(d, formula, options, cause):
    with pytest.raises(unshuffle.Error, match=cause):
        unshuffle.fit(formula, data=d, **options)


def test_a_factor_may_have_500_levels():
    rng = np.random.default_rng(1)
    X = pd.DataFrame({"site": [f"s{i % 500}" for i in range(2000)]})
    assert len(unshuffle.fit(X, rng.normal(size=2000), "naive").coefficients) == 499
