# The bounds lie far below the rates in docs/estimators.md, so that few trials decide them.
#
#   compare check benchmarks/claims/mixture.yaml
trials: 800
estimators: [mixture, onestep, altmin, twostage, oracle-b, oracle-map]
data:
  - {n: 500, p: 50, m: 20, h: [0, 125], snr: [1.5, 2]}
  - {n: 500, p: 50, m: 15, h: 50, snr: 2}
  - {n: 500, p: 100, m: 10, h: 125, snr: 10}
  - {n: 500, p: 50, m: 20, h: [400, 500], snr: 5}
  - {n: 1000, p: 20, m: 1, h: 600, snr: inf}
claims:
  - name: mixture recovers at SNR 2, and leaves a clean file alone
    where: {m: 20, snr: 2}
    estimator: mixture
    metric: recovery
    at_least: 0.8
  - name: it beats the oracle that knows B
    where: {m: 20, h: 125, snr: 2}
    estimator: mixture
    versus: oracle-b
    metric: recovery
    at_least: 0
  - name: it recovers at m = 15, where that oracle does not
    where: {m: 15}
    estimator: mixture
    versus: oracle-b
    metric: recovery
    at_least: 0.4
  - name: it recovers at m = 10 with p a fifth of n
    where: {m: 10}
    estimator: mixture
    metric: recovery
    at_least: 0.8
  - name: it recovers with most rows moved, even at m = 1
    where: {h: [400, 600]}
    estimator: mixture
    metric: recovery
    at_least: 0.8
  - name: at m = 1 it beats altmin
    where: {m: 1}
    estimator: mixture
    versus: altmin
    metric: recovery
    at_least: 0.5
  - name: at m = 1 it beats twostage
    where: {m: 1}
    estimator: mixture
    versus: twostage
    metric: recovery
    at_least: 0.5
  - name: it beats one step at low SNR
    where: {h: 125, snr: [1.5, 2]}
    estimator: mixture
    versus: onestep
    metric: recovery
    at_least: 0.3
  - name: the bonus for staying helps the oracle too
    where: {h: 125, snr: 1.5}
    estimator: oracle-map
    versus: oracle-b
    metric: recovery
    at_least: 0.3
  - name: mixture fails when every row has moved
    where: {h: 500}
    estimator: mixture
    metric: recovery
    at_most: 0.2
