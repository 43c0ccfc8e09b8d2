"""A function gives in the workers what it gives here, or is refused."""

import base64
import decimal
import importlib
import os
import random
import re
import stat
import subprocess
import sys
import threading
import time
from os import environ
from random import gauss

import numpy as np
import pytest
from numpy.random import randn
from scipy.stats import norm

import unshuffle

SMALL = {"n": 20, "p": 3, "m": 1, "snr": 5, "trials": 2, "workers": 1}
X = np.array([[1.0], [2.0]])


def value_of(function, **options):
    return unshuffle.estimate(function, X, X, **options).coefficients.item()


def precision():
    """This is a setting in an installed module, which no copy has."""
    return decimal.getcontext().prec


def rounding():
    return decimal.localcontext(decimal.Context(prec=7))


def only_at_the_studys_size(X, Y):
    return {"coefficients": (np.eye(3) @ X[0]) * (precision() if len(X) == 20 else 1)}


def drawing(seed):
    X = np.random.normal(size=(9, 1))
    return {"X": X, "Y": X * precision(), "B": [precision()]}


def scoring(data, estimate):
    return {"digits": precision() + 0 * data.X.sum() + (estimate.in_place is None)}


def only_with_a_parameter(X, Y, exact=False):
    return {"coefficients": np.full(X.shape[1], precision() if exact else 1)}


@pytest.mark.parametrize(
    "call",
    [
        lambda: value_of(lambda X, Y: {"coefficients": [precision()]}),
        lambda: value_of(lambda X, Y: {"coefficients": [1], "extras": {"digits": precision()}}),
        lambda: unshuffle.fit(
            range(9), np.arange(9) ** 2, lambda X, Y: {"coefficients": [precision()]}
        ),
        lambda: unshuffle.compare(only_at_the_studys_size, **SMALL),
        lambda: unshuffle.compare(
            [only_with_a_parameter, "only_with_a_parameter:exact=true"], **SMALL
        ),
        lambda: unshuffle.compare("naive", metrics=scoring, **SMALL),
        lambda: unshuffle.draw(generator=drawing),
    ],
)
def test_a_setting_that_is_not_copied_is_refused(call):
    refusal = pytest.raises(unshuffle.Error, match=r"for \S+ in this session but \S+ in a worker")
    with rounding(), refusal:
        call()


def test_stored_results_do_not_spare_a_function_the_check(tmp_path):
    study = tmp_path / "study.yaml"
    claim = "{estimator: only_at_the_studys_size, metric: b_error, at_most: 9}"
    study.write_text(f"estimators: [naive]\nclaims: [{claim}]")
    options = {"estimators": only_at_the_studys_size, "out": tmp_path / "results", **SMALL}
    unshuffle.compare(**options)
    with rounding():
        with pytest.raises(unshuffle.Error, match="in this session"):
            unshuffle.check(study, **options)
        unshuffle.compare(unrepeatable="only_at_the_studys_size", **options)


def test_a_function_that_fails_only_here_or_never_repeats_is_refused():
    with rounding(), pytest.raises(unshuffle.Error, match="ZeroDivisionError.* not in a worker"):
        value_of(lambda X, Y: {"coefficients": [1 / (precision() - 7)]})
    with pytest.raises(unshuffle.Error, match="other answers for one seed"):
        value_of(lambda X, Y: {"coefficients": [np.random.default_rng().normal()]})


def test_the_check_leaves_the_session_as_it_was(capfd):
    calls, own = [], np.random.default_rng(3)

    def restless(X, Y):
        start = time.perf_counter()
        print("a call")
        calls.append(1 / X[0, 0])
        X[:] = np.random.rand() + random.random() + own.random() + np.log(0 * X).size
        extras = {"process": os.getpid(), "seconds": round(time.perf_counter() - start, 3)}
        return {"coefficients": X[0] * sum(calls), "extras": extras}

    def states():
        return repr([random.getstate(), np.random.get_state(), own.bit_generator.state])

    before = states()
    value_of(restless)
    assert (calls, states(), capfd.readouterr()) == ([], before, ("", ""))


def test_a_function_that_cannot_run_in_a_fork_is_checked_in_the_session():
    session, own = os.getpid(), random.Random(1)

    def fussy(X, Y):
        if os.getppid() == session:
            os.kill(os.getpid(), 9)
        return {
            "coefficients": [own.random() + randn() + precision() + unshuffle.match([1], [1])[0]]
        }

    before = repr([np.random.get_state(), own.getstate()])
    value_of(fussy)
    assert repr([np.random.get_state(), own.getstate()]) == before
    with rounding(), pytest.raises(unshuffle.Error, match="in this session but"):
        value_of(fussy)


def test_the_seed_alone_decides_every_draw():
    own, twin = np.random.default_rng(), np.random.default_rng()
    legacy, plain = np.random.RandomState(), random.Random()

    def noisy(X, Y):
        draws = [randn(), gauss(0, 1), own.normal(), twin.normal(), legacy.randn(), plain.random()]
        extras = {f"draw{i}": draw for i, draw in enumerate(draws)}
        return {"coefficients": np.zeros(X.shape[1]), "extras": extras}

    def means(**options):
        table = unshuffle.compare(noisy, **{**SMALL, "trials": 6, **options})
        rows = table[table.metric.str.startswith("draw")]
        assert rows.estimate.nunique() == 6 and (rows.low < rows.high).all()
        return list(rows.estimate)

    first = means()
    noisy(X, X)
    assert means(workers=2) == first


