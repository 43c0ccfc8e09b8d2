trials: 4
python: python3
rscript: Rscript
data: {n: 20, p: 2, m: [1, 3], h: 4, snr: 1000}
estimators:
  - ./mine.py
  - {name: ./mine.py, label: tuned, params: {told: true, rounds: 3, ridge: 1, mode: b}}
  - ./mine.R:shrink=0.5
