# compare run study.yaml     compares the estimators, with the metric's columns too
# compare check study.yaml   tests the claims
trials: 100
data: {n: 200, p: 10, m: 10, h: 0.1n, snr: [5, 50]}
estimators: [onestep, altmin]
metrics: [PLUGIN]
claims:
  - name: every coefficient is close at high SNR
    where: {snr: 50}
    estimator: altmin
    metric: all_close
    at_least: 0.7
