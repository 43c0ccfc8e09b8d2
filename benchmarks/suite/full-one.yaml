suite:
  version: 2
  about: n 100, one response, σ 0.01, Gaussian B, a uniform shuffle of all the rows, with p from 3 to 10.
  follows: Tsakiris and Peng, Homomorphic sensing, ICML 2019.
  differs: >-
    The score is the share of trials with an error of at most 0.1 in B, not the error itself. Their branch and
    bound is not among the estimators; ccvmin, their later method, is.
  score: b_found
  quick: {trials: 15, p: [3, 6, 10]}
trials: 50
data: {n: 100, m: 1, sigma: 0.01, b: gaussian, h: n, shuffle: uniform, p: [3, 4, 5, 6, 7, 8, 9, 10]}
metrics: [b_found]
estimators: [auto, mixture, onestep, altmin, twostage, admm, levsort, stochastic-em, robust-lasso, ccvmin,
  oracle-pi]
figures:
  - {file: full-one.svg, against: p, metric: b_found}
