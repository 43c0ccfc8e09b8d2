# Figure 1 of Zhang and Li, ICML 2020. The paper does not state h.
#
#   compare run benchmarks/paper/figure1.yaml --out results/figure1
trials: 1000
data: {n: 1000, b: [[1000], [1000]], h: [100, 250, 500, 750, 900, 1000], snr: inf}
estimators:
  - {name: altmin, params: {iterations: [0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 60, 80, 100]}}
figures:
  - {file: ../../docs/figures/figure1.svg, metric: perm_distance, against: iterations, lines: h}
