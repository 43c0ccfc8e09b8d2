"""Runs the compare program that came with the package: python -m unshuffle --help."""

import os
import sys

from ._server import environment, program

os.execve(program(), ["compare", *sys.argv[1:]], environment())
