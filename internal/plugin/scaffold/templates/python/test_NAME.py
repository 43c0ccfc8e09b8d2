import runpy
import unittest
from pathlib import Path

import numpy as np

fit = runpy.run_path(str(Path(__file__).with_name("NAME.py")))["fit"]


class FitTest(unittest.TestCase):
    def test_recovers_a_three_cycle(self):
        rng = np.random.default_rng(1)
        X, B = rng.normal(size=(100, 5)), rng.normal(size=(5, 8))
        permutation = np.r_[1, 2, 0, 3:100]
        answer = fit(X, X[permutation] @ B)
        np.testing.assert_array_equal(answer["permutation"], permutation)
        np.testing.assert_allclose(answer["coefficients"], B)


if __name__ == "__main__":
    unittest.main()
