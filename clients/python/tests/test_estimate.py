import itertools
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import unshuffle


def test_draw_gives_the_exported_data(command, tmp_path):
    options = {"n": 60, "p": 4, "m": 3, "snr": 5, "block": 10, "trusted": 6, "seed": 3, "trial": 2}
    command("replay", "--export", tmp_path, *(f"--{k}={v}" for k, v in options.items()))
    data = unshuffle.draw(**options)
    for name in ("X", "Y", "B", "permutation", "blocks", "trusted"):
        assert_array_equal(getattr(data, name), np.load(tmp_path / f"{name}.npy"), strict=True)
    assert np.std(data.Y - (data.X @ data.B)[data.permutation]) == pytest.approx(data.sigma, 0.2)


@pytest.mark.parametrize("name", ["onestep", "altmin:iterations=3", "mixture", "stochastic-em"])
def test_estimate_gives_the_numbers_of_a_raw_fit(name, command, tmp_path):
    data = unshuffle.draw(n=120, p=4, m=3, snr=20)
    np.save(tmp_path / "X.npy", data.X)
    np.save(tmp_path / "Y.npy", data.Y)
    flags = ["--raw", "--format=json", "--seed=5", "--estimators", name]
    printed = command("fit", tmp_path / "X.npy", "--y-file", tmp_path / "Y.npy", *flags)
    wanted = json.loads(printed)["fits"][0]
    answer = unshuffle.estimate(name, np.asfortranarray(data.X), data.Y, seed=5)
    assert_array_equal(answer.coefficients, wanted["coefficients"])
    assert_array_equal(answer.permutation, wanted["permutation"])


def test_estimate_repeats_a_trial_of_a_study():
    cell = {"n": 100, "p": 5, "m": 3, "snr": 3}
    names = ["twostage:sigma=known", "oracle-map", "oracle-pi", "stochastic-em"]
    table = unshuffle.compare(names, trials=1, **cell).set_index(["estimator", "metric"]).estimate
    d = unshuffle.draw(**cell)
    truth = {"sigma": d.sigma, "B": d.B, "h": d.h, "permutation": d.permutation}
    for name in names:
        answer = unshuffle.estimate(name, d.X, d.Y, seed=d.seed, **truth)
        if name == "oracle-map":
            wrong = np.mean(answer.permutation != d.permutation)
            assert wrong == table[name, "wrong_rows"] > 0
        else:
            error = np.linalg.norm(answer.coefficients - d.B) / np.linalg.norm(d.B)
            assert error == pytest.approx(table[name, "b_error"], 1e-12)


def test_names_are_kept_and_never_matched_by_the_wrong_position():
    d = unshuffle.draw(n=50, p=2, m=2, snr=50)
    X, Y = pd.DataFrame(d.X, columns=["a", "b"]), pd.DataFrame(d.Y, columns=["u", "v"])
    B = unshuffle.estimate("naive", X, Y).coefficients
    assert (list(B.index), list(B.columns)) == (["a", "b"], ["u", "v"])
    assert unshuffle.estimate("naive", X, Y.v).coefficients.name == "v"
    with pytest.raises(unshuffle.Error, match="another order"):
        unshuffle.estimate("oracle-b", X, Y, B=B[::-1])
    with pytest.raises(unshuffle.Error, match="another order"):
        unshuffle.match(Y, Y[["v", "u"]])


def test_an_edited_script_is_not_served_from_memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for value in (1, 2):
        script = f"def fit(X, Y): return {{'coefficients': [[{value}]], 'extras': {{'k': 3}}}}"
        (tmp_path / "mine.py").write_text(script)
        answer = unshuffle.estimate("./mine.py", [1, 2, 3], [1, 2, 3])
        assert (list(answer.coefficients), answer.extras) == ([value], {"k": 3})


@pytest.mark.parametrize("rows", [4, 6])
def test_match_is_the_best_of_all_assignments(rows):
    rng = np.random.default_rng(rows)
    for _ in range(10):
        Y, F = rng.normal(size=(rows, 2)), rng.normal(size=(6, 2))
        cost = ((Y[:, None] - F) ** 2).sum(axis=2)
        best = min(itertools.permutations(range(6), rows), key=lambda p: cost[range(rows), p].sum())
        assert tuple(unshuffle.match(Y, F)) == best
    assert list(unshuffle.match([4, 3, 2, 1], [1, 2, 3, 4], blocks=list("aabb"))) == [1, 0, 3, 2]


X = np.arange(12.0).reshape(6, 2) ** 2


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("oracle-b", {}, "must be told B"),
        ("oracle-map", {"B": np.eye(2), "sigma": 1}, "must be told h"),
        ("oracle-b", {"B": np.eye(3)}, "B is 3×3"),
        ("oracle-pi", {"permutation": np.arange(1, 7)}, "counts them from 0"),
        ("oracle", {}, "several estimators"),
        ("naive", {"sigma": -1}, "sigma -1"),
        ("naive", {"h": 0.5}, "whole number"),
        ("naive", {"Y": X * np.nan}, "Y holds NaN"),
        ("naive", {"X": X[:5]}, "only 5 in X"),
        ("naive", {"trusted": [1, 0]}, "trusted has 2 rows"),
        ("naive", {"seed": -1}, "seed -1"),
        ("naive", {"X": np.broadcast_to(0.0, (1 << 26, 4))}, "limit is 1024"),
        ("onestep:c=1", {}, "unknown parameter"),
        ("levsort", {"Y": X[:5]}, "not applicable"),
    ],
)
def test_bad_input_names_its_cause(name, arguments, message):
    with pytest.raises(unshuffle.Error, match=message):
        unshuffle.estimate(name, **{"X": X, "Y": X, **arguments})


def test_side_information_that_goes_unused_is_noted():
    with pytest.warns(unshuffle.Note, match="no use of scores"):
        unshuffle.estimate("onestep", X, X, scores=np.arange(6))
