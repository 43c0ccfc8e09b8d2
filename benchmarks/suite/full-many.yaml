suite:
  version: 2
  about: n 500, m 20, SNR 100, Gaussian B, a uniform shuffle of all the rows, with p from 10 to 80.
  follows: No paper; it is ours.
  differs: It was made by the authors of auto, for the kind of problem on which that was developed.
  score: recovery
  quick: {trials: 15, p: [10, 40, 80]}
trials: 25
data: {n: 500, m: 20, snr: 100, b: gaussian, h: n, shuffle: uniform, p: [10, 20, 30, 40, 60, 80]}
estimators: [auto, mixture, onestep, altmin, twostage, admm, levsort, stochastic-em, robust-lasso, oracle-b]
figures:
  - {file: full-many.svg, against: p}
