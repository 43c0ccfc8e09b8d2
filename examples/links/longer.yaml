trials: 50
data: {generator: ./longer.R, n: 100, p: 5, m: 5, h: 20, snr: 10000}
estimators: [./longer.R, altmin, oracle-pi]
metrics: [./longer.R]
claims:
  - {estimator: ./longer.R, metric: recovery, at_least: 0.8}
  - {estimator: ./longer.R, metric: strangers_found, at_least: 0.8}
