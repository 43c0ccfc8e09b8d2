trials: 50
data: {b: orthogonal, n: 100, p: 5, m: 5, h: n, snr: inf}
estimators: [./orthogonal.py, altmin, oracle-pi]
claims:
  - {estimator: ./orthogonal.py, metric: recovery, at_least: 0.8}
