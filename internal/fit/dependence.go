package fit

import (
	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/dependence"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// dependence is what the fit's residuals show.
func (f *Fit) dependence(d *linked.Data) dependence.Finding {
	residuals, weights := f.residuals(d)
	return dependence.Find(d.Y, residuals, weights, d.Blocks())
}

// dependentGroups are the clusters if they are told, and otherwise any that the residuals show.
func (f *Fit) dependentGroups(d *linked.Data) []int {
	if d.Has(framework.Cluster) {
		return d.Clusters()
	}
	return f.dependence(d).Groups
}

// dependenceNotes take residuals from a fit that discounts wrong links, if there is one. An estimator that
// takes clusters is trusted to look for them itself.
func (r Result) dependenceNotes(methods []Method) []string {
	if r.Has(framework.Cluster) || len(r.WithTerms()) == 0 {
		return nil
	}
	note := r.Leading().dependence(r.Data).Cause
	if note == "" {
		return nil
	}
	var allowing, ignoring []string
	for k, f := range r.Fits {
		switch m := methods[k]; {
		case f.Intervals() == "":
		case f.resampled || m.Told.Lists(framework.Cluster) && (!m.Classical || r.Has(framework.Weights)):
			allowing = append(allowing, f.Label)
		default:
			ignoring = append(ignoring, f.Label)
		}
	}
	if allowing != nil {
		note += "; the intervals of " + suggest.Join(allowing) + " allow for that"
	}
	if ignoring != nil {
		note += "; those of " + suggest.Join(ignoring) + " assume independent rows, and will be too narrow"
	}
	return []string{note + "; if you know the cause, give " + r.Option(framework.Cluster)}
}
