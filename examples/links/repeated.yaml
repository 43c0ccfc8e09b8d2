trials: 50
data: {generator: ./repeated.py, n: 100, p: 5, m: 5, h: 20, snr: 10000}
estimators: [./repeated.py, altmin, oracle-pi]
claims:
  - {estimator: ./repeated.py, metric: recovery, at_least: 0.8}
