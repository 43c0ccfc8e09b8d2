trials: 50
data: {generator: ./shorter.py, n: 100, p: 5, m: 5, snr: 1000}
estimators: [./shorter.py, altmin, oracle-pi]
claims:
  - {estimator: ./shorter.py, metric: recovery, at_least: 0.8}
