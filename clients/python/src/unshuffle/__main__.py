"""Runs the compare program that came with the package: python -m unshuffle --help."""

import os
import signal
import subprocess
import sys

from ._server import WINDOWS, environment, program

if WINDOWS:
    # No process can take another's place there, so this one waits and leaves Ctrl-C to compare.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([program(), *sys.argv[1:]], env=environment()))
os.execve(program(), ["compare", *sys.argv[1:]], environment())
