package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// ratio is one data parameter over another, such as n/p.
type ratio struct{ over, under string }

func parseRatio(name string) (r ratio, ok bool) {
	r.over, r.under, ok = strings.Cut(name, "/")
	return r, ok
}

func (r ratio) String() string { return r.over + "/" + r.under }

// ratios lists those that the figure names.
func (f *Figure) ratios() (all []ratio) {
	for _, v := range slices.Concat(f.Against, f.Lines) {
		if r, ok := parseRatio(v.Text); ok {
			all = append(all, r)
		}
	}
	return all
}

// ratioTerms lists the parameters of any ratios among the names.
func ratioTerms(names []string) (terms []string) {
	for _, name := range names {
		if r, ok := parseRatio(name); ok {
			terms = append(terms, r.over, r.under)
		}
	}
	return terms
}

// term is "" if the cell has no such parameter.
func term(cell data.Cell, name string) string {
	if data.Find(name) == nil && !data.IsParameter(name) {
		return ""
	}
	return cell.Value(name)
}

// in is "" unless the ratio is a finite number in the cell.
func (r ratio) in(cell data.Cell) string {
	v := number(term(cell, r.over)) / number(term(cell, r.under))
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return ""
	}
	return short(v)
}

// checkRatio refuses one that some point lacks, since that point would have no place.
func (f *Figure) checkRatio(r ratio, known []string) error {
	for _, name := range []string{r.over, r.under} {
		if !slices.ContainsFunc(f.points, func(p point) bool { return term(p.Cell, name) != "" }) {
			lacking := func(name string) bool { return term(f.points[0].Cell, name) == "" }
			return suggest.Unknown("data parameter", name, slices.DeleteFunc(slices.Clone(known), lacking))
		}
	}
	for _, p := range f.points {
		if r.in(p.Cell) == "" {
			return fmt.Errorf("that is no finite number at %v; filter the results", p.Cell)
		}
		if p.settings[r.String()] == "" {
			return errors.New("that changes with the parameter that is searched")
		}
	}
	return nil
}

// replacedTerm is the parameter that the ratio stands in for. The other one is still in the caption, or makes
// panels or lines. It is the first, unless only the second varies or the first is in use already.
func (f *Figure) replacedTerm(r ratio, used []string) string {
	count := func(name string) int {
		return len(group.Keys(f.points, func(p point) string { return term(p.Cell, name) }))
	}
	// A ratio of 0 does not tell the second's value, so points that differ in it would merge.
	tellsSecond := !slices.Contains(distinct(f.points, r.String()), "0")
	if tellsSecond && (count(r.over) == 1 && count(r.under) > 1 || slices.Contains(used, r.over)) {
		return r.under
	}
	return r.over
}

// movesWith reports whether the ratio changes along a search, in which some sizes may be shares of n.
func (r ratio) movesWith(axis string, shares map[string]string) bool {
	follows := func(name string) bool { return name == axis || shares[name] != "" }
	return follows(r.over) != follows(r.under)
}
