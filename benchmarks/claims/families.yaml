# The intervals hold B in each family that a study can draw. A fifth of the links are wrong.
#
#   compare check benchmarks/claims/families.yaml
trials: 3200
estimators: [naive, oracle-pi, lahiri-larsen, mixture]
metrics: [coverage]
data:
  - {family: binomial, n: 1000, h: 0.2n, b: [[0.7], [-0.4]]}
  - {family: [poisson, gamma], n: 1000, h: 0.2n, b: [[0.7], [-0.4]], sigma: 0.6}
  - {family: gamma, n: 1000, h: 0.2n, b: [[0.7], [-0.4]], sigma: 0.3}
claims:
  - name: told the number of wrong links, the correction by moments covers
    where: {family: [binomial, poisson]} # On some gamma files it has no finite solution.
    estimator: lahiri-larsen
    metric: coverage
    at_least: 0.92
  - name: told nothing, mixture covers where the file settles the share
    where: {sigma: 0.3}
    estimator: mixture
    metric: coverage
    at_least: 0.92
  - name: the fit on the right links covers, also for overdispersed counts
    estimator: oracle-pi
    metric: coverage
    at_least: 0.92
  - name: the uncorrected fit does not
    estimator: naive
    metric: coverage
    at_most: 0.7
