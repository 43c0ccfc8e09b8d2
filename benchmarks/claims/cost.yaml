# Times depend on the machine and its load, so CI does not gate on this file.
#
#   compare check benchmarks/claims/cost.yaml
trials: 200
workers: 1
estimators: [onestep, oracle-b, mixture]
data: {n: [500, 1000], p: 0.1n, m: 20, h: 0.25n, snr: 5}
claims:
  - name: "Section 2.1: one step costs a small multiple of the oracle that knows B"
    estimator: onestep
    versus: oracle-b
    metric: time_ratio
    at_most: 5
  - name: mixture costs at most a hundred times one step
    estimator: mixture
    versus: onestep
    metric: time_ratio
    at_most: 100
