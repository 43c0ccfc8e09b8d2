trials: 200
data:
  generator: {name: ./model.py, params: {reach: [0.5, 10]}}
  n: 100
  p: 5
  m: 5
  snr: 1000
estimators: [altmin, naive]
metrics: [./model.py, b_found]
claims:
  - name: altmin undoes a small jitter
    where: {generator.reach: 0.5}
    estimator: altmin
    metric: nearby
    at_least: 0.8
  - name: a wider jitter is harder
    estimator: altmin
    metric: moved_found
    falls_with: generator.reach
figures:
  - {file: found.svg, metric: b_found, against: generator.reach}
