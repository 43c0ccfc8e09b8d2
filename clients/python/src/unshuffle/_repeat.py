"""Repeats a worker's call on the session's own function, and refuses a copy that answers otherwise."""

from __future__ import annotations

import contextlib
import io
import math
import os
import pickle
import signal
import tempfile
import time
import warnings
from dataclasses import dataclass
from typing import Any, Callable, NamedTuple

import numpy as np

from ._errors import Error
from ._worker import Call, Parts, parts_of, random_states, set_random_states

# Answers agree if they are within this share of their size. Threads change the last digits.
TOLERANCE = 1e-6
# One number, such as a residual, may be nothing but rounding, and then has no size to go by.
ROUNDING = 1e-9
# A timer rounded to milliseconds may show this many seconds more than a call took.
TICK = 0.001


class Answer(NamedTuple):
    parts: Parts
    seconds: float


@dataclass
class Original:
    """A function as the session has it, with the random generators that it uses."""

    label: str
    function: Callable[..., Any]
    generators: list[Any]
    survives_a_fork: bool = hasattr(os, "fork")

    def verify(self, call: Call, in_study: bool) -> None:
        here = self.repeat(call)
        differing = differences(here.parts, call.parts)
        if not differing:
            return
        # What differs between two calls here, as a process ID does, says nothing about the copy.
        unsteady = differences(here.parts, self.repeat(call).parts)
        for name in differing:
            if name not in unsteady and not may_be_a_time(name, here, call):
                raise self.refusal(contrast(name, here.parts, call.parts))
        # A study has its own check of this, and a way to waive it.
        if not in_study and not all(map(is_extra, unsteady)):
            raise Error(
                f"{self.label} gives other answers for one seed, so its copy cannot be checked; "
                "draw only from seed or the global generators, or put it in a script and give the path"
            )

    def refusal(self, finding: str) -> Error:
        return Error(
            f"{self.label} {finding}, on the same data and seed. It depends on something that is not "
            "copied, such as a setting in an installed package, a name that it looks up as it runs, or an "
            "earlier call; read that into a variable outside the function, or set it inside"
        )

    def repeat(self, call: Call) -> Answer:
        """Prefers a fork, in which the function cannot change the session. Not every library survives one."""
        forked = self.answer_in_fork(call) if self.survives_a_fork else None
        self.survives_a_fork = forked is not None
        try:
            return forked or self.answer(call)
        except (Exception, SystemExit) as error:
            raise self.refusal(f"raises {error!r} in this session but not in a worker") from error

    def answer(self, call: Call) -> Answer:
        first, named, states = pickle.loads(call.given)
        usual = random_states(self.generators)
        set_random_states(self.generators, states)
        printed = io.StringIO()
        try:
            with (
                warnings.catch_warnings(),
                contextlib.redirect_stdout(printed),
                contextlib.redirect_stderr(printed),
            ):
                warnings.simplefilter("ignore")
                start = time.perf_counter()
                answer = self.function(*first, **named)
                return Answer(parts_of(answer), time.perf_counter() - start)
        finally:
            set_random_states(self.generators, usual)

    def answer_in_fork(self, call: Call) -> Answer | None:
        with tempfile.TemporaryFile() as file:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Python warns of a fork beside threads.
                child = os.fork()
            if child == 0:
                try:
                    isolate(patience=5 + 10 * call.seconds)
                    file.write(pickle.dumps(self.answer(call)))
                    file.flush()
                    os._exit(0)
                finally:
                    os._exit(1)
            succeeded = await_child(child)
            file.seek(0)
            return Answer(*pickle.load(file)) if succeeded else None


def isolate(patience: float) -> None:
    """Makes a forked child silent, and ends it if it waits for threads that did not come with it."""
    os.setpgid(0, 0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(math.ceil(patience))


def await_child(child: int) -> bool:
    """Ends whatever the child has started, after an interrupt too."""
    try:
        with contextlib.suppress(OSError):  # The child may have done this, and ended.
            os.setpgid(child, child)
        return os.waitpid(child, 0)[1] == 0
    finally:
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)


def differences(ours: Parts, theirs: Parts) -> list[str]:
    return [name for name in {**ours, **theirs} if place_of_gap(name, ours, theirs) is not None]


def place_of_gap(name: str, ours: Parts, theirs: Parts) -> int | None:
    """The first entry of a part at which two answers differ, or -1 if its shapes do."""
    if name not in ours or name not in theirs or ours[name].shape != theirs[name].shape:
        return -1
    values = ours[name]
    size = np.abs(values[np.isfinite(values)]).max(initial=0)
    slack = TOLERANCE * size + (ROUNDING if values.size == 1 and name != "coefficients" else 0)
    gaps = np.flatnonzero(~np.isclose(values, theirs[name], rtol=0, atol=slack, equal_nan=True))
    return int(gaps[0]) if len(gaps) else None


def contrast(name: str, ours: Parts, theirs: Parts) -> str:
    place = place_of_gap(name, ours, theirs)
    if place is None or place < 0:
        return f"answers differently in a worker than in this session, in {name}"
    here, there = ours[name][place], theirs[name][place]
    return f"gives {here:.7g} for {name} in this session but {there:.7g} in a worker"


def is_extra(name: str) -> bool:
    return name.startswith("extras.")


def may_be_a_time(name: str, here: Answer, there: Call) -> bool:
    """A rounded timer can read alike in two calls here by chance."""
    return is_extra(name) and all(
        name in side.parts
        and ((side.parts[name] >= 0) & (side.parts[name] <= side.seconds + TICK)).all()
        for side in (here, there)
    )
