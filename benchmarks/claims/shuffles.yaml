# Full shuffles that auto solves quickly. docs/full-shuffles.md has the rates.
#
#   compare check benchmarks/claims/shuffles.yaml
trials: 400
estimators: [auto]
metrics: [b_found, "b_found:within=0.05"]
data:
  - {n: 500, p: 30, m: 20, h: n, snr: 5}
  - {n: 500, p: 40, m: 20, h: n, snr: 100, b: gaussian}
  - {n: 200, p: 10, m: 20, h: n, snr: 10, b: gaussian}
  - {n: 500, p: 10, m: 5, h: n, snr: 1e4, b: gaussian}
  - {n: 100, p: 8, m: 1, h: n, snr: 1e4, b: gaussian}
claims:
  - name: every link comes back at SNR 5
    where: {p: 30}
    estimator: auto
    metric: recovery
    at_least: 0.89
  - name: and with twice as many predictors as responses
    where: {p: 40}
    estimator: auto
    metric: recovery
    at_least: 0.89
  - name: and from 200 rows
    where: {n: 200}
    estimator: auto
    metric: recovery
    at_least: 0.87
  - name: five responses give B
    where: {m: 5}
    estimator: auto
    metric: b_found
    at_least: 0.82
  - name: one response gives eight coefficients
    where: {m: 1}
    estimator: auto
    metric: "b_found:within=0.05"
    at_least: 0.87
