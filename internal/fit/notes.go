package fit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// knowledge is one thing that the analyst may know.
type knowledge struct {
	input, flag, meaning string
	known                bool
}

func (r Result) knowledge() []knowledge {
	return []knowledge{
		{framework.MaxShare, "--max-share", "a ceiling on the share", r.MaxShare != nil},
		{framework.Trusted, "--trusted", "rows known to be right", r.Trusted != nil},
		{framework.LinkScores, "--scores", "the linker's scores", r.Scores != nil},
		{framework.Blocks, "--block-by", "the columns that links agree in", r.Blocks != nil},
		{framework.Covariates, "--with-y", "predictors that came with the responses", r.WithY > 0},
	}
}

// Told reports whether the analyst gave any side information.
func (r Result) Told() bool {
	return slices.ContainsFunc(r.knowledge(), func(k knowledge) bool { return k.known })
}

// Remedies names the flags that could still settle a doubt, or returns "".
func (r Result) Remedies() string {
	var flags []string
	for _, k := range r.knowledge() {
		if !k.known {
			flags = append(flags, fmt.Sprintf("%s (%s)", k.flag, k.meaning))
		}
	}
	return strings.Join(flags, ", ")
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
	if r.Blocks != nil || !slices.ContainsFunc(r.Fits, func(f *Fit) bool { return f.MovedShare != nil }) {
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
