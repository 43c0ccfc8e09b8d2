# Zhang and Li, "Optimal Estimator for Unlabeled Linear Regression", ICML 2020.
#
#   compare check benchmarks/claims/paper.yaml
trials: 800
estimators: [onestep, altmin, oracle-b]
data:
  - {n: 500, p: 1, m: 1, h: 125, snr: 1e14}
  - {n: 1000, p: 2, m: 1, h: 250, snr: inf}
  - {n: 500, p: [50, 100], m: [10, 15, 20, 30], h: [50, 125], snr: [1, 2, 3, 5, 10, inf]}
claims:
  - name: "Section 3.1, Theorem 1: one step recovers at m = p = 1 once SNR is a power of n"
    where: {p: 1}
    estimator: onestep
    metric: recovery
    at_least: 0.95
  - name: "Section 3.2: one step fails at m = 1, p = 2, even without noise"
    where: {p: 2}
    estimator: onestep
    metric: recovery
    at_most: 0.1
  - name: "Section 3.2: alternating minimisation repairs it"
    where: {p: 2}
    estimator: altmin
    versus: onestep
    metric: recovery
    at_least: 0.5
  - name: "Section 4, Theorem 2: one step recovers at a high stable rank and a modest SNR"
    where: {p: 50, m: 30, h: 125, snr: 5}
    estimator: onestep
    metric: recovery
    at_least: 0.9
  - name: "Section 4, Remark 4: it still recovers when p is a fifth of n"
    where: {p: 100, m: 30, h: 125, snr: 10}
    estimator: onestep
    metric: recovery
    at_least: 0.9
  - name: "Section 5.2: recovery rises with SNR"
    where: {p: 50, m: 20, h: 125, snr: [2, 3]}
    estimator: onestep
    metric: recovery
    rises_with: snr
  # The text of section 5.2 says the opposite, against the paper's own theorem.
  - name: "Section 4, Theorem 2: recovery rises with m"
    where: {p: 50, m: [15, 20], h: 50, snr: 3}
    estimator: onestep
    metric: recovery
    rises_with: m
  - name: "Section 5.2: recovery falls as more rows move"
    where: {p: 50, m: 20, h: [50, 125], snr: 2}
    estimator: onestep
    metric: recovery
    falls_with: h
  - name: "Section 5.2: recovery falls as p grows"
    where: {p: [50, 100], m: 20, h: 125, snr: 3}
    estimator: onestep
    metric: recovery
    falls_with: p
  - name: "Section 5.2: with a small m, recovery is never certain"
    where: {p: 50, m: 10, h: 125, snr: inf}
    estimator: onestep
    metric: recovery
    at_most: 0.9
  - name: "Section 2.2: at low SNR, even knowing B does not help"
    where: {p: 50, m: 20, h: 125, snr: 1}
    estimator: oracle-b
    metric: recovery
    at_most: 0.1
