# compare run study.yaml     compares the estimators
# compare check study.yaml   tests the claims
trials: 100
data: {n: 200, p: 10, m: 10, h: 0.1n, snr: [5, 50]}
estimators: [PLUGIN, onestep, oracle-b]
claims:
  - name: it recovers the permutation at high SNR
    where: {snr: 50}
    estimator: PLUGIN
    metric: recovery
    at_least: 0.7
