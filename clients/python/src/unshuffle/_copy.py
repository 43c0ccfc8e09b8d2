"""Pickles a function with all that it uses and no more, and gives it a digest."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib
import io
import os
import pickle
import random
import re
import sys
import threading
import types
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import cloudpickle
import numpy as np

from ._reach import Reach, is_users_own

CODE_PARTS = (
    "co_code", "co_consts", "co_names", "co_varnames", "co_freevars", "co_cellvars", "co_flags",
    "co_argcount", "co_posonlyargcount", "co_kwonlyargcount", "co_exceptiontable", "co_name",
)  # fmt: skip
CACHED = type(functools.cache(len))
# A worker has its own of these. A copy would escape the trial's seed, or store every secret.
SINGLETONS = ((np.random.mtrand, "_rand"), (random, "_inst"), (os, "environ"), (os, "environb"))

# cloudpickle's list of modules to pickle by value is global.
lock = threading.Lock()


class Copy(NamedTuple):
    pickled: bytes
    digest: str
    # These are the session's own, in the order in which the worker has its copies.
    generators: list[Any]


class Sender(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes what _worker.Loaded reads."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.reach = Reach()
        self.generators: list[Any] = []

    def send(self, function: Any) -> None:
        self.dump(function)
        while values := list(self.reach.further_values()):
            for owner, name, value in values:
                if is_copied(owner) or is_setting(value):
                    self.dump([(owner, name, value)])
        self.dump([])
        self.dump(self.generators)

    def reducer_override(self, obj: Any) -> Any:
        for module, name in SINGLETONS:
            if obj is getattr(module, name):
                return getattr, (module, name)
        if isinstance(obj, CACHED):
            return self.reduce_cached(obj)
        if isinstance(obj, types.ModuleType):
            return self.reduce_module(obj)
        reduced = self.reduce_generator(obj) or super().reducer_override(obj)
        if isinstance(obj, types.FunctionType):
            self.reach.add_function(obj, is_imported=reduced is NotImplemented)
        elif isinstance(obj, type) and reduced is NotImplemented:
            self.reach.add_class(obj)
        return reduced

    def reduce_cached(self, cached: Any) -> Any:
        """Carries a notebook's cached functions, which pickle would only name."""
        if cached.__module__ in ("__main__", *cloudpickle.list_registry_pickle_by_value()):
            return functools.lru_cache(**cached.cache_parameters()), (cached.__wrapped__,)
        self.reach.add_inner(cached)
        return NotImplemented

    def reduce_module(self, module: types.ModuleType) -> Any:
        """A copied module starts empty, and gets only the values that are named."""
        if is_copied(module):
            self.reach.add_owner(module)
            return types.ModuleType, (module.__name__,)
        if module.__name__ in self.reach.own:
            self.reach.add_owner(module.__name__)
        return importlib.import_module, (module.__name__,)

    def reduce_generator(self, obj: Any) -> Any:
        """Leaves a random generator's state behind. The worker seeds it for each trial."""
        number = len(self.generators)
        if type(obj) is np.random.Generator:
            return np.random.Generator, (obj.bit_generator,)
        if type(obj) is np.random.RandomState:
            self.generators.append(obj)
            return np.random.RandomState, (obj._bit_generator,)
        if type(obj) is random.Random or isinstance(obj, np.random.BitGenerator):
            self.generators.append(obj)
            return type(obj), (number,)
        return None


def is_copied(owner: Any) -> bool:
    """Whether it is a module that the worker will not import: the user's, outside any package."""
    if not isinstance(owner, types.ModuleType):
        return False
    if owner.__name__ == "__main__" or sys.modules.get(owner.__name__) is not owner:
        return True
    return is_users_own(owner) and not owner.__package__


def is_setting(value: Any) -> bool:
    """Whether it may replace what an import gives the worker. A lock or the like may not."""
    if isinstance(value, (types.ModuleType, types.FunctionType)):
        return True
    try:
        pickle.dumps(value)
    except Exception:  # noqa: BLE001 (an object may refuse in any way)
        return False
    return True


class Essence(Sender):
    """Leaves out what differs between two runs of one notebook, and cannot change an answer."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        # Keeping each set keeps its ID from passing to another.
        self.sets: dict[int, tuple[int, Any]] = {}

    def persistent_id(self, obj: Any) -> Any:
        if isinstance(obj, types.CodeType):
            return ["code", *(getattr(obj, part, None) for part in CODE_PARTS)]
        if type(obj) in (set, frozenset):
            if id(obj) in self.sets:
                return ["the same set", self.sets[id(obj)][0]]
            self.sets[id(obj)] = len(self.sets), obj
            return [type(obj).__name__, *sorted(obj, key=sorting_key)]
        if type(obj) is str:
            # Each run gives a class a random ID. Bytes hide which equal texts are one object.
            class_ids = getattr(cloudpickle.cloudpickle, "_DYNAMIC_CLASS_TRACKER_BY_ID", ())
            return 0 if obj in class_ids else bytearray(obj, "utf-8", "surrogatepass")
        return None


def sorting_key(item: Any) -> str:
    """Describes a set's item without the hashes and addresses of this run."""
    if isinstance(item, tuple):
        return repr([sorting_key(part) for part in item])
    if isinstance(item, frozenset):
        return repr(sorted(map(sorting_key, item)))
    return re.sub(r" at 0x\w+", "", repr(item))


@contextlib.contextmanager
def own_definitions_by_value(function: Any) -> Iterator[None]:
    """Functions and classes from the function's module, or from copied ones, go as the session has them."""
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


def copy_of(function: Any, loader: str) -> Copy:
    """The digest also covers the code that will load the copy, and the Python that can."""
    pickled, essence = io.BytesIO(), io.BytesIO()
    with lock, own_definitions_by_value(function):
        sender = Sender(pickled)
        sender.send(function)
        Essence(essence).send([function, loader, sys.version_info[:2]])
    digest = hashlib.sha256(essence.getbuffer()).hexdigest()
    return Copy(pickled.getvalue(), digest, sender.generators)
