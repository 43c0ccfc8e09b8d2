package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const fewLinks = "--n 6 --p 2 --m 2 --trials 3 --workers 1 --format csv --generator ./g.py" + unchecked

// linkedBy is a generator whose Y follows these links. A row without a partner copies the last of X.
func linkedBy(links, tasks string, more ...string) string {
	lines := "links = np.array(" + links + ")\nd['permutation'], d['tasks'] = links, " + tasks +
		"\nd['Y'] = np.take_along_axis(d['Y'], links.reshape(len(links), -1), axis=0)"
	return pythonGenerator("n, p, m", strings.Join(append([]string{lines}, more...), "\n"))
}

func answering(links, uses string) string {
	return "INFO = {'uses': " + uses + "}\ndef fit(X, Y): return {'permutation': " + links + "}"
}

// twoColumns swaps two rows in the first column, and moves three in the second.
const twoColumns = "[[1, 0], [0, 1], [2, 3], [3, 4], [4, 2], [5, 5]]"

func TestLongTheExamplesOfLinksAreSolved(t *testing.T) {
	testkit.Long(t)
	for _, script := range []string{"shorter.py", "longer.R", "repeated.py", "columnwise.py", "orthogonal.py"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			testkit.NeedInterpreter(t, script)
			path := filepath.Join(testkit.Root(t), "examples", "links", script)
			result := compare(t, "check", strings.TrimSuffix(path, filepath.Ext(path))+".yaml")
			require.Zero(t, result.Status, result.Stdout+result.Stderr)
			result = compare(t, "plugin test", path)
			require.Zero(t, result.Status, result.Stdout+result.Stderr)
		})
	}
}

func TestLinksAreScoredOnlyForEstimatorsThatDeclareThem(t *testing.T) {
	for name, c := range map[string]struct {
		truth, tasks, answer string
		wrongRows, distance  float64
	}{
		"shorter":    {"[5, 0, 2, 3]", "['unmatched']", "[5, 0, 2, 1]", 1.0 / 4, 2},
		"longer":     {"[0, 1, 2, 3, 4, 5, 0, 0]", "['surplus', 'repeated']", "[0, 1, 2, 3, 4, 5, 0, 3]", 1.0 / 8, 3},
		"not shown":  {"[0, 1, 2, 3, 4, 5]", "['foreign']", "[0, 1, 2, 3, 4, -1]", 1.0 / 6, 6},
		"columns":    {twoColumns, "['columnwise']", "[[0, 0], [1, 1], [2, 3], [3, 4], [4, 2], [5, 5]]", 2.0 / 12, 1},
		"one answer": {twoColumns, "['columnwise']", "[0, 1, 2, 3, 4, 5]", 5.0 / 12, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "g.py", linkedBy(c.truth, c.tasks),
				"e.py", answering(c.answer, c.tasks), "plain.py", answering(c.answer, "[]"))
			result := p.compare(fewLinks + "--estimators ./e.py,./plain.py,oracle-pi")
			value := func(label, name string) float64 { return testkit.Number(t, estimates(t, result, label, name)[0]) }
			require.InDelta(t, c.wrongRows, value("./e.py", "wrong_rows"), 1e-5)
			require.InDelta(t, c.distance, value("./e.py", "perm_distance"), 1e-5)
			require.Zero(t, value("./e.py", "recovery"))
			require.InDelta(t, 0, value("oracle-pi", "b_error"), 1e-9)
			require.Equal(t, []string{""}, estimates(t, result, "./plain.py", "recovery"))
			require.Contains(t, result.Stderr, "does not declare")
		})
	}
}

func TestTheOracleDeclinesWhereNoRowHasAPartner(t *testing.T) {
	t.Parallel()
	result := newProject(t, "g.py", linkedBy("[-1] * n", "'foreign'")).compare(fewLinks + "--estimators oracle-pi")
	require.Contains(t, result.Stderr, "not applicable: no row of Y has a partner")
}

func TestAnAnswerMayDepartFromAPermutationOnlyAsDeclared(t *testing.T) {
	t.Parallel()
	p := newProject(t, "g.py", linkedBy("[5, 0, 2]", "['unmatched']"),
		"twice.py", answering("[0, 0, 2]", "['unmatched', 'foreign']"),
		"matrix.py", answering("[[0, 0], [1, 1], [2, 2]]", "['unmatched']"),
		"column.py", answering("[[0, 1], [1, 1], [2, 2]]", "['unmatched', 'columnwise']"))
	notes := unwrapped(p.compare(fewLinks + "--estimators ./twice.py,./matrix.py,./column.py").Stderr)
	require.Contains(t, notes, "not a permutation: row 0")
	require.Contains(t, notes, "the permutation has 2 columns")
	require.Contains(t, notes, "in column 1 (counting from 0), not a permutation: row 1")
}

