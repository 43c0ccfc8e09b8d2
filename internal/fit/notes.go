package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// knowledge is one thing that the analyst may know.
type knowledge struct {
	input, flag string
	known       bool
}

func (r Result) knowledge() []knowledge {
	return []knowledge{
		{framework.Share, "--share", r.Share != nil},
		{framework.Probability, "--probability", r.Probability != nil},
		{framework.Audit, "--audit", r.Audit != nil},
		{framework.MaxShare, "--max-share", r.MaxShare != nil},
		{framework.Trusted, "--trusted", r.Trusted != nil},
		{framework.LinkScores, "--scores", r.Scores != nil},
		{framework.Blocks, "--block-by", r.Blocks != nil},
		{framework.Covariates, "--with-y", r.WithY > 0},
		{framework.Cluster, "--cluster", r.Cluster != nil},
		{framework.Weights, "--weights", r.Weights != nil},
	}
}

// rates lists the flags by which the analyst gave the rate of wrong links.
func (r Result) rates() (flags []string) {
	for _, k := range r.knowledge()[:3] {
		if k.known {
			flags = append(flags, k.flag)
		}
	}
	return flags
}

func (r Result) checkRate() error {
	if flags := r.rates(); len(flags) > 1 {
		return fmt.Errorf("%s each give the rate of wrong links; keep the one that you trust most", suggest.Join(flags))
	}
	if share := r.toldShare(); r.MaxShare != nil && share > *r.MaxShare {
		return fmt.Errorf("%s has %.3g of the links wrong, which is above --max-share; give only one of them",
			r.rates()[0], share)
	}
	untrusted := 1 - float64(len(slices.DeleteFunc(slices.Clone(r.Trusted), isFalse)))/float64(len(r.Used))
	if r.Share != nil && *r.Share > untrusted {
		return fmt.Errorf("--share %g: only %.3g of the rows are not trusted; give the share among all the rows",
			*r.Share, untrusted)
	}
	return nil
}

// toldShare is the share of wrong links by whichever flag gave the rate, or NaN.
func (r Result) toldShare() float64 {
	if r.Share != nil {
		return *r.Share
	}
	right := slices.DeleteFunc(slices.Concat(r.Probability, r.Audit), math.IsNaN)
	return 1 - floats.Sum(right)/float64(len(right))
}

func isFalse(flag bool) bool { return !flag }

// Remedy says what would settle a fit's doubt, or is "" if the doubt says so itself or nothing would.
func (r Result) Remedy(f *Fit) string {
	switch {
	case f.Sensitivity == nil || f.Forgotten:
		return ""
	case r.Audit != nil:
		return "to settle it, check more links, drawn at random"
	case r.rates() != nil:
		return "to settle it, check a random sample of 100 links or so, and give the result as --audit instead"
	}
	return "to settle it, give the rate of wrong links: --audit from a check of 100 links or so, --share, or a " +
		"linker's --probability. A bound on the rate, --max-share, narrows the intervals."
}

// unused names the flags that an estimator does not ask for. Least squares has no use for any.
func (r Result) unused(m Method) []string {
	var flags []string
	for _, k := range r.knowledge() {
		if k.known && !m.Classical && !m.Told.Lists(k.input) {
			flags = append(flags, k.flag)
		}
	}
	if flags == nil {
		return nil
	}
	return []string{"it makes no use of " + suggest.Join(flags)}
}

func (r Result) assumptionNotes() []string {
	assumes := func(f *Fit) bool { return f.MovedShare != nil || f.Range != nil }
	if r.Blocks != nil || !slices.ContainsFunc(r.Fits, assumes) {
		return nil
	}
	return []string{"wrong links are assumed to go anywhere; if they stay within groups, give --block-by"}
}

// Leading is the first fit with coefficients and probabilities, or else the first with coefficients.
// There must be one.
func (r Result) Leading() *Fit {
	return cmp.Or(firstWithProbabilities(r.WithTerms()), r.WithTerms()[0])
}

// Notes says what a user should know about the fit, its doubts included.
func (f *Fit) Notes() []string { return slices.Concat(f.Doubts, f.Remarks()) }

// Caution says what is left of a doubtful fit.
func (f *Fit) Caution() string {
	if f.Range == nil {
		return "do not rely on " + f.Label + "'s answer. It has no intervals, and re-links nothing."
	}
	return fmt.Sprintf("%s is left uncorrected. Its intervals hold if up to %.0f%% of the links are wrong.",
		f.Label, 100**f.Ceiling)
}

// Remarks is the notes that are not doubts.
func (f *Fit) Remarks() []string {
	isDoubt := func(text string) bool { return slices.Contains(f.Doubts, text) }
	notes := slices.DeleteFunc(slices.Clone(f.Warnings), isDoubt)
	if f.Inference != nil {
		notes = append(notes, f.Inference.Notes...)
	}
	notes = append(notes, f.remarks...)
	switch {
	case f.Failure != nil:
		notes = append(notes, "failed: "+f.Failure.Message)
	case f.NotApplicable != "":
		notes = append(notes, "not applicable: "+f.NotApplicable)
	case f.Capped:
		notes = append(notes, "it hit its iteration cap")
	}
	// One that also estimates the share has judged its links, and found them too doubtful to list.
	if f.LinkProbability == nil && !slices.IsSorted(f.Permutation) && f.MovedShare == nil {
		notes = append(notes, "it re-links rows without saying how sure it is; "+
			"where the signal is weak, that fits noise and inflates the coefficients")
	} else if f.LinkProbability == nil && !slices.IsSorted(f.Permutation) {
		notes = append(notes, "most of its links are in doubt, so it has no intervals and names no partners")
	}
	return notes
}
