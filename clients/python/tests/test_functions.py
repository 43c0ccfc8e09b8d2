import functools
import os
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import unshuffle

SMALL = {"n": 20, "p": 2, "m": 2, "b": np.eye(2), "snr": 5, "trials": 2, "workers": 1}
SETTINGS = {"scale": 1.0}


def scaled(X, Y, factor=1.0):
    """Its error in B is known."""
    return {"coefficients": np.eye(2) * (1 + factor * SETTINGS["scale"])}


def values(table, metric="b_error"):
    rows = table[table.metric == metric]
    return dict(zip(rows.estimator, rows.estimate.round(9)))


def test_functions_get_labels_and_parameters():
    tripled = functools.partial(scaled, factor=3.0)
    given = [scaled, tripled, "scaled:factor=5", {"my own": lambda X, Y: scaled(X, Y, 4)}]
    with pytest.raises(unshuffle.Error, match="plain label"):
        unshuffle.compare({"a,b": scaled})
    wanted = {"scaled": 1, "scaled-2": 3, "scaled:factor=5": 5, "my own": 4}
    assert values(unshuffle.compare(given, **SMALL)) == wanted


def test_a_function_never_takes_the_place_of_a_built_in():
    def naive(X, Y):
        return {"coefficients": np.zeros((2, 2))}

    def coverage(data, estimate):
        return {"size": np.abs(estimate["coefficients"]).sum()}

    sizes = values(unshuffle.compare(["naive", naive], metrics=coverage, **SMALL), "size")
    assert sizes["naive"] > 0 == sizes["naive-2"]


def test_a_function_can_draw_the_data():
    def exact(seed, n):
        X = np.random.default_rng(seed).normal(size=(n, 1))
        return {"X": X, "Y": 7 * X, "B": [[7]]}

    assert values(unshuffle.compare("naive", generator=exact, n=9, h=0, trials=2)) == {"naive": 0}
    assert unshuffle.draw(generator=exact, n=9).B == 7


def test_stored_results_are_set_aside_when_a_value_changes(tmp_path, monkeypatch):
    assert values(unshuffle.compare(scaled, out=tmp_path, **SMALL)) == {"scaled": 1}
    monkeypatch.setitem(SETTINGS, "scale", 2.0)
    with pytest.warns(unshuffle.Note, match="kept but not used"):
        assert values(unshuffle.compare(scaled, out=tmp_path, **SMALL)) == {"scaled": 2}


SESSION = """{padding}
import functools, numpy as np, helper, unshuffle
helper.OFFSET = {offset}
WEIGHTS, WORDS = np.full(2000, 1.0), {{"a", "b", "c", "d"}}
WEIGHTS[1000] = {weight}
@functools.cache
def constant(depth):
    return constant(depth - 1) if depth else {constant}
class Model:
    def error(self):
        return WEIGHTS.max() * constant(2) + helper.offset() + ("a" not in WORDS)
def mine(X, Y):
    return {{"coefficients": np.eye(2) * (1 + Model().error())}}
table = unshuffle.compare(mine, out="results", n=20, p=2, m=2, snr=5, trials=2, workers=1)
print(round(table[table.metric == "b_error"].estimate.item(), 9))
"""


def test_identity_follows_code_and_values_from_one_session_to_the_next(tmp_path):
    (tmp_path / "helper.py").write_text("OFFSET = 0\ndef offset(): return OFFSET")
    settings = {"padding": "", "offset": 0, "weight": 1, "constant": 1}
    changes = [{}, {"padding": "\n\n"}, {"weight": 2}, {"constant": 3}, {"offset": 1}]
    seen = []
    for number, change in enumerate(changes):
        settings.update(change)
        printed = subprocess.check_output(
            [sys.executable, "-c", SESSION.format(**settings)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONHASHSEED": str(number)},
        )
        seen.append((float(printed), len(list(tmp_path.glob("results/*.jsonl")))))
    assert seen == [(1, 1), (1, 1), (2, 2), (6, 3), (7, 4)]


def test_a_failure_is_an_error_that_keeps_the_other_results():
    def broken(X, Y):
        return 1 / 0

    noted = pytest.warns(unshuffle.Note, match="ZeroDivisionError")
    with pytest.raises(unshuffle.Error, match="broken failed every trial") as caught, noted:
        unshuffle.compare([scaled, broken], **SMALL)
    assert values(caught.value.table)["scaled"] == 1
    with pytest.raises(unshuffle.Error, match=r"(?s)ZeroDivisionError.*in broken"):
        unshuffle.estimate(broken, [1, 2], [1, 2])


def test_what_cannot_travel_is_named():
    lock = threading.Lock()
    with pytest.raises(unshuffle.Error, match="lambda uses something.*lock"):
        unshuffle.compare(lambda X, Y: lock)


@pytest.mark.parametrize("nothing", [None, pd.NA, np.ma.masked])
def test_a_missing_score_leaves_the_others(nothing):
    def partly(data, estimate):
        return {"absent": nothing, "present": 3.0}

    table = unshuffle.compare("naive", metrics=partly, **SMALL)
    assert (values(table, "present"), values(table, "absent")) == ({"naive": 3}, {})


def test_the_standard_library_is_not_the_users_own_where_the_prefix_is_a_link(tmp_path):
    """Homebrew's prefix is a link into its cellar, where the modules are found."""
    (tmp_path / "opt").symlink_to(sys.base_prefix)
    session = """
import numpy as np, tempfile, unshuffle
def mine(X, Y):
    return {"coefficients": [[len(tempfile.template)]]}
print(unshuffle.estimate(mine, [1, 2], [1, 2]).coefficients)
"""
    path = os.pathsep.join(sys.path)
    linked = {**os.environ, "PYTHONHOME": str(tmp_path / "opt"), "PYTHONPATH": path}
    assert subprocess.check_output([sys.executable, "-c", session], env=linked) == b"[3.]\n"
