"""Gives a function a digest that holds from one session to the next."""

from __future__ import annotations

import hashlib
import io
import re
import sys
import types
from typing import IO, Any

import cloudpickle

from ._sender import Sender, slots_of

CODE_PARTS = (
    "co_code", "co_consts", "co_names", "co_varnames", "co_freevars", "co_cellvars", "co_flags",
    "co_argcount", "co_posonlyargcount", "co_kwonlyargcount", "co_exceptiontable", "co_name",
)  # fmt: skip


def digest_of(value: Any) -> str:
    essence = io.BytesIO()
    Essence(essence).send(value)
    return hashlib.sha256(essence.getbuffer()).hexdigest()


class Essence(Sender):
    """Leaves out what differs between two runs of one notebook, and cannot change an answer."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        # Keeping each set keeps its ID from passing to another.
        self.sets: dict[int, tuple[int, Any]] = {}

    def reducer_override(self, obj: Any) -> Any:
        reduced = super().reducer_override(obj)
        if isinstance(obj, types.FunctionType) and reduced is not NotImplemented:
            slots = slots_of(reduced)
            named = {module.__name__: module for module in slots["_cloudpickle_submodules"]}
            slots["_cloudpickle_submodules"] = [named[n] for n in sorted(named) if not is_lazy(n)]
        return reduced

    def persistent_id(self, obj: Any) -> Any:
        if isinstance(obj, types.CodeType):
            return ["code", *(getattr(obj, part, None) for part in CODE_PARTS)]
        if type(obj) in (set, frozenset):
            if id(obj) in self.sets:
                return ["the same set", self.sets[id(obj)][0]]
            self.sets[id(obj)] = len(self.sets), obj
            return [type(obj).__name__, *sorted(obj, key=sorting_key)]
        if type(obj) is dict and "__firstlineno__" in obj:  # It is the body of a class.
            return [item for item in obj.items() if item[0] != "__firstlineno__"]
        if type(obj) is str:
            # Each run gives a class a random ID. Bytes hide which equal texts are one object.
            class_ids = getattr(cloudpickle.cloudpickle, "_DYNAMIC_CLASS_TRACKER_BY_ID", ())
            return 0 if obj in class_ids else bytearray(obj, "utf-8", "surrogatepass")
        return None


def is_lazy(submodule: str) -> bool:
    """Whether its package imports it on first use, which a session may or may not have made."""
    package, _, name = submodule.rpartition(".")
    parent = sys.modules.get(package)
    return hasattr(parent, "__getattr__") and name in getattr(parent, "__all__", ())


def sorting_key(item: Any) -> str:
    """Describes a set's item without the hashes and addresses of this run."""
    if isinstance(item, tuple):
        return repr([sorting_key(part) for part in item])
    if isinstance(item, frozenset):
        return repr(sorted(map(sorting_key, item)))
    return re.sub(r" at 0x\w+", "", repr(item))
