trials: 50
data: {generator: ./columnwise.py, n: 100, p: 5, m: 5, h: 20, snr: inf}
estimators: [./columnwise.py, altmin, oracle-pi]
claims:
  - {estimator: ./columnwise.py, metric: recovery, at_least: 0.8}
