seed: 3
trials: 3
data: {n: 100, p: 2, m: 2, h: 20, snr: 100, block: 25, tell: blocks}
estimators: [mixture, auto]
metrics: [coverage, brier]
