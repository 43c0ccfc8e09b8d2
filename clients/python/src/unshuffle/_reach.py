"""Finds the values in the user's own modules and classes that a function's code can name."""

from __future__ import annotations

import contextlib
import dis
import functools
import os
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Methods and decorated functions keep their code under these names.
INNER = ("__func__", "__wrapped__", "func", "fget", "fset")


def is_users_own(module: Any) -> bool:
    attributes = vars(module) if issubclass(type(module), types.ModuleType) else {}
    file = attributes.get("__file__")
    if not isinstance(file, str) or attributes.get("__package__") == __package__:
        return False
    return file.endswith(".py") and not is_installed(os.path.dirname(file))


@functools.cache
def is_installed(folder: str) -> bool:
    if {"site-packages", "dist-packages"} & set(Path(folder).parts):
        return True
    # Homebrew's Python knows its own folder by two names, one of them a link.
    return Path(folder).resolve().is_relative_to(Path(os.__file__).parent.resolve())


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Reach:
    """Is shown each object as it is pickled, and lists the values that must follow them.

    An owner is a module, a class, or the name of a module that the worker is to import.
    """

    def __init__(self) -> None:
        self.own = {name: m for name, m in sorted(sys.modules.copy().items()) if is_users_own(m)}
        self.own.pop("__main__", None)
        self.names: set[str] = set()
        self.owners: dict[Any, set[str]] = {}
        self.seen: set[types.FunctionType] = set()

    def add_owner(self, owner: Any) -> None:
        self.owners.setdefault(owner, set())

    def add_class(self, imported: type) -> None:
        for base in imported.__mro__:
            if base.__module__ in self.own:
                self.add_owner(base)

    def add_function(self, function: types.FunctionType, is_imported: bool) -> None:
        """One that the worker imports reads its own module, and brings its closure from there."""
        if function in self.seen:
            return
        self.seen.add(function)
        module = function.__globals__.get("__name__")
        if module in self.own or module == "__main__" or module not in sys.modules:
            self.add_code(function.__code__)
        if not is_imported:
            return
        if module in self.own:
            self.add_owner(module)
        self.add_inner(function)
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # The cell is empty.
                if isinstance(cell.cell_contents, types.FunctionType):
                    self.add_function(cell.cell_contents, is_imported=True)

    def add_inner(self, wrapper: Any) -> None:
        for inner in (getattr(wrapper, name, None) for name in INNER):
            if isinstance(inner, types.FunctionType):
                self.add_function(inner, is_imported=True)

    def add_code(self, code: types.CodeType) -> None:
        self.names.update(code.co_names)
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                self.add_code(constant)
            elif isinstance(constant, str):  # It may be for getattr.
                self.names.add(constant)
        for step in dis.get_instructions(code):
            if step.opname in ("IMPORT_NAME", "IMPORT_FROM"):
                for module in self.own:
                    if f".{module}".endswith(f".{step.argval}"):
                        self.add_owner(module)

    def further_values(self) -> Iterator[tuple[Any, str, Any]]:
        """Yields each owner, name and value once. Pickling them may bring more within reach."""
        count = -1
        while count < len(self.seen):
            count = len(self.seen)
            for owner, done in list(self.owners.items()):
                attributes = vars(self.own[owner] if isinstance(owner, str) else owner)
                for name in sorted(attributes.keys() - done):
                    value = attributes[name]
                    if not is_special(name) and name not in self.names:
                        continue
                    done.add(name)
                    if isinstance(owner, type) and hasattr(type(value), "__get__"):
                        self.add_method(value)
                    elif not is_special(name):
                        yield owner, name, value

    def add_method(self, method: Any) -> None:
        if isinstance(method, types.FunctionType):
            self.add_function(method, is_imported=True)
        else:
            self.add_inner(method)
