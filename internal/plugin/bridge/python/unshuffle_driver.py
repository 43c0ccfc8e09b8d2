"""Runs a user's estimator for the bridge."""

import os
import sys

# Our modules come last, and nothing may be run from the current folder unasked.
HERE = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if entry not in ("", HERE)] + [HERE]

import faulthandler
import inspect
import random
import time
import traceback
import types
from collections.abc import Mapping
from typing import Any

import unshuffle_uses
from unshuffle_pipe import PlainError, encode, read_message

SCRIPT_VARIABLE = "UNSHUFFLE_SCRIPT"


def run_script(namespace: "dict[str, Any]") -> None:
    path = namespace["__file__"] = os.environ[SCRIPT_VARIABLE]
    with open(path, "rb") as file:
        source = file.read()
    exec(compile(source, path, "exec"), namespace)  # noqa: S102


def is_numpy_scalar(default: Any) -> bool:
    """Whether it is one that no Python type stands for; np.float64 is a float."""
    import numpy as np

    numeric = isinstance(default, (np.generic, np.ndarray)) and default.dtype.kind in "biuf"
    return numeric and default.ndim == 0 and not isinstance(default, float)


def classify(default: Any) -> "tuple[str, str]":
    if default is inspect.Parameter.empty:
        return "required", ""
    if default is None:
        return "none", "none"
    if is_numpy_scalar(default):
        return classify(default.item())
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

        path = os.environ[SCRIPT_VARIABLE] = request["script"]
        self.folder = os.path.dirname(os.path.realpath(path))
        sys.argv = [path]
        sys.modules[self.module.__name__] = self.module
        sys.path.insert(0, self.folder)
        unshuffle_uses.follow()
        run_script(vars(self.module))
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
            # The first release passed such parameters as text, so its records do not hold.
            "revision": "2" if any(map(is_numpy_scalar, self.defaults.values())) else None,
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


def respond(script: Script, request: "dict[str, Any]") -> bytes:
    verb = getattr(script, request.pop(""))
    serial = {".serial": request.pop(".serial")}
    driver = os.getpid()
    try:
        response = encode({**serial, **verb(request)})
    except BaseException as error:  # sys.exit is a failed fit too.
        if os.getpid() != driver:
            raise
        response = encode({**serial, ".error": script.explain(error)})
    # A child that the script forked must end here, or it would answer too.
    if os.getpid() != driver:
        os._exit(0)
    unshuffle_uses.note_modules()
    return response


def main() -> None:
    faulthandler.enable()
    script = Script()
    for descriptor in (3, 4):
        os.set_inheritable(descriptor, False)
    with open(3, "rb") as requests, open(4, "wb") as responses:
        while request := read_message(requests):
            responses.write(respond(script, request))
            responses.flush()


if __name__ == "__main__":
    main()
else:
    # A worker that multiprocessing has spawned imports the main module first.
    unshuffle_uses.follow()
