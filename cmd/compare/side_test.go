package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const blocked = "--n 12 --p 2 --m 2 --h 6 --snr inf --block 5 --trials 2 --workers 1 --format csv "

// toldColumn has what each estimator got in each cell, in order.
func toldColumn(t *testing.T, result testkit.Result) (told []string) {
	t.Helper()
	for _, row := range result.Rows(t) {
		if row["metric"] == "recovery" {
			told = append(told, row["told"])
		}
	}
	return told
}

// Each script reports the sum of the blocks counted from 0, and the number of trusted rows, or −1 if untold.
func TestLongScriptsGetSideInformationOnlyIfTheyAskAndItIsTold(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	for name, text := range map[string]string{
		"asks.py": `
INFO = {"uses": ["trusted"]}
def fit(X, Y, blocks, trusted=None):
    assert trusted is None or trusted.dtype == bool
    extras = {"sum": -1 if blocks is None else blocks.sum(), "count": -1 if trusted is None else trusted.sum()}
    return {"permutation": range(len(X)), "extras": extras}`,
		"asks.R": `
INFO <- list(uses = "trusted")
fit <- function(X, Y, blocks, trusted = NULL) {
  stopifnot(is.null(trusted) || is.logical(trusted))
  extras <- list(sum = if (is.null(blocks)) -1 else sum(blocks - 1), count = if (is.null(trusted)) -1 else sum(trusted))
  list(permutation = seq_len(nrow(X)), extras = extras)
}`,
		"asks.m": `function r = asks(X, Y, blocks, trusted)
  % uses: trusted
  % param trusted = []
  assert(isempty(trusted) || islogical(trusted));
  r.permutation = 1:rows(X);
  r.extras = struct('sum', sum(blocks - 1) - isempty(blocks), 'count', sum(trusted) - isempty(trusted));
end`,
	} {
		t.Run(name, func(t *testing.T) {
			result := newProject(t, name, text).compare(blocked + "--tell nothing,blocks --trusted 0,3 --estimators ./" + name)
			require.Equal(t, []string{"", "trusted", "blocks", "blocks trusted"}, toldColumn(t, result))
			require.Equal(t, []string{"-1", "-1", "9", "9"}, estimates(t, result, "./"+name, "sum"))
			require.Equal(t, []string{"-1", "3", "-1", "3"}, estimates(t, result, "./"+name, "count"))
		})
	}
}

func TestLongAnOlderScriptKeepsItsParameterAndANeedyOneIsToldWhyItFailed(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	p := newProject(t,
		"older.py", "def fit(X, Y, blocks=None):\n    assert blocks is None\n    return {'permutation': range(len(X))}",
		"needy.py", "def fit(X, Y, blocks):\n    return {'permutation': blocks.argsort()}")
	result := p.compare(blocked + "--tell blocks --estimators ./older.py,./needy.py,naive,oracle-b")
	require.Equal(t, []string{"", "blocks", "", "b blocks"}, toldColumn(t, result))
	require.Contains(t, unwrapped(p.compare(blocked+"--estimators ./needy.py").Stderr), "it was not told blocks, and got None")
}

func TestWhatWasToldIsStoredAndReplayed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	require.Equal(t, []string{""}, toldColumn(t, p.compare(blocked+"--estimators onestep --out r")))
	plain := readFile(t, recordFiles(p.path("r"))[0])
	require.Contains(t, plain, `"told":[]`)
	require.NotContains(t, plain, `"format":2`)

	both := p.compare(blocked + "--estimators onestep --out r --tell nothing,blocks")
	require.Contains(t, both.Stderr, "r: 2 new records")
	require.Equal(t, []string{"", "blocks"}, toldColumn(t, p.compare("report r --format csv")))
	require.Equal(t, []string{"blocks"}, toldColumn(t, p.compare("report r --format csv --tell blocks")))
	replay := p.compare("replay r --estimator onestep --tell blocks --trial 1 --export e")
	require.Contains(t, replay.Stdout, "the replay agrees")
	require.Equal(t, strings.Fields("0 0 0 0 0 1 1 1 1 1 2 2"), testkit.Words(p.path("e/blocks.csv")))
}

func TestSideInformationThatCannotBeIsRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f.csv", "g,x,y\na,1,2\nb,2,5\na,3,5\nc,4,9\nb,5,9\nd,6,14\n")
	const file = "--data f.csv --x x --y y "
	for line, message := range map[string]string{
		"--tell blocks":                       "there are no blocks to tell of",
		"--tell everything --block 5":         "use one of nothing, blocks",
		"--h n --trusted 1":                   "only 0 are sure to be in place",
		"--block-by g":                        "this applies to a data file",
		file + "--block-by g --h 5":           "only 4 have another to change places with",
		file + "--block-by g --h 3":           "use an even h",
		file + "--block-by g --h 2 --block 2": "blocks of their own",
		file + "--block-by y --h 2":           "in both --block-by and --y",
	} {
		requireRefusal(t, p.compare(line), message)
	}
}

