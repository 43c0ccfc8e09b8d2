# What blocks and trusted rows make possible. docs/estimators.md has the rates.
#
#   compare check benchmarks/claims/told.yaml
trials: 800
estimators: [mixture, blocksum, oracle-b]
data:
  - {n: 1000, p: 100, m: 50, h: n, snr: 100, b: gaussian, block: 100, tell: blocks}
  - {n: 200, p: 20, m: 2, h: n, snr: 100, b: gaussian, block: 10, tell: [nothing, blocks]}
  - {n: 500, p: 50, m: 20, h: 450, snr: 10, b: gaussian, trusted: 50}
claims:
  - name: blocksum solves a full shuffle within blocks of 100
    where: {n: 1000}
    estimator: blocksum
    metric: recovery
    at_least: 0.95
  - name: so does mixture
    where: {n: 1000}
    estimator: mixture
    metric: recovery
    at_least: 0.95
  - name: with two responses, the blocks leave the oracle few wrong rows
    where: {n: 200, tell: blocks}
    estimator: oracle-b
    metric: wrong_rows
    at_most: 0.03
  - name: untold, it has many
    where: {n: 200, tell: nothing}
    estimator: oracle-b
    metric: wrong_rows
    at_least: 0.3
  - name: fifty trusted rows are enough when all the others have moved
    where: {trusted: 50}
    estimator: mixture
    metric: recovery
    at_least: 0.9
