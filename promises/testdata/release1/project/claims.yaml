trials: 60
alpha: 0.1
data: {n: 40, p: 3, m: 4, h: 8, snr: [5, 1000]}
estimators: [altmin, naive]
claims:
  - {name: bound, where: {snr: 1000}, estimator: altmin, metric: recovery, at_least: 0.5}
  - {estimator: altmin, metric: recovery, rises_with: snr}
  - {estimator: altmin, metric: wrong_rows, falls_with: snr}
  - {estimator: altmin, versus: naive, metric: b_error, where: {snr: 1000}, at_least: -1, at_most: 0}
  - {estimator: naive, metric: recovery, no_worse_than: altmin, margin: 0.1}
