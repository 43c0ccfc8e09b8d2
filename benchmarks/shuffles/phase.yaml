# The phase diagram of docs/full-shuffles.md.
#
#   compare run benchmarks/shuffles/phase.yaml --out results/phase
trials: 8
estimators: [auto]
data: {n: 500, p: [5, 10, 20, 40, 80], m: [1, 2, 5, 10, 20, 40], h: n, snr: 1e4, b: gaussian}
figures:
  - {file: ../../docs/figures/full-shuffles.svg, plot: phase, against: [p, m], metric: b_found, title: Full shuffles solved by auto}
