seed: 7
trials: 3
workers: 1
data:
  - {n: 40, p: 3, m: 4, h: 10, sigma: 0.1, shuffle: uniform, mean: 0.5}
  - {n: 40, p: 4, m: 4, h: 10, snr: 50, b: sparse, sparsity: 2, block: 10, tell: blocks, trusted: 0.1n}
  - {n: 40, p: 3, m: 4, h: 8, snr: 100, unmatched: 4}
  - {file: linked.csv, x: [dose, age], y: [pressure, pulse], block_by: ward, raw: true, h: 8}
estimators: [altmin, oracle-b]
metrics: ["b_found:within=0.05"]
