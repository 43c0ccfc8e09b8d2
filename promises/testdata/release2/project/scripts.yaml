trials: 3
workers: 1
data:
  - {generator: {name: ./model.py, params: {reach: [1, 3]}}, n: 24, sigma: 0.1, h: 6, tell: blocks}
  - {generator: ./model.R, n: 24}
estimators: [./model.py, "./model.R:shrink=0.5", "./sorter.m:rounds=3"]
metrics: [./model.py, "./model.R:within=0.5", coverage, brier]
