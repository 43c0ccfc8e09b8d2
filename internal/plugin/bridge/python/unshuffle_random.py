"""Lets the trial's seed decide what a script draws."""

import contextlib
import gc
import hashlib
import os
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.random

KINDS = (np.random.BitGenerator, np.random.RandomState, random.Random)


def existing() -> "list[Any]":
    # isinstance would make a lazy object load.
    return [found for found in gc.get_objects() if issubclass(type(found), KINDS)]


def stream_of(generator: Any) -> bytes:
    """Names a generator by its next draw, so that one name holds in every process."""
    draw = generator.random() if isinstance(generator, random.Random) else generator.random_raw(2)
    return repr(np.asarray(draw).tolist()).encode()


class Generators:
    """The global generators, and any that a script made as it loaded."""

    def __init__(self) -> None:
        self.streams: list[tuple[Any, bytes]] = []
        self.legacy: list[np.random.RandomState] = []

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        """Makes a script load alike in every process, and then takes over its generators."""
        before = existing()
        self.seed(0)
        # NumPy seeds a generator through this name when it is given no seed.
        module = vars(np.random.bit_generator)
        usual = {"randbits": module.get("randbits")}
        module["randbits"] = random.Random(0).getrandbits
        if hasattr(os, "fork"):
            os.register_at_fork(after_in_child=lambda: module.update(usual))
        try:
            yield
        finally:
            module.update(usual)
        for made in existing():
            if isinstance(made, random.SystemRandom) or any(made is old for old in before):
                continue
            if isinstance(made, np.random.RandomState):
                self.legacy.append(made)
            else:
                self.streams.append((made, stream_of(made)))

    def seed(self, seed: int) -> None:
        for generator, stream in self.streams:
            own_seed = int.from_bytes(hashlib.sha256(b"%d %s" % (seed, stream)).digest(), "big")
            if isinstance(generator, random.Random):
                generator.seed(own_seed)
            else:
                generator.__init__(own_seed)
        # These draw normal numbers in pairs, and keep the second.
        for state in self.legacy:
            state.set_state({**state.get_state(legacy=False), "has_gauss": 0})
        random.seed(seed)
        np.random.seed(seed)
