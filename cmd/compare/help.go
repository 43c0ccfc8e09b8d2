package main

import "github.com/spf13/cobra"

// These are the commands' help. The flags' help stands with their options.
var (
	rootHelp = cobra.Command{
		Use:   "compare",
		Short: "Compare estimators for shuffled linear regression",
		Long: `Compare estimators for shuffled linear regression, Y = ΠXB + W with Π unknown.

Each estimator runs in a process of its own, and all get the same datasets.
Comma lists make a grid, with a block of results for each cell.`,
		Example: `  compare --estimators onestep,oracle
  compare --n 1000 --p 0.1n --m 15,30 --snr 2,5,inf --trials 400
  compare --estimators altmin:iterations=5,twostage:sigma=known --format csv
  compare --estimators onestep,./mine.py,./mine.R,./bin/mine
  compare --data linked.csv --x age,dose --y 5-9 --h 0.3n`,
	}
	runHelp = cobra.Command{
		Use:   "run STUDY.yaml",
		Short: "Run a study file; flags override it",
		Long: `Run a study file; flags override it. With --out, only what is missing is run.

  seed: 1
  trials: 400
  data: {n: 500, p: 0.1n, m: [15, 30], snr: {from: 1, to: 10, points: 8, scale: log}}
  estimators:
    - onestep
    - {name: twostage, params: {c: [1, 2]}}`,
		Example: "  compare run study.yaml --dry-run\n  compare run study.yaml --out results",
	}
	suiteHelp = cobra.Command{
		Use:   "suite [NAME...]",
		Short: "Rank your estimators against the built-in ones on the standard set-ups",
		Long: `Run the standard set-ups with your estimators beside the built-in ones, and rank them.
A NAME is a standard set-up, or a study file of your own. With --out, only what is missing is run.`,
		Example: `  compare suite --list
  compare suite --quick --estimators ./mine.py --out results
  compare suite heavy blocks --estimators ./mine.py --out results --html leaderboard.html
  compare suite partial --print > mine.yaml`,
	}
	reportHelp = cobra.Command{
		Use:   "report RESULTS...",
		Short: "Print and draw stored results; runs no estimator",
		Example: `  compare report results --versus onestep
  compare report laptop cluster --estimators onestep,oracle --snr 2,3 --format markdown
  compare report results --by snr --metric b_error --summary median --format latex
  compare report results --records > records.csv
  compare report results --figure recovery.pdf --against snr --lines m --log x
  compare report results --figure phase.png --plot phase --against snr,m
  compare report results --html report.html`,
	}
	replayHelp = cobra.Command{
		Use:   "replay [RESULTS...] --estimator LABEL --trial N",
		Short: "Run one trial again, showing the plugin's output",
		Long: `Run one trial again, showing the plugin's output. It stores nothing.

Give enough flags to single out one stored cell. Without RESULTS, the flags describe the cell.
Without --estimator, --export only writes the trial's data.`,
		Example: `  compare replay results --estimator ./mine.py --snr 2 --trial 17
  compare replay results --snr 2 --trial 17 --export trial17`,
	}
	checkHelp = cobra.Command{
		Use:   "check STUDY.yaml",
		Short: "Test a study file's claims",
		Long: `Test a study file's claims, drawing trials until each is decided or trials is reached.
The exit status is 0 if all hold, 1 if one fails, and otherwise 3.

  trials: 400
  data: {m: 30, snr: [2, 10]}
  estimators: [onestep, altmin]
  claims:
    - {estimator: onestep, metric: recovery, where: {snr: 10}, at_least: 0.9}
    - {estimator: onestep, metric: recovery, rises_with: snr}
    - {estimator: altmin, metric: recovery, no_worse_than: onestep, margin: 0.05}`,
		Example: "  compare check study.yaml\n  compare check study.yaml --baseline released --junit claims.xml",
	}
	thresholdHelp = cobra.Command{
		Use:   "threshold [STUDY.yaml] --vary PARAMETER",
		Short: "Find where a share such as recovery crosses a target",
		Long: `Find the hardest value of a parameter at which a share, such as recovery, reaches a target:
the least snr, n, m, stable-rank, design-df or noise-df, or the largest h, p, sigma, rho,
block, sparsity or unmatched. Any other number needs --between, which also replaces these ranges.
A study file gives the cells, estimators and settings; flags override it.`,
		Example: `  compare threshold --vary snr --m 15,30
  compare threshold --vary h --snr 10 --target 0.5 --estimators onestep,mixture
  compare threshold --vary p --metric b_found --snr 100
  compare threshold study.yaml --vary mean --between 0,10`,
	}
	table1Help = cobra.Command{
		Use:   "table1",
		Short: "Measure the paper's Table 1",
		Long: `Measure Table 1 of Zhang and Li (ICML 2020): for each estimator, the SNR that it needs,
its time, and the share of moved rows that it tolerates. It takes a few minutes.`,
		Example: `  compare table1 --out table1
  compare table1 --estimators onestep,./mine.py --trials 50 --format latex`,
	}
	fitHelp = cobra.Command{
		Use:   "fit FILE --x COLUMNS --y COLUMNS",
		Short: "Fit a regression to your own file, some of whose links may be wrong",
		Long: `Fit a regression to your own file (.csv, .xlsx, .parquet or .npy), some of whose links may be wrong.
It prints each estimator's coefficients, and the estimated share of wrong links.`,
		Example: `  compare fit joined.csv --x age,dose,clinic --y 5-9 --id patient --links links.csv
  compare fit X.npy --y-file Y.npy --raw --estimators onestep --format json`,
	}
	submitHelp = cobra.Command{
		Use:   "submit STUDY.yaml --out RESULTS --tasks N [flags] [-- SBATCH OPTIONS]",
		Short: "Run a study file, or the suite, as a Slurm job array",
		Long: `Run a study file as a Slurm job array. Submitting again runs only what is missing.
The nodes must see this compare, the study, its plugins and RESULTS at the same paths.`,
		Example: `  compare submit study.yaml --out results --tasks 16 --cpus 4 --time 2:00:00
  compare submit study.yaml --out results --tasks 16 --print -- --account=lab
  compare submit suite --estimators ./mine.py --out results --tasks 16`,
	}
	listHelp = cobra.Command{
		Use:     "list [ESTIMATOR...]",
		Short:   "Describe estimators, what they are told and their parameters",
		Example: "  compare list\n  compare list twostage:sigma=known ./mine.py",
	}
	pluginHelp    = cobra.Command{Use: "plugin", Short: "Start a plugin of your own, or check one"}
	pluginNewHelp = cobra.Command{
		Use:     "new --lang go|python|r|octave DIR",
		Short:   "Write a working estimator, generator or metric, with a study file",
		Example: "  compare plugin new --lang python mine",
	}
	pluginTestHelp = cobra.Command{
		Use:     "test PATH",
		Short:   "Check a plugin against the contract; accuracy is not judged",
		Example: "  compare plugin test ./mine.py\n  compare plugin test ./bin/mine:rounds=5",
	}
)
