"""Runs a user's script for the bridge."""

import os
import sys

# Our modules come last, and nothing may be run from the current folder unasked.
HERE = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if entry not in ("", HERE)] + [HERE]

import faulthandler
import inspect
import time
import traceback
import types
from collections.abc import Mapping
from typing import Any

import unshuffle_uses
from unshuffle_pipe import PlainError, encode, read_message

SCRIPT_VARIABLE = "UNSHUFFLE_SCRIPT"
# Each function's arguments that go by position, and a usual way to define it.
POSITIONAL = {"fit": ("X", "Y"), "generate": (), "score": ("data", "estimate")}
USUAL = {"fit": "X, Y", "generate": "seed, n, p, m, snr", "score": "data, estimate"}
OPTIONAL_PARTS = (
    "permutation", "coefficients", "standard_errors", "in_place", "link_probability", "moved_share", "method", "sigma",
    "blocks", "trusted", "scores",
)  # fmt: skip
# A module's name is no safe guess at its package's, so only these are named.
PACKAGES = {
    "numpy": "numpy", "scipy": "scipy", "pandas": "pandas", "statsmodels": "statsmodels",
    "sklearn": "scikit-learn", "ot": "POT", "cloudpickle": "cloudpickle",
}  # fmt: skip


class Parts(dict):  # type: ignore[type-arg]
    """An argument of score. Its entries are attributes too, and an optional one that it lacks is None."""

    def __missing__(self, name: str) -> None:
        if name not in OPTIONAL_PARTS:
            raise KeyError(name)

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def take_parts(arguments: "dict[str, Any]", prefix: str) -> Parts:
    names = [name for name in arguments if name.startswith(prefix)]
    return Parts({name.removeprefix(prefix): arguments.pop(name) for name in names})


def require_dict(function: str, result: Any, wanted: str) -> "dict[str, Any]":
    if not isinstance(result, Mapping):
        raise PlainError(
            f"{function} returned a {type(result).__name__}; return a dict with {wanted}"
        )
    return dict(result)


