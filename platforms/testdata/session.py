"""Uses the package as a session on Windows would, on the survey that is named."""

import sys

import numpy as np
import pandas as pd

import unshuffle
from unshuffle import _server

d = pd.read_csv(sys.argv[1])
fit = unshuffle.fit(d[["schooling", "experience"]], d.log_wage, audit=d.found_right)
assert abs(fit.coefficients["schooling"] - 0.0657) < 1e-4, fit.coefficients


def plain(X, Y):
    return {"coefficients": np.linalg.lstsq(X, Y, rcond=None)[0]}


table = unshuffle.compare(["naive", plain], n=60, p=3, m=3, snr=5, trials=3, out="results")
errors = table.query("metric == 'b_error'").estimate
assert len(errors) == 2 and np.ptp(errors) < 1e-9, errors

# The process ends in good order, and a killed one is replaced.
process = _server.server.process
unshuffle.stop()
assert process.returncode == 0, process.returncode
assert list(unshuffle.match([2, 1], [1, 2])) == [1, 0]
_server.server.process.kill()
_server.server.process.wait()
assert list(unshuffle.match([2, 1], [1, 2])) == [1, 0]
