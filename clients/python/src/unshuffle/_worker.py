"""Loads a function's copy in a worker, and records some calls for the session to repeat.

This file's text begins each function's script, so it imports nothing else of the package.
"""

from __future__ import annotations

import base64
import contextlib
import hashlib
import importlib
import io
import os
import pickle
import random
import sys
from collections.abc import Mapping
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import NDArray

CALLS_VARIABLE = "UNSHUFFLE_CALLS"
PATH_VARIABLE = "UNSHUFFLE_PYTHON_PATH"
# A worker records its first call with each set of parameters and sizes, up to this many.
MOST_CALLS = 4
# These arguments may differ in every trial or cell, without making another kind of call.
VARYING = ("seed", "sigma", "snr", "h", "share", "level")

Parts = dict[str, NDArray[np.float64]]


def parts_of(answer: Any, prefix: str = "") -> Parts:
    """An answer's numbers by name. Of a text, only its presence counts."""
    if not isinstance(answer, Mapping):
        return {}
    parts: Parts = {}
    for name, value in answer.items():
        if isinstance(value, Mapping):
            parts.update(parts_of(value, f"{name}."))
            continue
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            parts[f"{prefix}{name}"] = array.astype(np.float64).ravel()
        elif array.dtype.kind == "U":
            parts[f"{prefix}{name}"] = np.empty(0)
    return parts


def random_states(generators: list[Any]) -> list[Any]:
    """Those of the global generators, and then of these."""
    own = [generator.__getstate__() for generator in generators]
    return [random.getstate(), np.random.get_state(legacy=False), *own]


def set_random_states(generators: list[Any], states: list[Any]) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])
    for generator, state in zip(generators, states[2:]):
        generator.__setstate__(state)


def put(owner: Any, name: str, value: Any) -> None:
    """Gives a module or a class the session's value. An equal one stays, since it may be a sentinel."""
    owner = importlib.import_module(owner) if isinstance(owner, str) else owner
    with contextlib.suppress(Exception):  # What it has may be absent, or impossible to pickle.
        if pickle.dumps(vars(owner)[name]) == pickle.dumps(value):
            return
    setattr(owner, name, value)


class Call(NamedTuple):
    """What a function was given in a worker, and what it gave."""

    script: str
    # This is a pickle of the arguments by position, those by name, and the random states.
    given: bytes
    parts: Parts
    seconds: float


class Loaded:
    """A function, and the random generators that came with it."""

    def __init__(self, script: str, path: str, pickled: bytes) -> None:
        sys.path[1:1] = os.environ.get(PATH_VARIABLE, path).split(os.pathsep)
        unpickler = pickle.Unpickler(io.BytesIO(base64.b64decode(pickled)))
        self.script = os.path.basename(script)
        self.function = unpickler.load()
        while values := unpickler.load():
            for owner, name, value in values:
                put(owner, name, value)
        self.generators: list[Any] = unpickler.load()
        self.recorded: set[str] = set()

    def describe(self, label: str, params: dict[str, Any]) -> dict[str, Any]:
        info = getattr(self.function, "INFO", {})
        return {**(info(params) if callable(info) else info), "name": label}

    def watch(
        self, first: tuple[Any, ...], named: dict[str, Any]
    ) -> Callable[[Any, float], None] | None:
        """Is told of each call before it is made. It returns what should be told the answer."""
        folder = os.environ.get(CALLS_VARIABLE, "")
        if len(self.recorded) >= MOST_CALLS or not os.path.isdir(folder):
            return None
        steady = {name: value for name, value in named.items() if name not in VARYING}
        kind = repr([self.script, *map(outline, first), outline(steady)])
        file = os.path.join(folder, hashlib.sha256(kind.encode()).hexdigest())
        if file in self.recorded or os.path.exists(f"{file}.call"):
            self.recorded.add(file)
            return None
        import cloudpickle  # The package needs it only for functions.

        # The function may write to its arguments.
        given = cloudpickle.dumps((first, named, random_states(self.generators)))

        def record(answer: Any, seconds: float) -> None:
            draft = f"{file}.{os.getpid()}"
            with open(draft, "wb") as stream:
                pickle.dump(tuple(Call(self.script, given, parts_of(answer), seconds)), stream)
            os.replace(draft, f"{file}.call")
            self.recorded.add(file)

        return record


def outline(value: Any) -> Any:
    """What decides the kind of a call: parameters, and the sizes of arrays."""
    if isinstance(value, np.ndarray):
        return value.shape
    if type(value) is dict:
        return sorted((name, outline(entry)) for name, entry in value.items())
    if isinstance(value, Mapping):  # It is an argument of a metric.
        return sorted((name, np.shape(entry)) for name, entry in value.items())
    return value
