"""Sends requests and reads replies. The Go package internal/pipe describes the format."""

from __future__ import annotations

import math
import os
import struct
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

Message = dict[str, Any]

TEXT, FLOAT = 0, 1
TYPES = {FLOAT: np.float64, 2: np.int64, 3: np.bool_}


def send(pipe: IO[bytes], fields: Mapping[str, Any]) -> None:
    """A value is a text, a list of texts, or numbers."""
    pipe.write(sizes(len(fields)))
    for name, value in fields.items():
        pipe.write(sized(name))
        texts = [value] if isinstance(value, str) else value
        if isinstance(texts, list):
            pipe.writelines([sizes(TEXT, 1, len(texts)), *map(sized, texts)])
        else:
            array = np.asarray(value, "<f8")
            pipe.write(sizes(FLOAT, array.ndim, *array.shape))
            pipe.write(array.ravel().data)
    pipe.flush()


def sizes(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def sized(text: str) -> bytes:
    raw = os.fsencode(text)
    return sizes(len(raw)) + raw


def receive(pipe: IO[bytes]) -> Message:
    """A field without dimensions is one Python value."""

    def take(count: int) -> bytes:
        raw = pipe.read(count)
        if len(raw) < count:
            raise EOFError
        return raw

    def size() -> int:
        return int.from_bytes(take(4), "little")

    def text() -> str:
        return take(size()).decode(errors="replace")

    message: Message = {}
    for _ in range(size()):
        name, kind = text(), size()
        shape = [size() for _ in range(size())]
        if kind == TEXT:
            message[name] = [text() for _ in range(shape[0])] if shape else text()
            continue
        numbers = np.frombuffer(take(8 * math.prod(shape)), "<f8")
        array: Any = numbers.reshape(shape).astype(TYPES[kind])
        message[name] = array if shape else array.item()
    return message
