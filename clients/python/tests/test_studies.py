import io

import numpy as np
import pandas as pd
import pytest

import unshuffle


def assert_same(table, printed):
    wanted = pd.read_csv(io.StringIO(printed), float_precision="round_trip")
    accuracy = ~wanted.metric.str.contains("time|seconds")
    pd.testing.assert_frame_equal(table[accuracy], wanted[accuracy], check_exact=True)


def test_compare_gives_the_csv(command):
    options = {"n": 80, "p": "0.1n", "trials": 6, "seed": 9, "versus": "onestep"}
    names = ["onestep", "altmin:iterations=2", "ml"]
    with pytest.warns(unshuffle.Note, match="not applicable"):
        table = unshuffle.compare(names, snr=[0.1 + 0.2, np.inf], mean=-1, **options)
    flags = [f"--{k}={v}" for k, v in options.items()] + ["--mean=-1", "--format=csv"]
    grid = ["--estimators", ",".join(names), "--snr=0.30000000000000004,inf"]
    assert_same(table, command(*grid, *flags))


def test_a_frame_gives_the_numbers_of_its_file(checkout, command):
    file = checkout / "examples/data/joined.csv"
    frame = pd.read_csv(file, float_precision="round_trip")
    columns = {"x": ["dose", "age"], "y": "pressure", "block_by": "ward"}
    table = unshuffle.compare("naive", data=frame, trials=3, **columns)
    flags = "--estimators=naive --x=dose,age --y=pressure --block-by=ward --trials=3 --format=csv"
    printed = command("--data", file, *flags.split())
    assert_same(unshuffle.compare("naive", data=file, trials=3, **columns), printed)
    assert_same(table.assign(block_by="ward"), printed.replace("joined.csv", "arrays"))
    assert list(unshuffle.draw(data=frame, **columns).X.columns) == ["dose", "age"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [("at_most: 0.5", "1 claim failed"), ("at_least: 0.99", "1 claim undecided")],
)
def test_check_raises_unless_every_claim_holds(claim, message, tmp_path):
    study = tmp_path / "-study.yaml"
    text = "trials: 30\ndata: {snr: 50}\nestimators: [onestep]\n"
    text += "claims: [{estimator: onestep, metric: recovery, %s}]"
    study.write_text(text % "at_least: 0.5")
    unshuffle.check(study)
    assert set(unshuffle.compare(study=study, trials=2).trials) == {2}
    study.write_text(text % claim)
    with pytest.raises(AssertionError, match=f"(?s){message}.*onestep"):
        unshuffle.check(study)
    with pytest.raises(unshuffle.Error, match="absent.yaml"):
        unshuffle.check(tmp_path / "absent.yaml")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"h": 1}, "one row cannot move alone"),
        ({"trails": 5}, "did you mean"),
        ({"format": "json"}, "unknown option"),
        ({"snr": []}, "snr"),
        ({"estimators": []}, "empty name"),
        ({"data": pd.DataFrame({"a": [1]})}, "with x= and y="),
        ({"data": pd.DataFrame({"a": [1]}), "x": "a", "y": "b"}, "no column 'b'"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(unshuffle.Error, match=message):
        unshuffle.compare(**options)


def test_draw_gives_a_permutation_for_each_column_and_further_keys() -> None:
    def generate(seed: int) -> dict[str, object]:
        X = np.random.default_rng(seed).normal(size=(3, 2))
        links = np.array([[1, 0], [0, 2], [2, 1]])
        Y = np.take_along_axis(X, links, axis=0)
        drawn = {"X": X, "Y": Y, "B": np.eye(2), "permutation": links, "tasks": ["columnwise"]}
        return {**drawn, "positive": X > 0}

    d = unshuffle.draw(generator=generate)
    assert d.permutation.tolist() == [[1, 0], [0, 2], [2, 1]]
    assert np.array_equal(d.extras["positive"], d.X > 0)