func TestLongFaultyLinksStopTheStudy(t *testing.T) {
	testkit.Long(t)
	const later = "if seed != generate.__dict__.setdefault('first', seed): "
	const identity = "range(n)"
	for _, c := range []struct{ message, generator, flags string }{
		{`Y has 3 rows, and X has 6; if that is meant, return "unmatched" under tasks`, linkedBy("[5, 0, 2]", "[]"), ""},
		{`return "surplus" and "repeated" under`, linkedBy("[0, 1, 2, 3, 4, 5, 0]", "[]"), ""},
		{`return "foreign" under`, linkedBy("[0, 1, -1, 3, 4, 5]", "[]"), ""},
		{`return "columnwise" under`, linkedBy(twoColumns, "[]"), ""},
		{`did you mean "repeated"`, linkedBy(identity, "'repeted'"), ""},
		{"must return the links too", pythonGenerator("n, p, m", "d['tasks'] = 'foreign'"), ""},
		{"the same tasks in every draw", linkedBy(identity, "[]", later+"d['tasks'] = 'foreign'"), ""},
		{"though it is trusted", linkedBy("[0, 1, -1, 3, 4, 5]", "'foreign'", "d['trusted'] = [True] * n"), ""},
		{"in another block", linkedBy(twoColumns, "'columnwise'", "d['blocks'] = [0, 0, 0, 1, 1, 1]"), ""},
		{"a Y that is longer", linkedBy("[0] * 7", "['surplus', 'repeated']", "d['blocks'] = [0] * n"), ""},
		{"says which rows Y has", linkedBy(identity, "'foreign'"), " --unmatched 1"},
		{"only it can say which rows are trusted", linkedBy(identity, "'foreign'"), " --trusted 1"},
		{`did you mean "permutation"`, pythonGenerator("n, p, m", "d['permutaton'] = range(n)"), ""},
		{"metrics get h from the host", pythonGenerator("n, p, m", "d['h'] = 1"), ""},
		{"is no name for a key", pythonGenerator("n, p, m", "d['a/b'] = 1"), ""},
		{"a number, a vector or a matrix", pythonGenerator("n, p, m", "d['cube'] = np.ones((2, 2, 2))"), ""},
		{"different data for the same seed", pythonGenerator("n, p, m", "d['own'] = np.random.default_rng().random()"), ""},
	} {
		t.Run(c.message, func(t *testing.T) {
			t.Parallel()
			result := newProject(t, "g.py", c.generator).compare(fewLinks + "--estimators oracle-pi" + c.flags)
			require.Contains(t, result.Stderr, c.message)
			require.NotZero(t, result.Status)
		})
	}
}

func TestLongColumnsAndExtrasReachEveryLanguageAndAreStored(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	extras := "d.update(rows=np.array([4, 1]), mask=X > 0, sigma_design=0.5, empty=[], row_permutation=[0, 1])"
	p := newProject(t, "g.py", linkedBy(twoColumns, "'columnwise'", extras),
		"same.m", "function r = same(X, Y)\n% uses: columnwise\nr.permutation = [2 1; 1 2; 3 4; 4 5; 5 3; 6 6];",
		"still.py", answering("range(6)", "['columnwise']"),
		"m.py", `def score(data, estimate):
    kept = data.X[data.rows].shape == (2, 2) and (data.X[data.mask] > 0).all() and data.X[data.empty].size == 0
    return {"kept_py": kept and data.h == 5, "agree_py": (estimate.permutation == data.permutation).mean()}`,
		"m.R", `score <- function(data, estimate) list(
  kept_r = all(data$X[data$mask] > 0) && is.null(data$sigma) && identical(data$row_permutation, 0:1),
  agree_r = mean(estimate$permutation[, 2] == data$permutation[, 2]))`)
	const study = fewLinks + "--estimators ./same.m,./still.py --out r --keep-estimates"
	require.Equal(t, []string{"1"}, estimates(t, p.compare(study), "./same.m", "recovery"))
	scored := p.compare(study + " --metrics ./m.py,./m.R")
	for name, want := range map[string][2]float64{
		"kept_py": {1, 1}, "kept_r": {1, 1}, "agree_py": {1, 7.0 / 12}, "agree_r": {1, 0.5},
	} {
		for i, label := range []string{"./same.m", "./still.py"} {
			require.InDelta(t, want[i], testkit.Number(t, estimates(t, scored, label, name)[0]), 1e-5, name)
		}
	}
	require.Equal(t, "columnwise", p.compare("report r --format csv").Rows(t)[0]["poses"])
	replay := p.compare("replay r --estimator ./same.m --trial 1 --export x")
	require.Contains(t, replay.Stdout, "the replay agrees", replay.Stderr)
	p.write("read.py", `import numpy as np
assert np.load("x/permutation.npy").tolist() == `+twoColumns+`
X = np.load("x/X.npy")
assert np.allclose(np.take_along_axis(X @ np.load("x/B.npy"), np.load("x/permutation.npy"), 0), np.load("x/Y.npy"))
assert np.array_equal(X[np.load("x/extra-mask.npy")], X[X > 0]) and np.load("x/extra-sigma_design.npy") == 0.5`)
	read := p.shell("python3 read.py").Result()
	require.Zero(t, read.Status, read.Stderr)
}

func TestLongGoPluginsShareColumnsAndExtras(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	p := newProject(t)
	require.NoError(t, os.Symlink(testkit.Build(t, testkit.Columns), p.path("c")))
	result := p.compare("--generator ./c --estimators ./c --metrics ./c --trials 3 --format csv")
	for name, want := range map[string]string{"same_links": "1", "same_first": "1", "posed": "1", "extras_seen": "0"} {
		require.Equal(t, []string{want}, estimates(t, result, "./c", name), name)
	}
}