def test_imported_draws_come_from_the_global_generators():
    frozen = norm(0, 1)
    reference = np.random.RandomState(5).randn(3).sum() + random.Random(5).gauss(0, 1)

    def noisy(X, Y):
        return {"coefficients": [randn() + norm.rvs() + frozen.rvs() + gauss(0, 1)]}

    assert value_of(noisy, seed=5) == pytest.approx(reference)


RATE, x = 3.0, threading.Lock()
MODEL = "y ~ x + I(abs(RATE) * 2)"


def test_a_formulas_calls_find_their_variables_and_its_columns_are_not_copied():
    def evaluate(term):
        """This is how patsy and formulaic find a name."""
        return eval(term, sys._getframe(1).f_globals)

    def mine(X, Y):
        return {
            "coefficients": [evaluate(MODEL[9:]) + evaluate("y ~ np.sqrt(4)".partition("~")[2])]
        }

    assert value_of(mine) == 8


PACKAGE = {
    "pack/__init__.py": "",
    "pack/config.py": "A = B = C = 0\nPASSWORD = 'a-secret'\nclass Tuning:\n    d = 0\n    key = 'a-secret'",
    "pack/steps.py": """
import functools, threading
from .config import Tuning
ABSENT, LOCK, E = object(), threading.Lock(), 0
def doubled(f):
    @functools.wraps(f)
    def wrapper(): return 2 * f()
    return wrapper
@doubled
def half(given=ABSENT):
    from . import config
    with LOCK:
        return (config.B + (given is not ABSENT)) / 2
class Model:
    @property
    def total(self): return Tuning.d + E
    def log_in(self):
        from . import config
        return config.PASSWORD
""",
    "pack/home.py": """
from . import config, steps
def mine(X, Y):
    import loose
    return {"coefficients": [config.A + getattr(config, "C") + steps.half() + steps.Model().total + loose.F]}
""",
    "loose.py": "F = G = 0\nTOKEN = 'a-secret'",
}


@pytest.fixture
def own_modules(tmp_path, monkeypatch):
    for name, text in PACKAGE.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    yield map(importlib.import_module, ("pack.home", "pack.config", "pack.steps", "loose"))
    for name in [name for name in sys.modules if name.partition(".")[0] in ("pack", "loose")]:
        del sys.modules[name]


def test_settings_in_the_users_own_package_travel(own_modules):
    home, config, steps, loose = own_modules
    config.A, config.B, config.C, config.Tuning.d, steps.E, loose.F = 1, 2, 4, 8, 16, 32
    assert value_of(home.mine) == 63
    assert value_of(lambda X, Y: home.mine(X, Y)) == 63


def test_only_what_is_used_is_stored_and_only_its_owner_can_read_it(
    own_modules, tmp_path, monkeypatch
):
    home, _config, _, loose = own_modules
    monkeypatch.setenv("A_TOKEN", "a-secret")
    loose.G = "is-used"

    def mine(X, Y):
        size = home.mine(X, Y)["coefficients"][0] + len(loose.G) + ("HOME" in environ)
        return {"coefficients": np.full(X.shape[1], size)}

    folder = tmp_path / "results/functions"
    folder.mkdir(parents=True)
    unshuffle.compare(mine, out=folder.parent, **SMALL)
    (script,) = folder.iterdir()
    stored = base64.b64decode(re.search(r"_pickled = b'(.*)'", script.read_text())[1])
    assert b"is-used" in stored and b"a-secret" not in stored
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, script)] == [0o700, 0o600]


SESSION = """
import dataclasses, enum, os, sys, numpy as np, pandas as pd, unshuffle
from numpy.random import permutation
from random import random
sys.path.append(str(os.getpid()))
Loss = enum.Enum("Loss", "huber squared absolute")
@dataclasses.dataclass(frozen=True)
class Step:
    name: str
own, frame = np.random.default_rng(), pd.DataFrame({"a": [1.0], "b": ["text"]})
SETS = [{("a", 1), ("b", 2), ("c", 3)}, {frozenset("xy"), frozenset("yz"), None}, set(Loss), set(map(Step, "abc"))]
def mine(X, Y):
    size = sum(map(len, SETS)) + own.random() + random() + frame.a[0] + np.fft.fft([1]).size
    return {"permutation": permutation(len(X)), "extras": {"size": size}}
for _ in range(int(os.environ["PYTHONHASHSEED"])):
    mine([1, 2], None)
unshuffle.compare(mine, out="results", n=20, p=2, m=2, snr=5, trials=2, workers=1)
"""


def test_an_unchanged_function_keeps_its_results_in_a_new_session(tmp_path):
    for seed in "03":
        session = [sys.executable, "-c", SESSION]
        subprocess.run(
            session, cwd=tmp_path, env={**os.environ, "PYTHONHASHSEED": seed}, check=True
        )
    assert len(list(tmp_path.glob("results/*.jsonl"))) == 1
