package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// filter is the flags that pick among stored records.
type filter struct {
	study.Spec
	names []string
}

func addFilterFlags(flags *pflag.FlagSet) {
	for _, axis := range synth.Axes {
		flags.Var(&listFlag{}, flagName(axis), "only cells with this "+axis)
	}
	flags.Var(&listFlag{}, "seed", "only this seed")
}

func newFilter(flags *pflag.FlagSet) (filter, error) {
	spec, err := specFromFlags(flags)
	f := filter{Spec: spec}
	for _, e := range spec.Estimators {
		f.names = append(f.names, e.String())
	}
	return f, err
}

// named reports whether a label, an estimator's name or a built-in plugin's name
// selects the estimator.
func named(s record.Estimator, name string) bool {
	return name == catalog.All || name == s.Label || name == s.Name || s.Builtin() && slices.Contains(builtinEstimators(name), s.Name)
}

func (f filter) apply(all []record.Series) (kept []record.Series) {
	for _, s := range all {
		if f.names != nil && !slices.ContainsFunc(f.names, func(name string) bool { return named(s.Estimator, name) }) || !f.Grids[0].Selects(s.Cell) {
			continue
		}
		if seeds, ok := f.Options["seed"]; ok && !slices.ContainsFunc(study.List("", seeds.Text), func(v study.Value) bool { return v.Float() == float64(s.Seed) }) {
			continue
		}
		if cpu, ok := f.Options["cpu"]; ok {
			s.Missing = 0
			s.Outcomes = slices.DeleteFunc(slices.Clone(s.Outcomes), func(o record.Outcome) bool {
				return !strings.Contains(strings.ToLower(o.Machine.Value().CPU), strings.ToLower(cpu.Text))
			})
			if len(s.Outcomes) == 0 {
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// require is apply, but a name or a whole filter that selects nothing is an error.
func (f filter) require(all []record.Series) ([]record.Series, error) {
	for _, name := range f.names {
		if !slices.ContainsFunc(all, func(s record.Series) bool { return named(s.Estimator, name) }) {
			return nil, suggest.Unknown("stored estimator", name, labelsOf(all))
		}
	}
	kept := f.apply(all)
	if len(kept) == 0 {
		return nil, errors.New("no stored record matches; compare report without filters shows what there is")
	}
	return kept, nil
}

func labelsOf(series []record.Series) (labels []string) {
	for _, s := range series {
		if !slices.Contains(labels, s.Label) {
			labels = append(labels, s.Label)
		}
	}
	return labels
}
