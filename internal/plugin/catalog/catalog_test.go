package catalog_test

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// With the argument "serve", the test binary is a plugin with two estimators.
func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{"serve"}) {
		framework.Serve(named("left"), named("right"))
		return
	}
	os.Exit(m.Run())
}

type named string

func (n named) Describe(framework.Params) (framework.Info, error) {
	parameters := []framework.Parameter{{Name: "c", Default: "4"}, {Name: "tag", Default: "none"}}
	return framework.Info{Name: string(n), Parameters: parameters}, nil
}

func (named) Fit(context.Context, framework.Problem, framework.Params) (framework.Estimate, error) {
	return framework.Estimate{}, nil
}

// resolve gives each estimator's label and parameters.
func resolve(t *testing.T, list string) (found []string, err error) {
	self, err := os.Executable()
	require.NoError(t, err)
	specs, err := catalog.ParseList(setting.Value{Text: list, Origin: "--estimators"})
	require.NoError(t, err)
	pair := catalog.Builtin{Name: "pair", Estimators: []framework.Estimator{named("left"), named("right")}, Command: []string{self, "serve"}}
	estimators, err := catalog.Catalog{Builtins: []catalog.Builtin{pair}, Timeout: time.Minute}.Resolve(t.Context(), specs)
	for _, e := range estimators {
		found = append(found, e.Label+" "+e.Params)
	}
	return found, err
}

func TestParseSplitsOnlyAtPairs(t *testing.T) {
	const text = "./a:b.py#one:url=x:80:empty="
	spec := catalog.Parse(text)
	require.Equal(t, "./a:b.py#one", spec.Plugin)
	require.Equal(t, []catalog.Param{{Name: "url", Value: "x:80"}, {Name: "empty"}}, spec.Params)
	require.Equal(t, text, spec.String())
}

func TestResolveFillsInDefaultsAndRespellsNumbersOnly(t *testing.T) {
	found, err := resolve(t, "all, left, left:c=4.0, right:c=0x10:tag=4.0, right:c=9007199254740993")
	require.NoError(t, err)
	require.Equal(t, []string{
		`left {"c":"4","tag":"none"}`,
		`right {"c":"4","tag":"none"}`,
		`left:c=4.0 {"c":"4","tag":"none"}`,
		`right:c=0x10:tag=4.0 {"c":"16","tag":"4.0"}`,
		`right:c=9007199254740993 {"c":"9007199254740993","tag":"none"}`,
	}, found)
}

func TestResolveNamesTheMistake(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "twin.py", "")
	testkit.Write(t, dir, "twin.R", "")
	t.Setenv(catalog.PathVariable, dir)
	for list, want := range map[string]string{
		"left:c=0.5,1,2": "write left:c=0.5,left:c=1, or in a study file {name: left, params: {c: [0.5, 1]}}",
		"left:tag=a,b":   "for another value of tag",
		"rigt":           `did you mean "right"`,
		"left:tags=1":    `did you mean "tag"`,
		"left:c=1:c=2":   "given twice",
		"left:c":         "write left:NAME=VALUE",
		"./absent":       "there is no file",
		"twin":           "that could be",
	} {
		_, err := resolve(t, list)
		require.ErrorContains(t, err, want)
	}
}
