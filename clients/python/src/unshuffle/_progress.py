"""Shows how a long call is going."""

from __future__ import annotations

import sys
import time

# A call is long after this many seconds. A log gets a further line only now and then.
QUIET_SECONDS = 2
LOG_SECONDS = 20


class Progress:
    """One line on standard error, rewritten in a terminal or a notebook."""

    def __init__(self, wanted: bool) -> None:
        self.wanted = wanted and sys.stderr is not None
        self.due = time.monotonic() + QUIET_SECONDS
        self.width = 0

    def show(self, text: str) -> None:
        if not self.wanted or time.monotonic() < self.due:
            return
        line = f"unshuffle: {text}"
        if sys.stderr.isatty() or "ipykernel" in sys.modules:
            self.width = max(self.width, len(line))
            print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)
        else:
            self.due = time.monotonic() + LOG_SECONDS
            print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)
