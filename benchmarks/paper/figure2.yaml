# Figure 2 of Zhang and Li, ICML 2020.
#
#   compare run benchmarks/paper/figure2.yaml --out results/figure2
trials: 1000
estimators: [onestep]
data:
  - {n: 500, p: &p [0.1n, 0.2n], h: &h [0.1n, 0.25n], m: 15, snr: [2, 2.5, 3, 3.5, 4, 5, 6.5, 8, 10, 15, 25, 50, 100]}
  - {n: 500, p: *p, h: *h, m: 20, snr: [1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, 6.5, 10, 20, 100]}
  - {n: 500, p: *p, h: *h, m: 30, snr: [0.65, 0.8, 1, 1.15, 1.3, 1.5, 1.75, 2, 2.5, 3, 4, 6, 15]}
  - {n: 500, p: *p, h: *h, m: 50, snr: [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.15, 1.3, 1.5, 2, 3]}
figures:
  - {file: ../../docs/figures/figure2-snr.svg, against: snr, lines: m, log: x}
  - {file: ../../docs/figures/figure2-logdet.svg, against: logdet, lines: m}
