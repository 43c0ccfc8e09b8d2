"""Reads and writes the bridge's messages. internal/pipe describes them."""

import os
import struct
import sys
from collections.abc import Mapping
from typing import Any, BinaryIO

TEXT, FLOAT, WHOLE, FLAG = range(4)


class PlainError(Exception):
    """A mistake that a traceback would not help with."""


def read_message(pipe: BinaryIO) -> "dict[str, Any]":
    def size() -> int:
        return int.from_bytes(pipe.read(4), "little")

    def text() -> str:
        return os.fsdecode(pipe.read(size()))

    fields: dict[str, Any] = {}
    for _ in range(size()):
        name, kind = text(), size()
        shape = [size() for _ in range(size())]
        if kind == TEXT:
            fields[name] = text()
        elif not shape:
            (number,) = struct.unpack("<d", pipe.read(8))
            fields[name] = {FLOAT: float, WHOLE: int, FLAG: bool}[kind](number)
        else:
            import numpy as np

            array = np.empty(shape, "<f8")
            pipe.readinto(array.reshape(-1).view(np.uint8))  # type: ignore[attr-defined]
            entry_type = {FLOAT: float, WHOLE: np.intp, FLAG: bool}[kind]
            fields[name] = array.astype(entry_type, copy=False)
    return fields


def encode_text(text: str) -> bytes:
    raw = text.encode(errors="replace")
    return struct.pack("<i", len(raw)) + raw


def encode_field(name: str, value: Any) -> "list[Any]":
    texts = [value] if isinstance(value, str) else value
    if isinstance(texts, (list, tuple)) and all(isinstance(t, str) for t in texts):
        head = struct.pack("<3i", TEXT, 1, len(texts))
        return [encode_text(name), head, *map(encode_text, texts)]
    import numpy as np

    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise PlainError(f"{name} must be real numbers or text, not {value!r:.60}")
    kind = {"b": FLAG, "f": FLOAT}.get(array.dtype.kind, WHOLE)
    head = struct.pack(f"<{2 + array.ndim}i", kind, array.ndim, *array.shape)
    return [encode_text(name), head, array.astype("<f8", copy=False).ravel()]


def is_missing(value: Any) -> bool:
    """Whether it is None, or what pandas or a masked array has in its place."""
    pandas, masked = sys.modules.get("pandas"), sys.modules.get("numpy.ma")
    markers = (None, getattr(pandas, "NA", None), getattr(masked, "masked", None))
    return any(value is marker for marker in markers)


def encode(fields: "Mapping[str, Any]") -> "list[Any]":
    """Returns buffers to write in turn, since joining them would copy the matrices."""
    encoded = [encode_field(str(k), v) for k, v in fields.items() if not is_missing(v)]
    return [struct.pack("<i", len(encoded)), *(part for field in encoded for part in field)]
