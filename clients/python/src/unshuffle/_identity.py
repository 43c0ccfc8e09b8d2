"""Pickles a function with all that it uses, and gives it a digest."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import io
import os
import sys
import threading
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cloudpickle

CODE_PARTS = (
    "co_code", "co_consts", "co_names", "co_varnames", "co_freevars", "co_cellvars", "co_flags",
    "co_argcount", "co_posonlyargcount", "co_kwonlyargcount", "co_exceptiontable", "co_name",
)  # fmt: skip
# cloudpickle's list of modules to pickle by value is global.
lock = threading.Lock()


CACHED = type(functools.cache(len))


class Sender(cloudpickle.Pickler):  # type: ignore[misc]
    """Also carries a notebook's cached functions, which pickle would only name."""

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CACHED) and travels_by_value(obj.__module__):
            return functools.lru_cache(**obj.cache_parameters()), (obj.__wrapped__,)
        return super().reducer_override(obj)


def travels_by_value(module: str) -> bool:
    return module == "__main__" or module in cloudpickle.list_registry_pickle_by_value()


class Essence(Sender):
    """Leaves out what differs between two runs of one notebook, and cannot change an answer."""

    def persistent_id(self, obj: Any) -> Any:
        if isinstance(obj, types.CodeType):
            return ["code", *(getattr(obj, part, None) for part in CODE_PARTS)]
        if type(obj) in (set, frozenset) and all(type(item) in (str, bytes) for item in obj):
            return [type(obj).__name__, *sorted(obj, key=repr)]
        if type(obj) is str:
            # Each run gives a class a random ID. Bytes hide which equal texts are one object.
            class_ids = getattr(cloudpickle.cloudpickle, "_DYNAMIC_CLASS_TRACKER_BY_ID", ())
            return 0 if obj in class_ids else bytearray(obj, "utf-8", "surrogatepass")
        return None


def is_users_own(module: Any) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    if not isinstance(file, str) or not file.endswith(".py"):
        return False
    installed = "site-packages" in file or "dist-packages" in file
    # Homebrew's Python knows its own folder by two names, one of them a link.
    standard = Path(file).parent.resolve().is_relative_to(Path(os.__file__).parent.resolve())
    return not installed and not standard


@contextlib.contextmanager
def own_modules_by_value(function: Any) -> Iterator[None]:
    """A worker that imported the user's modules would miss what the session has set in them."""
    home = getattr(getattr(function, "func", function), "__module__", None)
    modules = [
        module
        for name, module in sys.modules.copy().items()
        if is_users_own(module)
        and (name == home or not module.__package__)
        and name == module.__name__
        and name not in cloudpickle.list_registry_pickle_by_value()
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def pickle_with_digest(function: Any) -> tuple[bytes, str]:
    pickled, essence = io.BytesIO(), io.BytesIO()
    with lock, own_modules_by_value(function):
        Sender(pickled).dump(function)
        Essence(essence).dump([function, sys.version_info[:2], sys.path])
    return pickled.getvalue(), hashlib.sha256(essence.getbuffer()).hexdigest()
