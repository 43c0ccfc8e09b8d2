"""Runs a user's estimator for the bridge. message.go describes the pipe."""

import sys

# -c put the current folder on the path, and nothing may be run from there unasked.
sys.path[:] = [entry for entry in sys.path if entry]
sys.dont_write_bytecode = True

import faulthandler
import inspect
import os
import random
import struct
import time
import traceback
import types
from collections.abc import Mapping
from typing import Any, BinaryIO

TEXT, FLOAT, WHOLE, FLAG = range(4)


class PlainError(Exception):
    """A mistake that a traceback would not help with."""


def read_message(pipe: BinaryIO) -> "dict[str, Any]":
    def size() -> int:
        return int.from_bytes(pipe.read(4), "little")

    def text() -> str:
        return os.fsdecode(pipe.read(size()))

    fields: dict[str, Any] = {}
    for _ in range(size()):
        name, kind = text(), size()
        shape = [size() for _ in range(size())]
        if kind == TEXT:
            fields[name] = text()
        elif not shape:
            (number,) = struct.unpack("<d", pipe.read(8))
            fields[name] = {FLOAT: float, WHOLE: int, FLAG: bool}[kind](number)
        else:
            import numpy as np

            array = np.empty(shape, "<f8")
            pipe.readinto(array.data.cast("B"))  # type: ignore[attr-defined]
            fields[name] = array.astype(np.intp) if kind == WHOLE else array
    return fields


def encode_text(text: str) -> bytes:
    raw = text.encode(errors="replace")
    return struct.pack("<i", len(raw)) + raw


def encode_field(name: str, value: Any) -> bytes:
    texts = [value] if isinstance(value, str) else value
    if isinstance(texts, (list, tuple)) and all(isinstance(t, str) for t in texts):
        head = struct.pack("<3i", TEXT, 1, len(texts))
        return encode_text(name) + head + b"".join(map(encode_text, texts))
    import numpy as np

    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise PlainError(f"{name} must be real numbers or text, not {value!r:.60}")
    head = struct.pack(f"<{2 + array.ndim}i", FLOAT, array.ndim, *array.shape)
    return encode_text(name) + head + array.astype("<f8").tobytes()


def encode(fields: "Mapping[str, Any]") -> bytes:
    parts = [encode_field(str(k), v) for k, v in fields.items() if v is not None]
    return struct.pack("<i", len(parts)) + b"".join(parts)


def classify(default: Any) -> "tuple[str, str]":
    if default is inspect.Parameter.empty:
        return "required", ""
    if default is None:
        return "none", "none"
    if isinstance(default, bool):
        return "flag", str(default).lower()
    for name, kind in (("whole", int), ("float", float), ("text", str)):
        if isinstance(default, kind):
            return name, str(default)
    return "other", "default"


class Script:
    def __init__(self) -> None:
        self.folder = ""
        self.module = types.ModuleType("__estimator__")
        self.defaults: dict[str, Any] = {}

    def load(self, request: "dict[str, Any]") -> "Mapping[str, Any]":
        import numpy.random  # noqa: F401 (before the script's folder can shadow it)

        path = self.module.__file__ = request["script"]
        self.folder = os.path.dirname(os.path.realpath(path))
        sys.argv, sys.modules[self.module.__name__] = [path], self.module
        sys.path.insert(0, self.folder)
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), vars(self.module))  # noqa: S102
        fit = getattr(self.module, "fit", None)
        if not callable(fit):
            raise PlainError("the script defines no function fit(X, Y)")
        arguments = list(inspect.signature(fit).parameters.values())
        named = [a for a in arguments if a.kind not in (a.VAR_POSITIONAL, a.VAR_KEYWORD)]
        if len(named) < 2:
            raise PlainError("fit must take X and Y as its first two arguments")
        self.defaults = {a.name: a.default for a in named[2:]}
        classes = [classify(default) for default in self.defaults.values()]
        return {
            "names": list(self.defaults),
            "types": [kind for kind, _ in classes],
            "defaults": [text for _, text in classes],
            "imported": self.imported(),
        }

    def imported(self) -> "list[str]":
        """The modules that were found through the script's own folder."""
        files = []
        for name, module in sorted(sys.modules.copy().items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            top = os.path.join(self.folder, name.partition(".")[0])
            if isinstance(file, str) and file.startswith((top + ".", top + os.sep)):
                files.append(file)
        return files

    def describe(self, params: "dict[str, Any]") -> "Mapping[str, Any]":
        info = getattr(self.module, "INFO", {})
        if callable(info):
            info = info({**self.defaults, **params})
        if not isinstance(info, Mapping):
            raise PlainError("INFO must be a dict, or a function that returns one")
        return info

    def fit(self, arguments: "dict[str, Any]") -> "Mapping[str, Any]":
        import numpy as np

        x, y, seed = (arguments.pop(name) for name in (".x", ".y", ".seed"))
        if "seed" in self.defaults:
            arguments["seed"] = seed
        random.seed(seed)
        np.random.seed(seed)
        start = time.perf_counter()
        answer = self.module.fit(x, y, **arguments)
        seconds = time.perf_counter() - start
        if not isinstance(answer, Mapping):
            raise PlainError(
                f"fit returned a {type(answer).__name__}; "
                'return a dict with "permutation", "coefficients" or both'
            )
        return {**answer, ".seconds": seconds}

    def explain(self, error: BaseException) -> str:
        if isinstance(error, PlainError):
            return str(error)
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals is globals():
            trace = trace.tb_next
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(trace)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [p for p in places if os.path.dirname(os.path.realpath(p[0])) == self.folder]
        own = [p for p in own if os.path.isfile(p[0])]
        where = f" ({os.path.basename(own[-1][0])}:{own[-1][1]})" if own else ""
        if isinstance(error, ModuleNotFoundError) and error.name:
            return (
                f"{error}{where}; install the package that has it, as in: "
                f"{sys.executable} -m pip install {error.name.partition('.')[0]}"
            )
        traceback.print_exception(type(error), error, trace)
        text = error.msg if isinstance(error, SyntaxError) else error
        return f"{type(error).__name__}: {text}{where}"


def main() -> None:
    faulthandler.enable()
    script = Script()
    for descriptor in (3, 4):
        os.set_inheritable(descriptor, False)
    with open(3, "rb") as requests, open(4, "wb") as responses:
        while request := read_message(requests):
            try:
                response = encode(getattr(script, request.pop(""))(request))
            except BaseException as error:  # noqa: BLE001 (sys.exit is a failed fit too)
                response = encode({".error": script.explain(error)})
            responses.write(response)
            responses.flush()


main()
