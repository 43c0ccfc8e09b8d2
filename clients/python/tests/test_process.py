import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import unshuffle

BUSY = """
import os, pathlib, signal, sys, time, unshuffle
# A shell starts its background jobs with interrupts ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
def stuck(X, Y):
    if len(X) == 50:
        pathlib.Path("started").touch()
        time.sleep(600)
    return {"permutation": range(len(X))}
unshuffle.estimate("naive", [1, 2], [1, 2])
if "fork" in sys.argv and os.fork() == 0:
    time.sleep(600)
try:
    unshuffle.compare(stuck, n=50, p=2, snr=1, workers=1, unrepeatable="stuck")
except KeyboardInterrupt:
    print("interrupted", flush=True)
    input()
    print(unshuffle.match([2, 1], [1, 2]))
"""


def await_true(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextlib.contextmanager
def busy_session(folder, *args):
    """Yields an interpreter in the middle of a fit, and the processes that work for it."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    words = [sys.executable, "-W", "ignore", "-c", BUSY, *args]
    with subprocess.Popen(words, cwd=folder, text=True, start_new_session=True, **pipes) as session:
        try:
            await_true((folder / "started").exists)
            children = psutil.Process(session.pid).children()
            (server,) = (child for child in children if "__client" in child.cmdline())
            yield session, [server, *server.children(recursive=True)]
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(session.pid, signal.SIGKILL)


def test_an_interrupt_stops_the_work_and_leaves_the_interpreter_usable(tmp_path):
    with busy_session(tmp_path) as (session, workers):
        assert "0 of 100 fits" in session.stderr.readline()
        assert len(workers) >= 4
        os.killpg(session.pid, signal.SIGINT)
        assert session.stdout.readline() == "interrupted\n"
        await_true(lambda: not any(map(is_running, workers)))
        assert session.communicate("\n")[0] == "[1 0]\n"


@pytest.mark.parametrize("args", [[], ["fork"]])
def test_killing_the_interpreter_leaves_no_process(tmp_path, args):
    with busy_session(tmp_path, *args) as (session, workers):
        session.kill()
        await_true(lambda: not any(map(is_running, workers)))


def test_one_process_serves_every_call_and_is_replaced_if_it_dies():
    unshuffle.stop()
    unshuffle.estimate("naive", [1, 2], [1, 2])
    before = psutil.Process().children(recursive=True)
    unshuffle.estimate("naive", [1, 2], [1, 2])
    assert psutil.Process().children(recursive=True) == before
    (server,) = (process for process in before if "__client" in process.cmdline())
    server.kill()
    # A process shows as a zombie before its other threads have ended, and only then is it dead.
    os.waitid(os.P_PID, server.pid, os.WEXITED | os.WNOWAIT)
    await_true(lambda: not any(map(is_running, before)))
    assert unshuffle.estimate("naive", [1, 2], [3, 6]).coefficients == pytest.approx([3])


def slope(value):
    x = np.arange(1.0, 20_000)
    return unshuffle.estimate("naive", x, value * x).coefficients[0]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forked_children_get_their_own_answers():
    slope(0)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(slope, range(20))) == pytest.approx(range(20))
    with multiprocessing.get_context("fork").Pool(2) as children:
        assert children.map(slope, range(20)) == pytest.approx(range(20))
    assert slope(5) == pytest.approx(5)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo unshuffle interface 999; exec cat", "interface version.*999"),
        ("echo unknown command >&2; exit 2", "interface version.*unknown command"),
        (None, "cannot run"),
    ],
)
def test_another_program_is_refused(script, message, tmp_path, monkeypatch):
    program = tmp_path / "compare"
    if script:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    monkeypatch.setenv("UNSHUFFLE_BINARY", str(program))
    with pytest.raises(unshuffle.Error, match=message):
        unshuffle.match([1], [1])
