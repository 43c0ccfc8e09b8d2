package app

import (
	"errors"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Filter picks among stored records. Each part that is set must match.
type Filter struct {
	// Estimators and Seeds are comma lists.
	Estimators, Seeds setting.Value
	Data              study.Grid
	// CPU is text that the name of a record's processor must have.
	CPU setting.Value
}

// selection is a filter whose list of estimators has been read.
type selection struct {
	Filter
	names   []string
	catalog catalog.Catalog
}

func (a App) newSelection(f Filter) (selection, error) {
	s := selection{Filter: f, catalog: a.Catalog}
	specs, err := catalog.ParseList(f.Estimators)
	for _, spec := range specs {
		s.names = append(s.names, spec.String())
	}
	return s, err
}

func (f selection) apply(all []record.Series) (kept []record.Series) {
	for _, s := range all {
		named := func(name string) bool { return f.catalog.Selects(name, s.Estimator) }
		seeded := func(v setting.Value) bool { return v.Float() == float64(s.Seed) }
		switch {
		case f.names != nil && !slices.ContainsFunc(f.names, named):
		case f.Seeds.IsSet() && !slices.ContainsFunc(f.Seeds.Items(), seeded):
		case !f.Data.Selects(s.Cell):
		case !f.CPU.IsSet():
			kept = append(kept, s)
		default:
			if own := onCPU(s, f.CPU.Text); len(own.Outcomes) > 0 {
				kept = append(kept, own)
			}
		}
	}
	return kept
}

func onCPU(s record.Series, text string) record.Series {
	s.Missing = 0
	s.Outcomes = slices.DeleteFunc(slices.Clone(s.Outcomes), func(o record.Outcome) bool {
		return !strings.Contains(strings.ToLower(o.Machine.Value().CPU), strings.ToLower(text))
	})
	return s
}

// require is apply, but a name or a whole filter that selects nothing is an error.
func (f selection) require(all []record.Series) ([]record.Series, error) {
	for _, name := range f.names {
		if !slices.ContainsFunc(all, func(s record.Series) bool { return f.catalog.Selects(name, s.Estimator) }) {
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
