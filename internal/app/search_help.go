package app

// The help of the commands that search.
const (
	ThresholdHelp = `Find the hardest value of a parameter at which a share, such as recovery, reaches a target:
the least snr, n, m, stable-rank, design-df or noise-df, or the largest h, p, sigma, rho,
block, sparsity or unmatched. Any other number needs --between, which also replaces these ranges.
A study file gives the cells, estimators and settings; flags override it.`

	ThresholdExamples = `  compare threshold --vary snr --m 15,30
  compare threshold --vary h --snr 10 --target 0.5 --estimators onestep,mixture
  compare threshold --vary p --metric b_found --snr 100
  compare threshold study.yaml --vary mean --between 0,10`

	Table1Help = `Measure Table 1 of Zhang and Li (ICML 2020): for each estimator, the SNR that it needs,
its time, and the share of moved rows that it tolerates. It takes a few minutes.`

	Table1Examples = `  compare table1 --out table1
  compare table1 --estimators onestep,./mine.py --trials 50 --format latex`
)
