"""Keeps one compare process alive, and passes requests to it."""

from __future__ import annotations

import atexit
import contextlib
import errno
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, Callable, cast

import numpy as np

from . import _pipe
from ._errors import Error, warn
from ._functions import Carrier, import_path
from ._pipe import Message
from ._progress import Progress
from ._worker import CALLS_VARIABLE, PATH_VARIABLE

GREETING = b"unshuffle interface 3\n"
# The process gives up on its own work well within this many seconds.
PATIENCE = 5
WINDOWS = sys.platform == "win32"
PROGRAM = "compare.exe" if WINDOWS else "compare"


def program() -> str:
    return os.environ.get("UNSHUFFLE_BINARY") or str(Path(__file__).parent / "bin" / PROGRAM)


def environment() -> dict[str, str]:
    """Scripts run in this interpreter, unless the user has chosen another."""
    return {"COMPARE_PYTHON": sys.executable, **os.environ}


def surroundings() -> tuple[str, dict[str, str]]:
    return os.getcwd(), {**environment(), PATH_VARIABLE: import_path()}


class Server:
    """A process, which has the folder and the environment that it started in."""

    def __init__(self) -> None:
        self.surroundings = surroundings()
        self.most_bytes = 0
        # Workers record calls here. It exists only during a request that has functions.
        self.calls = Path(tempfile.gettempdir(), f"unshuffle-calls-{secrets.token_hex(8)}")
        self.complaints = tempfile.TemporaryFile()  # noqa: SIM115 (stop closes it)
        try:
            # In a session or a hidden console of its own, it outlives a Ctrl-C at the prompt.
            self.process = subprocess.Popen(
                [program(), "__client"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.complaints,
                env={**self.surroundings[1], CALLS_VARIABLE: str(self.calls)},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            self.complaints.close()
            raise Error(
                f"cannot run {program()} ({error.strerror}); "
                "install the package again, or set UNSHUFFLE_BINARY to Unshuffle's compare"
            ) from None
        self.requests = cast("IO[bytes]", self.process.stdin)
        self.replies = cast("IO[bytes]", self.process.stdout)

    def greet(self) -> None:
        greeting = self.replies.readline(100)
        if greeting != GREETING:
            said = greeting.decode(errors="replace").strip() or self.complaint()
            raise Error(
                f"{program()} does not have the interface version that this package knows "
                f"({GREETING.decode().strip()}; it said {said!r}); take both from one checkout"
            )
        self.most_bytes = _pipe.receive(self.replies)["most_bytes"]

    def is_current(self) -> bool:
        return self.process.poll() is None and self.surroundings == surroundings()

    @contextlib.contextmanager
    def verifying(self, carrier: Carrier | None) -> Iterator[Callable[[], None]]:
        """Yields a function that verifies the calls recorded since its last use."""
        if carrier is None or not carrier.scripts:
            yield lambda: None
            return
        verified: set[Path] = set()

        def verify() -> None:
            for file in sorted(set(self.calls.glob("*.call")) - verified):
                verified.add(file)
                recorded = file.read_bytes()
                # Its name tells workers to skip the call. A killed session must not leave its data.
                file.write_bytes(b"")
                with set_aside():
                    carrier.verify(recorded)

        self.calls.mkdir(0o700)
        try:
            yield verify
        finally:
            shutil.rmtree(self.calls, ignore_errors=True)

    def ask(self, request: Message, progress: Progress, verify: Callable[[], None]) -> Message:
        size = sum(8 * value.size for value in request.values() if isinstance(value, np.ndarray))
        if size > self.most_bytes:
            raise Error(f"the arrays hold {size >> 20} MiB; the limit is {self.most_bytes >> 20}")
        try:
            _pipe.send(self.requests, request)
            while (reply := _pipe.receive(self.replies))[""] == "progress":
                progress.show(reply["text"])
                verify()
        except (EOFError, OSError) as error:
            # Windows calls it an invalid argument to write to a process that has ended.
            if getattr(error, "errno", errno.EPIPE) not in (errno.EPIPE, errno.EINVAL):
                raise
            status = self.process.wait(PATIENCE)
            raise Error(f"compare ended with status {status}. {self.complaint()}".strip()) from None
        finally:
            progress.clear()
        verify()
        return reply

    def complaint(self) -> str:
        self.complaints.seek(0)
        return self.complaints.read(2000).decode(errors="replace").strip()

    def stop(self) -> None:
        # A forked child may hold its input open. Windows has no forks, and would kill it outright.
        if not WINDOWS:
            self.process.terminate()
        for file in (self.replies, self.requests, self.complaints):
            with contextlib.suppress(OSError):
                file.close()
        try:
            self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


server: Server | None = None
lock = threading.RLock()
# A forked child must neither use its parent's process nor finalise it.
inherited: list[Server | None] = []


def stop() -> None:
    """End the compare process and its estimators. The next call starts them again."""
    global server
    with lock:
        old, server = server, None
        if old is not None:
            old.stop()


def forget() -> None:
    global server, lock
    inherited.append(server)
    server = None
    lock = threading.RLock()


@contextlib.contextmanager
def set_aside() -> Iterator[None]:
    """Gives another process to a user's function that calls the package in the middle of a request."""
    global server
    busy, server = server, None
    try:
        yield
    finally:
        stop()
        server = busy


def stop_at_exit() -> None:
    # A daemon thread may hold the lock for good, and the process ends with this one anyway.
    if lock.acquire(blocking=False):
        stop()
        lock.release()


atexit.register(stop_at_exit)
if not WINDOWS:
    os.register_at_fork(after_in_child=forget)


def exchange(
    verb: str, fields: Mapping[str, Any], progress: bool = True, carrier: Carrier | None = None
) -> Message:
    """Returns the reply, even if it is an error, and warns of its notes."""
    global server
    fields = {**fields, **(carrier.fields() if carrier else {})}
    request = {"": verb, **{name: value for name, value in fields.items() if value is not None}}
    with lock:
        try:
            if server is None or not server.is_current():
                stop()
                server = Server()
                server.greet()
            with server.verifying(carrier) as verify:
                reply = server.ask(request, Progress(progress), verify)
        except BaseException:
            # After an interrupt the pipes may hold half a message, so the process has to go.
            stop()
            raise
    for note, kind in zip(reply["notes"], reply["note_kinds"]):
        warn(note, kind)
    return reply


def call(
    verb: str, fields: Mapping[str, Any], progress: bool = True, carrier: Carrier | None = None
) -> Message:
    reply = exchange(verb, fields, progress, carrier)
    if reply[""] == "error":
        raise Error(reply["message"])
    return reply
