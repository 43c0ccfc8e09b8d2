"""Pickles a function with all that it uses, and no more."""

from __future__ import annotations

import functools
import importlib
import os
import pickle
import random
import re
import sys
import types
from collections.abc import Iterator
from typing import IO, Any

import cloudpickle
import numpy as np

from ._reach import Reach, is_users_own

CACHED = type(functools.cache(len))
# A worker has its own of these. A copy would escape the trial's seed, or store every secret.
SINGLETONS = ((np.random.mtrand, "_rand"), (random, "_inst"), (os, "environ"), (os, "environb"))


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
            if hasattr(module, name) and obj is getattr(module, name):  # Windows has no environb.
                return getattr, (module, name)
        if isinstance(obj, CACHED):
            return self.reduce_cached(obj)
        if isinstance(obj, types.ModuleType):
            return self.reduce_module(obj)
        reduced = self.reduce_generator(obj) or super().reducer_override(obj)
        if isinstance(obj, types.FunctionType):
            self.reach.add_function(obj, is_imported=reduced is NotImplemented)
            if reduced is not NotImplemented:
                add_formula_variables(obj, slots_of(reduced)["__globals__"])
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


def slots_of(reduced: Any) -> dict[str, Any]:
    """What cloudpickle will set on a function that it sends by value."""
    slots: dict[str, Any] = reduced[2][1]
    return slots


def add_formula_variables(function: types.FunctionType, copied: dict[str, Any]) -> None:
    """A formula such as "y ~ np.log(rate * x)" looks its names up in the function's globals."""
    for text in [*constants_of(function.__code__), *copied.values()]:
        if not isinstance(text, str) or "~" not in text:
            continue
        # A bare term is a column of the data, so only calls count.
        calls = " ".join(re.findall(r"[\w.]+\((?:[^()]|\([^()]*\))*\)", text))
        for name in re.findall(r"(?<![\w.])\w+", calls):
            if name in function.__globals__:
                copied.setdefault(name, function.__globals__[name])


def constants_of(code: types.CodeType) -> Iterator[Any]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from constants_of(constant)
        else:
            yield constant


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
