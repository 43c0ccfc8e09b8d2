package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestLongANewTaskGoesOnlyToEstimatorsThatDeclareIt(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	const answer = "def fit(X, Y, permutation): return {'permutation': permutation, 'coefficients': X[:2].T}\n"
	p := newProject(t, "silent.py", answer, "able.py", "INFO = {'uses': ['unmatched', 'wide']}\n"+answer,
		"long.py", "INFO = {'uses': 'unmatched'}\ndef fit(X, Y): return {'permutation': range(len(X))}",
		"typo.py", "INFO = {'uses': 'unmached'}\n"+answer)
	const common = "--n 30 --m 2 --h 6 --sigma 0 --trials 3 --format csv --estimators onestep,oracle-b,./silent.py,./able.py "
	for _, task := range []string{"--p 2 --unmatched 0.2n", "--p 40 --sparsity 3"} {
		result := p.compare(common + task)
		require.Equal(t, map[string]string{"onestep": "", "oracle-b": "1", "./silent.py": "", "./able.py": ""}, recoveries(t, result))
		require.Regexp(t, `(?s)onestep: not applicable.*silent.py: not applicable`, result.Stderr)
		require.NotContains(t, result.Stderr, "./able.py")
	}
	require.Contains(t, p.compare(still+"--unmatched 2 --estimators ./long.py").Stderr, "12 entries for 10 rows")
	requireRefusal(t, p.compare("list ./typo.py"), `did you mean "unmatched"?`)
}

func TestSigmaTakesThePlaceOfSNREverywhere(t *testing.T) {
	t.Parallel()
	p := newProject(t, "s.yaml", `
trials: 50
data: {n: 30, p: 2, m: 2, h: n, shuffle: uniform, mean: 1, snr: 5}
estimators: [oracle-b, twostage, admm:rho=0.1, admm:rho=1]
claims: [{estimator: oracle-b, metric: recovery, falls_with: sigma}]`)
	require.Zero(t, p.compare("check s.yaml --sigma 0.001,1 --out r").Status)
	rows := p.compare("run s.yaml --sigma 0.001,1 --trials 2 --out r --format csv").Rows(t)
	require.Equal(t, []string{"", "0.001", "uniform", "1"}, []string{rows[0]["snr"], rows[0]["sigma"], rows[0]["shuffle"], rows[0]["mean"]})
	require.Contains(t, p.compare("replay r --estimator oracle-b --sigma 1 --trial 1").Stdout, "the replay agrees")

	drawn := func(flags string) map[string]string {
		result := p.compare("report r --figure f.svg " + flags)
		require.Zero(t, result.Status, result.Stderr)
		return testkit.ParseCSV(t, readFile(t, p.path("f.csv")))[0]
	}
	require.Empty(t, drawn("--against data.sigma")["panel"])
	require.Empty(t, drawn("--against sigma --estimators oracle-b")["panel"])
	require.Empty(t, drawn("--against sigma")["panel"], "the cells differ in it, so the bare name is the data's")
	require.Equal(t, "0.1", drawn("--against rho --estimators admm")["rho"], "they do not, so it is admm's")
	point := drawn("--against admm.rho --estimators admm")
	require.Equal(t, []string{"admm", "0.1"}, []string{point["line"], point["admm.rho"]})

	for flags, message := range map[string]string{
		"--sigma 1 --snr 2": "give one of the two", "--sigma -1": "a standard deviation", "--unmatched n": "leaves none",
		"--b sparse --p 3": "B has only p = 3 rows", "--sparsity 2 --b gaussian": "only when b is sparse",
		"--raw": "applies to a data file", "threshold --vary snr --sigma 1": "leave it out",
	} {
		requireRefusal(t, p.compare(flags), message)
	}
}

func TestRawDataAreAnotherProblemThanScaledOnes(t *testing.T) {
	t.Parallel()
	// Without an intercept the fit of y on x is Σxy/Σx² = 50/30.
	p := newProject(t, "d.csv", "x,y\n1,3\n2,4\n3,5\n4,6\n")
	const line = "--data d.csv --x x --y y --h 2 --trials 1 --estimators naive --out r"
	require.Contains(t, p.compare(line).Stderr, "1 new record")
	require.Contains(t, p.compare(line+" --raw").Stderr, "1 new record")
	require.Zero(t, p.compare("replay --data d.csv --x x --y y --h 2 --raw --trial 0 --export e").Status)
	require.Equal(t, []string{"1", "2", "3", "4"}, testkit.Words(p.path("e/X.csv")))
	require.InDelta(t, 50.0/30, testkit.Number(t, testkit.Words(p.path("e/B.csv"))[0]), 1e-12)
	stored := p.compare(line + " --raw --format csv").Rows(t)[0]["file"]
	require.Contains(t, p.compare("replay r --estimator naive --trial 0 --data "+stored).Stdout, "the replay agrees")
}

func TestLongEachLanguageHasItsOwnWordForNoPartner(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	p := newProject(t,
		"a.py", "INFO = {'uses': 'foreign'}\ndef fit(X, Y, B):\n"+
			"    gaps = abs(Y[:, :1] - (X @ B)[:, 0])\n    return {'permutation': (gaps.argmin(1) + 1) * (gaps.min(1) < 1e-9) - 1}",
		"a.R", "INFO <- list(uses = 'foreign')\nfit <- function(X, Y, B) list(permutation = match(round(Y[, 1], 7), round((X %*% B)[, 1], 7)))",
		"told.R", "INFO <- list(uses = 'foreign')\nfit <- function(X, Y, permutation) list(not_applicable = paste(sum(is.na(permutation)), 'are NA'))",
		"silent.py", "def fit(X, Y): return {'permutation': [-1, *range(1, len(X))]}")
	const common = "--n 30 --p 2 --m 2 --h 6 --sigma 0 --trials 2 --format csv --estimators "
	result := p.compare(common + "onestep,./a.py,./a.R,./told.R --foreign 0.1n")
	require.Equal(t, map[string]string{"onestep": "", "./a.py": "1", "./a.R": "1", "./told.R": ""}, recoveries(t, result))
	require.Contains(t, result.Stderr, "3 are NA")
	require.Contains(t, p.compare(common+"./silent.py").Stderr, "points to row -1")
	requireRefusal(t, p.compare(common+"auto --foreign 20 --unmatched 10"), "none of the 20 rows of Y")
}
