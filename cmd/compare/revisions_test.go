package main

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// revisionTolerance is relative. Processors differ near 1e-12, and one wrong row is far above it.
const revisionTolerance = 1e-7

// revisionVariants sets each parameter of each built-in, and takes each of its choices.
var revisionVariants = []string{
	"altmin:iterations=1", "twostage:c=0.3", "twostage:sigma=known", "twostage:refit=never", "mixture:relink=never",
	"mixture:assume=gaussian", "admm:start=sort", "admm:start=identity", "admm:rho=0.3", "admm:iterations=2", "blocksum:iterations=1",
}

// revisionSearches are slow where they fail, so they have a study of their own.
var revisionSearches = []string{
	"amp", "amp:effort=0.01", "amp:stay=0.3", "distmatch", "distmatch:effort=0.01", "auto", "auto:effort=0.01",
}

// revisionBaselines have a study of their own too, since ccvmin is slow on all but small problems.
var revisionBaselines = []string{
	"levsort", "ccvmin", "stochastic-em", "stochastic-em:iterations=2", "stochastic-em:responses=averaged",
	"robust-lasso", "robust-lasso:lambda=1", "robust-lasso:c=1",
}

// revisionStudies have enough rows, where they are large, to pass every threshold of the
// solver (the last is at 1,056) and of mixture (100 suspects, and a sample from 4,000 rows).
var revisionStudies = []struct {
	name, flags string
	// large leaves out admm's default of 100 rounds, which would take most of the time.
	large bool
	// only, unless empty, lists the estimators to run.
	only []string
}{
	{name: "small", flags: "--n 8,60 --p 3 --m 1,6 --snr 3,1e4 --b gaussian --trials 5"},
	{name: "told", flags: "--n 60,300 --p 6 --m 1,6 --h 0.3n,0.9n --snr 3,100 --b gaussian --block 0.05n,0.5n --tell blocks --trusted 3 --trials 1", large: true},
	{name: "t noise", flags: "--n 150 --p 4 --m 4 --snr 5,100 --noise-df 2.5,5,10,30 --trials 2", large: true},
	{name: "large", flags: "--n 1100 --p 10 --m 1,8 --snr 4,1e3 --b gaussian --trials 1", large: true},
	{name: "large, t noise", flags: "--n 1100 --p 8 --m 8 --h 0.4n --snr 8,50 --noise-df 3 --trials 1", large: true},
	{name: "wide", flags: "--n 400 --p 100 --m 110 --snr 0.5 --rho 0.5 --trials 1 --threads 2", large: true},
	{ // Between them, these cells try most of mixture's degrees of freedom.
		name: "tails", only: []string{"mixture:relink=never"},
		flags: "--n 4000 --p 2 --m 3 --snr 100 --b gaussian --noise-df 2.1,4,8,16 --trials 1",
	},
	{name: "baselines", only: revisionBaselines, flags: "--n 40 --p 3 --m 1,4 --snr 20 --b gaussian --block 0,10 --tell blocks --trials 2"},
	{name: "shuffled", only: revisionSearches, flags: "--n 60 --p 8 --m 1,3 --h n --snr 1e5 --b gaussian --trials 3"},
}

// answers holds the sums of perm_distance and of b_error, by "STUDY: LABEL FINGERPRINT".
type answers map[string][2]float64

func (a answers) add(t *testing.T, study, flags string, estimators []string) {
	result := compare(t, flags+" --format json --estimators", strings.Join(estimators, ","))
	var report struct {
		Cells []struct {
			Estimators []struct {
				Estimator, Fingerprint string
				Metrics                map[string]struct{ Estimate float64 }
			}
		}
	}
	require.Zero(t, result.Status, result.Stderr)
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report))
	for _, cell := range report.Cells {
		for _, e := range cell.Estimators {
			key := study + ": " + e.Estimator + " " + e.Fingerprint
			sums := a[key]
			sums[0] += e.Metrics["perm_distance"].Estimate
			sums[1] += e.Metrics["b_error"].Estimate
			a[key] = sums
		}
	}
}

// differ reports whether two estimators' answers do, in some study that has both.
func (a answers) differ(label, other string) bool {
	for key, sums := range a {
		if theirs, ok := a[strings.Replace(key, ": "+label+" ", ": "+other+" ", 1)]; ok && theirs != sums {
			return true
		}
	}
	return false
}

func TestLongBuiltinAnswersBelongToTheirRevision(t *testing.T) {
	testkit.Long(t)
	got := answers{}
	for _, study := range revisionStudies {
		estimators := slices.Clone(revisionVariants)
		for _, b := range builtins {
			if !slices.Contains(slices.Concat(revisionSearches, revisionBaselines), b.Name) {
				estimators = append(estimators, b.Name)
			}
		}
		if study.large {
			estimators = slices.DeleteFunc(estimators, func(label string) bool {
				return strings.HasPrefix(label, "admm") && label != "admm:iterations=2"
			})
		}
		if study.only != nil {
			estimators = study.only
		}
		got.add(t, study.name, study.flags, estimators)
	}
	var want answers
	text, err := os.ReadFile("testdata/revisions.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &want))
	for _, key := range slices.Sorted(maps.Keys(got)) {
		sums, ok := want[key]
		if !ok {
			t.Errorf("add to testdata/revisions.json: %q: [%.10g, %.10g],", key, got[key][0], got[key][1])
			continue
		}
		for i, sum := range sums {
			if !(math.Abs(got[key][i]-sum) <= revisionTolerance*sum) {
				t.Errorf("%s answers %v, not %v; raise its Revision", key, got[key], sums)
			}
		}
	}
	for _, variant := range slices.Concat(revisionVariants, revisionSearches, revisionBaselines) {
		plain := catalog.Parse(variant).Plugin
		require.True(t, variant == plain || got.differ(variant, plain), "%s guards nothing: it answers as the default", variant)
	}
}

func TestEveryBuiltinParameterHasARevisionVariant(t *testing.T) {
	variants := slices.Concat(revisionVariants, revisionSearches, revisionBaselines)
	for _, b := range builtins {
		for _, estimator := range b.Estimators {
			info, err := estimator.Describe(nil)
			require.NoError(t, err)
			for _, p := range info.Parameters {
				if p.Name == "slow" || p.Name == "trace" {
					continue // They change no answer.
				}
				prefix := info.Name + ":" + p.Name + "="
				varies := func(variant string) bool {
					return strings.HasPrefix(variant, prefix) && variant != prefix+p.Default
				}
				require.True(t, slices.ContainsFunc(variants, varies), "add a variant %sVALUE", prefix)
			}
		}
	}
}
