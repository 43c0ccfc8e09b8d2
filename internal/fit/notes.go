package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// withY is the option that makes some predictors covariates.
const withY = "with_y"

// rates lists the inputs by which the analyst gave the rate of wrong links.
func rates(d *linked.Data, share *float64) (names []string) {
	if share != nil {
		names = append(names, framework.Share)
	}
	for _, role := range data.Roles {
		if role.Rate && d.Has(role.Name) {
			names = append(names, role.Name)
		}
	}
	return names
}

// options spells some inputs as the user gave them.
func (r Result) options(inputs ...string) string {
	spelled := make([]string, len(inputs))
	for i, name := range inputs {
		if name == framework.Covariates {
			name = withY
		}
		spelled[i] = r.Option(name)
	}
	return suggest.Join(spelled)
}

func (r Result) checkRate() error {
	given := rates(r.Data, r.Share)
	if len(given) > 1 {
		return fmt.Errorf("%s each give the rate of wrong links; keep the one that you trust most", r.options(given...))
	}
	if given == nil {
		return nil
	}
	if share := r.toldShare(given[0]); r.MaxShare != nil && share > *r.MaxShare {
		return fmt.Errorf("%s has %.3g of the links wrong, which is above %s; give only one of them",
			r.Option(given[0]), share, r.Option(framework.MaxShare))
	}
	untrusted := 1 - floats.Sum(r.Numbers(framework.Trusted))/float64(len(r.Used))
	if r.Share != nil && *r.Share > untrusted {
		return fmt.Errorf("%s %g: only %.3g of the rows are not trusted; give the share among all the rows",
			r.Option(framework.Share), *r.Share, untrusted)
	}
	return nil
}

// toldShare is the share of wrong links by the input that gave the rate.
func (r Result) toldShare(input string) float64 {
	if r.Share != nil {
		return *r.Share
	}
	right := slices.DeleteFunc(r.Numbers(input), math.IsNaN)
	return 1 - floats.Sum(right)/float64(len(right))
}

// Remedy says what would settle a fit's doubt, or is "" if the doubt says so itself or nothing would.
func (r Result) Remedy(f *Fit) string {
	audit := r.Option(framework.Audit)
	switch {
	case f.Sensitivity == nil || f.Forgotten:
		return ""
	case r.Has(framework.Audit):
		return "to settle it, check more links, drawn at random"
	case rates(r.Data, r.Share) != nil:
		return "to settle it, check a random sample of 100 links or so, and give the result as " + audit + " instead"
	}
	return fmt.Sprintf("to settle it, give the rate of wrong links: %s from a check of 100 links or so, %s, or a "+
		"linker's %s. A bound on the rate, %s, narrows the intervals.",
		audit, r.Option(framework.Share), r.Option(framework.Probability), r.Option(framework.MaxShare))
}

// unused names what the user gave and an estimator does not ask for. Least squares has no use for any.
func (r Result) unused(m Method) []string {
	given := told{maxShare: r.MaxShare, share: r.Share}.beside(r.Data)
	given = given.With(framework.Level, nil).With(framework.Intercept, nil).With(framework.Family, nil)
	isUnused := func(name string) bool { return given.Has(name) && !m.Told.Lists(name) }
	names := slices.DeleteFunc(plugin.Everything().Names(), func(name string) bool { return !isUnused(name) })
	if m.Classical || len(names) == 0 {
		return nil
	}
	return []string{"it makes no use of " + r.options(names...)}
}

func (r Result) assumptionNotes() []string {
	assumes := func(f *Fit) bool { return f.MovedShare != nil || f.Range != nil }
	if r.Has(framework.Blocks) || !slices.ContainsFunc(r.Fits, assumes) {
		return nil
	}
	const note = "wrong links are assumed to go anywhere; if they stay within groups, give "
	return []string{note + r.Option(framework.Blocks)}
}

// Leading is the fit with coefficients that says most about the links, or else the first. There must be one.
func (r Result) Leading() *Fit {
	fits := r.WithTerms()
	withShares := slices.IndexFunc(fits, func(f *Fit) bool { return f.Sensitivity != nil })
	return cmp.Or(firstWithProbabilities(fits), fits[max(withShares, 0)])
}

// Caution says what is left of a doubtful fit.
func (f *Fit) Caution() string {
	if f.Range == nil {
		return "do not rely on " + f.Label + "'s answer. It has no intervals, and re-links nothing."
	}
	return fmt.Sprintf("%s is left uncorrected. Its intervals hold if up to %.0f%% of the links are wrong.",
		f.Label, 100**f.Ceiling)
}

// Notes says what a user should know about the fit, its doubts first.
func (f *Fit) Notes() []plugin.Note {
	warnings := slices.Clone(f.warnings)
	if f.Failure != nil {
		warnings = append(warnings, "failed: "+f.Failure.Message)
	}
	if f.NotApplicable != "" {
		warnings = append(warnings, "not applicable: "+f.NotApplicable)
	}
	switch {
	case f.LinkProbability != nil || slices.IsSorted(f.Permutation):
	case f.MovedShare == nil:
		warnings = append(warnings, "it re-links rows without saying how sure it is; "+
			"where the signal is weak, that fits noise and inflates the coefficients")
	default: // One that estimates the share has judged its links, and found them too doubtful to list.
		warnings = append(warnings, "most of its links are in doubt, so it has no intervals and names no partners")
	}
	return append(f.Answer.Notes(), plugin.Warning.Notes(warnings...)...)
}
