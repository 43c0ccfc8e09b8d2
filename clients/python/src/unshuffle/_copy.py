"""Makes the copy of a function that its workers load."""

from __future__ import annotations

import contextlib
import io
import sys
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import cloudpickle

from ._digest import digest_of
from ._reach import is_users_own
from ._sender import Sender

# cloudpickle's list of modules to pickle by value is global.
lock = threading.Lock()


class Copy(NamedTuple):
    pickled: bytes
    digest: str
    # These are the session's own, in the order in which the worker has its copies.
    generators: list[Any]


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
    pickled = io.BytesIO()
    with lock, own_definitions_by_value(function):
        sender = Sender(pickled)
        sender.send(function)
        digest = digest_of([function, loader, sys.version_info[:2]])
    return Copy(pickled.getvalue(), digest, sender.generators)