def advise_on_module(name: str) -> str:
    top = name.partition(".")[0]
    if top != name and top in sys.modules:
        return f"{top} was found, and has no such part; check the spelling and its version"
    install = f"{sys.executable} -m pip install"
    if top in PACKAGES:
        return f"install it with {install} {PACKAGES[top]}, or name another Python with --python"
    return (
        f"install the package that provides it, whose name may differ, with {install} PACKAGE, "
        "or name another Python with --python; a module of your own goes beside the script"
    )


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
        self.other_defaults: dict[str, Any] = {}

    def greet(self, request: "dict[str, Any]") -> "Mapping[str, Any]":
        return request

    def load(self, request: "dict[str, Any]") -> "Mapping[str, Any]":
        # This imports NumPy, before the script's folder can shadow it.
        from unshuffle_random import Generators

        path = os.environ[SCRIPT_VARIABLE] = request["script"]
        self.folder = os.path.dirname(os.path.realpath(path))
        sys.argv = [path]
        sys.modules[self.module.__name__] = self.module
        sys.path.insert(0, self.folder)
        unshuffle_uses.follow()
        self.generators = Generators()
        with self.generators.loading():
            run_script(vars(self.module))
        name = request["function"]
        if not callable(getattr(self.module, name, None)):
            return {"absent": f"the script defines no function {name}({USUAL[name]})"}
        named = self.named_arguments(name)
        positional = POSITIONAL[name]
        if len(named) < len(positional):
            raise PlainError(
                f"{name} must take {' and '.join(positional)} as its first two arguments"
            )
        self.defaults = {a.name: a.default for a in named[len(positional) :]}
        # An INFO that was written for fit may read its parameters.
        if name != "fit" and callable(getattr(self.module, "fit", None)):
            self.other_defaults = {a.name: a.default for a in self.named_arguments("fit")[2:]}
        classes = [classify(default) for default in self.defaults.values()]
        return {
            "names": list(self.defaults),
            "types": [kind for kind, _ in classes],
            "defaults": [text for _, text in classes],
            "imported": self.imported(),
            # The first release passed such parameters as text, so its records do not hold.
            "revision": "2" if any(map(is_numpy_scalar, self.defaults.values())) else None,
        }

    def named_arguments(self, function: str) -> "list[inspect.Parameter]":
        arguments = inspect.signature(getattr(self.module, function)).parameters.values()
        return [a for a in arguments if a.kind not in (a.VAR_POSITIONAL, a.VAR_KEYWORD)]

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
            info = info({**self.other_defaults, **self.defaults, **params})
        if not isinstance(info, Mapping):
            raise PlainError("INFO must be a dict, or a function that returns one")
        return info

    def use_seed(self, arguments: "dict[str, Any]") -> None:
        seed = arguments.pop(".seed")
        if "seed" in self.defaults:
            arguments["seed"] = seed
        self.generators.seed(seed)

    def run(
        self, name: str, first: "tuple[Any, ...]", named: "dict[str, Any]"
    ) -> "tuple[Any, float]":
        """Returns a function's result and its time."""
        function = getattr(self.module, name)
        # The Python package's scripts record some calls, and that must not be timed.
        watch = vars(self.module).get("__watch__")
        record = watch(first, named) if watch else None
        start = time.perf_counter()
        result = function(*first, **named)
        seconds = time.perf_counter() - start
        if record:
            record(result, seconds)
        return result, seconds

    def fit(self, arguments: "dict[str, Any]") -> "Mapping[str, Any]":
        x, y = arguments.pop(".x"), arguments.pop(".y")
        self.use_seed(arguments)
        for name, default in self.defaults.items():
            if default is inspect.Parameter.empty:
                arguments.setdefault(name, None)
        answer, seconds = self.run("fit", (x, y), arguments)
        answer = require_dict("fit", answer, '"permutation", "coefficients" or both')
        for key in ("extras", "trace"):
            if isinstance(answer.get(key), Mapping):
                answer.update({f"{key}.{name}": value for name, value in answer.pop(key).items()})
        return {**answer, ".seconds": seconds}

    def generate(self, arguments: "dict[str, Any]") -> "Mapping[str, Any]":
        self.use_seed(arguments)
        drawn, _ = self.run("generate", (), arguments)
        return require_dict("generate", drawn, '"X", "Y" and "B"')

    def score(self, arguments: "dict[str, Any]") -> "Mapping[str, Any]":
        data = take_parts(arguments, ".data.")
        estimate = take_parts(arguments, ".estimate.")
        estimate["extras"] = take_parts(arguments, ".extras.")
        self.use_seed(arguments)
        scores, _ = self.run("score", (data, estimate), arguments)
        return require_dict("score", scores, "a name for each value")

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
            return f"{error}{where}; {advise_on_module(error.name)}"
        traceback.print_exception(type(error), error, trace)
        text = error.msg if isinstance(error, SyntaxError) else error
        return f"{type(error).__name__}: {text}{where}"


def respond(script: Script, request: "dict[str, Any]") -> "list[Any]":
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


def pipe_named_in(variable: str) -> "int | str":
    """What open takes: an inherited descriptor, which no child may have, or a path on Windows."""
    path = os.environ.pop(variable)
    if not path.startswith("/dev/fd/"):
        return path
    descriptor = int(os.path.basename(path))
    os.set_inheritable(descriptor, False)
    return descriptor


def main() -> None:
    faulthandler.enable()
    script = Script()
    with (
        open(pipe_named_in("UNSHUFFLE_INPUT"), "rb") as requests,
        open(pipe_named_in("UNSHUFFLE_OUTPUT"), "wb") as responses,
    ):
        while request := read_message(requests):
            responses.writelines(respond(script, request))
            responses.flush()


if __name__ == "__main__":
    main()
else:
    # A worker that multiprocessing has spawned imports the main module first.
    unshuffle_uses.follow()
