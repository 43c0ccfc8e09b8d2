# The cells of docs/full-shuffles.md in which a fit takes seconds: one that is solved, and hopeless ones.
# At an SNR of 1e-100, Y is unrelated to X.
#
#   compare run benchmarks/shuffles/slow.yaml --out results/slow
trials: 50
estimators: [auto, oracle-pi]
metrics: ["b_found:within=0.05"]
data:
  - {n: 500, p: 12, m: 1, h: n, snr: 1e6, b: gaussian}
  - {n: 500, p: 8, m: [1, 4], h: n, snr: 1e-100, b: gaussian}
  - {n: 500, p: 100, m: 5, h: n, snr: 1e4, b: gaussian}
  - {n: [100, 500], p: 5, m: 1, h: n, snr: 10, b: gaussian}
