from __future__ import annotations

import subprocess
import sys
from pathlib import Path
from typing import Callable

import pytest


@pytest.fixture
def checkout() -> Path:
    return Path(__file__).parents[3]


@pytest.fixture
def command() -> Callable[..., str]:
    """Runs the command line, and returns what it printed."""

    def run(*args: object) -> str:
        words = [sys.executable, "-m", "unshuffle", *map(str, args)]
        return subprocess.run(words, check=True, capture_output=True, text=True).stdout

    return run
