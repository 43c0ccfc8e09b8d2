package results

import (
	"errors"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Filter picks among stored records. Each part that is set must match.
type Filter struct {
	Estimators []catalog.Spec
	// Seeds is a comma list.
	Seeds setting.Value
	Data  study.Grid
	// CPU is text that the name of a record's processor must have.
	CPU string
}

// cellOptions lists those that pick among stored cells.
func (f *Filter) cellOptions() []setting.Option {
	f.Data = study.Grid{}
	options := f.Data.AxisOptions()
	for i := range options {
		options[i].Default, options[i].Help = "", "only cells with this "+data.Settable()[i].Name
	}
	seeds := setting.Written(&f.Seeds, "seed", "", "only this seed").As(setting.Several)
	return append(options, setting.Under(setting.DataGroup, seeds)...)
}

func (f Filter) apply(c catalog.Catalog, all []record.Series) (kept []record.Series) {
	for _, s := range all {
		named := func(spec catalog.Spec) bool { return c.Selects(spec.String(), s.Estimator) }
		seeded := func(v setting.Value) bool { return v.Float() == float64(s.Seed) }
		switch {
		case f.Estimators != nil && !slices.ContainsFunc(f.Estimators, named):
		case f.Seeds.IsSet() && !slices.ContainsFunc(f.Seeds.Items(), seeded):
		case !f.Data.Selects(s.Cell):
		case f.CPU == "":
			kept = append(kept, s)
		default:
			if own := onCPU(s, f.CPU); len(own.Outcomes) > 0 {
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
func (f Filter) require(c catalog.Catalog, all []record.Series) ([]record.Series, error) {
	for _, spec := range f.Estimators {
		name := spec.String()
		if !slices.ContainsFunc(all, func(s record.Series) bool { return c.Selects(name, s.Estimator) }) {
			return nil, suggest.Unknown("stored estimator", name, labelsOf(all))
		}
	}
	kept := f.apply(c, all)
	if len(kept) == 0 {
		return nil, errors.New("no stored record matches; compare report without filters shows what there is")
	}
	return kept, nil
}

func labelOf(s record.Series) string { return s.Label }

func labelsOf(series []record.Series) []string { return group.Keys(series, labelOf) }
