seed: 7
trials: 3
data:
  - {n: 40, p: 4, m: 4, h: 10, snr: 10}
  - {file: data.csv, x: [dose, age, site], y: 5-6, text: site, missing: "?", h: 4, block: 20}
estimators: [onestep]
claims: [{estimator: onestep, metric: recovery, no_worse_than: baseline, margin: 0.1}]
