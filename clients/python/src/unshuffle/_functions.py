"""Carries functions to worker processes, as scripts that unpickle them."""

from __future__ import annotations

import base64
import contextlib
import inspect
import itertools
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Callable, Union

from . import _worker
from ._errors import Error
from ._predictors import as_list
from ._repeat import Original

Plugin = Union[str, "os.PathLike[str]", Callable[..., Any]]
Plugins = Union[Plugin, Sequence[Plugin], Mapping[str, Callable[..., Any]]]

# This follows the text of _worker.py. The driver calls __watch__ outside the time that it measures.
ENDING = """
_pickled = {pickled!r}
_loaded = Loaded(__file__, {path!r}, _pickled)
{role} = _loaded.function
__watch__ = _loaded.watch
def INFO(params):
    return _loaded.describe({label!r}, params)
"""


class Carrier:
    """The scripts of one call. Its folder is made only if there is a function."""

    def __init__(self, make_folder: Callable[[], Path]) -> None:
        self.make_folder = make_folder
        self.folder: Path | None = None
        self.scripts: dict[str, str] = {}
        self.originals: dict[str, Original] = {}
        # A study lists the plugins that it lets be unrepeatable. Other calls have no such list.
        self.unrepeatable: list[str] | None = None

    def spell(self, role: str, plugins: Plugins | None) -> str | None:
        """Gives the comma list for a flag. The role is fit, generate or score."""
        if plugins is None:
            return None
        if isinstance(plugins, Mapping):
            return ",".join(self.carry(role, *labelled) for labelled in plugins.items())
        plugins = as_list(plugins)
        # A text such as "mine:rate=2" means the function, so only a bare name is taken.
        taken = {"all", *(plugin for plugin in plugins if isinstance(plugin, str))}
        entries = []
        for plugin in plugins:
            if isinstance(plugin, Mapping):
                entries.append(self.spell(role, plugin) or "")
            elif callable(plugin):
                label = free_label(plugin, taken)
                taken.add(label)
                entries.append(self.carry(role, label, plugin))
            else:
                entries.append(os.path.abspath(plugin) if isinstance(plugin, Path) else str(plugin))
        return ",".join(entries)

    def carry(self, role: str, label: str, function: Any) -> str:
        if not re.fullmatch(r"\w[\w.=+ -]*\w|\w", label) or not callable(function):
            raise Error(f"{label!r} must be a plain label, as in 'ridge 0.1', for a function")
        # Only an estimator's label is shown, and a metric's must not pass for a built-in one.
        key = label if role == "fit" else f"{role}({label})"
        if key in self.scripts:
            raise Error(f"two functions have the label {label!r}")
        self.folder = self.folder or self.make_folder()
        script = self.folder / f"{role}-{label}.py"
        self.originals[script.name] = write_script(script, role, label, function)
        self.scripts[key] = str(script)
        return key

    def fields(self) -> dict[str, list[str]]:
        return {"labels": list(self.scripts), "scripts": list(self.scripts.values())}

    def verify(self, recorded: bytes) -> None:
        """Repeats a call that a worker has recorded."""
        call = _worker.Call(*pickle.loads(recorded))
        # A study file may name a script that an earlier session stored.
        original = self.originals.get(call.script)
        if original and not {"all", original.label} & set(self.unrepeatable or ()):
            original.verify(call, in_study=self.unrepeatable is not None)

    def interpreter(self) -> dict[str, str]:
        """Only this interpreter is sure to read its pickles."""
        return {"python": sys.executable} if self.scripts else {}


@contextlib.contextmanager
def carrying(out: Any = None) -> Iterator[Carrier]:
    """Scripts stay beside any stored results, which know an estimator by its file."""
    with contextlib.ExitStack() as stack:

        def make_folder() -> Path:
            if out is None:
                return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="unshuffle-")))
            folder = Path(out, "functions").absolute()
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(0o700)  # The values that a function uses may be private.
            return folder

        yield Carrier(make_folder)


def free_label(function: Any, taken: set[str]) -> str:
    function = getattr(function, "func", function)  # It may be a functools.partial.
    name = re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    return next(label for label in itertools.chain([name], numbered) if label not in taken)


def write_script(script: Path, role: str, label: str, function: Any) -> Original:
    """Keeps a script with the same digest, since pickles of one function differ in their bytes."""
    try:
        from ._copy import copy_of
    except ModuleNotFoundError as error:
        raise Error("a function can be sent only with cloudpickle; pip install it") from error
    loader = inspect.getsource(_worker)
    try:
        copy = copy_of(function, loader + ENDING)
    except Exception as error:
        raise Error(
            f"{label} uses something that cannot be sent to another process ({error}); "
            "create that inside the function, or put it in a script and give the path"
        ) from error
    heading = f"# {copy.digest}\n"
    if first_line(script) != heading:
        pickled = base64.b64encode(copy.pickled)
        ending = ENDING.format(path=import_path(), pickled=pickled, role=role, label=label)
        # Only its owner can read a temporary file.
        descriptor, draft = tempfile.mkstemp(prefix=".", dir=script.parent)
        with open(descriptor, "w", encoding="utf-8") as file:
            file.writelines([heading, loader, ending])
        os.replace(draft, script)
    return Original(label, function, copy.generators)


def first_line(path: Path) -> str:
    if not path.exists():
        return ""
    with path.open(encoding="utf-8") as file:
        return file.readline()


def import_path() -> str:
    return os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