func TestAFilesColumnsMakeBlocks(t *testing.T) {
	t.Parallel()
	text := "site,month,x,y\n"
	for i := range 60 {
		text += fmt.Sprintf("%s,%d,%d,%d\n", []string{"East", "west", "east "}[i%3], i%2, i, 2*i)
	}
	p := newProject(t, "f.csv", text+"north,0,60,120\n,1,61,122\n",
		"s.yaml", "trials: 3\nestimators: [oracle-b]\ndata: {file: f.csv, x: x, y: y, block_by: [site, month], h: 60, tell: blocks}")
	result := p.compare("run s.yaml --out r --format csv")
	require.Contains(t, result.Stderr, "dropped 1 of 62 rows for a missing value (1 in site)")
	require.Contains(t, result.Stderr, "blocks by site,month: 5, of up to 20 rows")
	require.Equal(t, "site,month", result.Rows(t)[0]["block_by"])
	require.Equal(t, []string{"1"}, estimates(t, result, "oracle-b", "recovery"))

	require.Contains(t, p.compare("replay r --estimator oracle-b --trial 2 --export e").Stdout, "the replay agrees")
	blocks := testkit.Words(p.path("e/blocks.csv"))
	for i, j := range testkit.Words(p.path("e/permutation.csv")) {
		require.Equal(t, blocks[i], blocks[int(testkit.Number(t, j))])
	}
	p.write("f.csv", strings.Replace(text, "west", "east", 1)+"north,0,60,120\n,1,61,122\n")
	require.Contains(t, p.compare("run s.yaml --out r").Stderr, "r: 3 new records", "an edited block is other data")
}

func TestLongAGeneratorGivesSideInformation(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	const side = "d.update(blocks=[9, 5, 9] * 4, trusted=np.arange(n) < 2, scores=X[:, 0])\n"
	p := newProject(t,
		"g.py", pythonGenerator("n, p, m", side)+`
def fit(X, Y, blocks, trusted, scores, permutation):
    assert list(blocks[:3]) == [0, 1, 0] and (blocks[permutation] == blocks).all()
    assert list(permutation[trusted]) == [0, 1] and (scores == X[:, :1]).all()
    return {"coefficients": np.zeros((2, 2))}
def score(data, estimate):
    return {"blocks": len(set(data.blocks))}
`,
		"crosses.py", pythonGenerator("n, p, m", side+"d['permutation'] = [0, 1, 4, 3, 2, *range(5, n)]"),
		"rows.py", pythonGenerator("n, p, m", "d['trusted'] = [0, 1, 2] * 4"))
	result := p.compare(generated + "--format csv --generator ./g.py --tell blocks --estimators ./g.py")
	require.Equal(t, []string{"b blocks trusted", "permutation blocks trusted scores"}, toldColumn(t, result))
	require.Zero(t, result.Status, result.Stderr)
	untold := p.compare(generated + "--format csv --generator ./g.py --metrics ./g.py")
	require.Equal(t, []string{"b trusted"}, toldColumn(t, untold))
	require.Equal(t, []string{"2"}, estimates(t, untold, "oracle-b", "blocks"))

	for line, message := range map[string]string{
		"--generator ./g.py --trusted 2": "the generator says which rows are trusted",
		"--generator ./g.py --h 12":      "only 10 have another to change places with",
		"--generator ./crosses.py":       "which is in another block",
		"--generator ./rows.py":          "must be true or false, one for each row",
	} {
		require.Contains(t, p.compare(generated+line).Stderr, message)
	}
}

func TestPluginTestChecksThatSideInformationIsRespected(t *testing.T) {
	t.Parallel()
	p := newProject(t, "careless.py", `
import numpy as np
def fit(X, Y, blocks, trusted):
    permutation = np.empty(len(X), int)
    permutation[np.argsort(Y[:, 0])] = np.argsort(X @ (X.T @ Y[:, 0]))
    return {"permutation": permutation}`)
	careless := p.compare("plugin test ./careless.py")
	require.Equal(t, 1, careless.Status)
	require.Regexp(t, `keeps rows within their blocks +FAILED\nleaves trusted rows in place +FAILED`, careless.Stdout)
	sound := p.compare("plugin test blocksum")
	require.Zero(t, sound.Status, sound.Stdout)
	require.Regexp(t, `keeps rows within their blocks +ok\nleaves trusted rows in place +ok`, sound.Stdout)
}

func TestANameThatIsBothBuiltInAndInstalledIsRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t, "shelf/blocksum.py", "def fit(X, Y, B):\n    return {'coefficients': B}")
	p.env = append(p.env, "COMPARE_PLUGIN_PATH="+p.path("shelf"))
	requireRefusal(t, p.compare(blocked+"--estimators blocksum"), "that is a built-in, and also "+p.path("shelf/blocksum.py"))
	require.Equal(t, []string{"b"}, toldColumn(t, p.compare(blocked+"--estimators blocksum.py")))
	require.Contains(t, p.compare(blocked+"--estimators all").Stderr, "blocksum: not applicable")
}
