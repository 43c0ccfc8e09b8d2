seed: 7
trials: 3
alpha: 0.2
versus: onestep
workers: 1
threads: 1
timeout: 1m
data:
  - {n: 40, p: 0.1n, m: 4, h: 0.25n, snr: [{from: 10, to: 1000, points: 2, scale: log}, .inf]}
  - {n: 30, p: 3, m: 3, h: 6, snr: 50, design_df: 4, noise_df: 6, stable_rank: 2, block: 10}
  - {n: 30, h: 4, snr: 1e6, rho: 0.3, b: [[1], [2]]}
  - {n: 30, p: 2, m: 5, h: 4, snr: 20, b: gaussian, design: rademacher}
  - {file: data.csv, x: [dose, age, site], y: 5-6, text: site, missing: "?", decimal: comma,
     delimiter: semicolon, header: 2, h: 4, block: 20}
estimators:
  - onestep
  - oracle-b
  - {name: twostage, label: robust, params: {c: [1, 2], sigma: known}}
figures:
  - {file: curve.svg, plot: curve, metric: b_error, against: snr, lines: [n, p], log: [x, y], title: A title}
