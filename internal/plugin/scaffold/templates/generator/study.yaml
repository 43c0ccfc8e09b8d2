# compare run study.yaml     compares estimators on the generator's data
# compare check study.yaml   tests the claims
trials: 100
data:
  generator: {name: PLUGIN, params: {outliers: [0, 0.2]}}
  n: 200
  p: 10
  m: 10
  h: 0.1n
  snr: 50
estimators: [onestep, altmin, oracle-b]
claims:
  - name: outliers make B harder to estimate
    estimator: altmin
    metric: b_error
    rises_with: generator.outliers
