package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/data/linked"
)

// Result is some estimators' answers on a user's file.
type Result struct {
	File string
	*linked.Data
	Fits []*Fit
	// Notes are about the file, whichever the estimator.
	Notes []string
}

// WithTerms lists the fits that gave coefficients.
func (r Result) WithTerms() []*Fit {
	return slices.DeleteFunc(slices.Clone(r.Fits), func(f *Fit) bool { return f.Terms == nil })
}

// Failed lists the labels of the estimators that gave no answer.
func (r Result) Failed() (labels []string) {
	for _, f := range r.Fits {
		if f.Failure != nil {
			labels = append(labels, f.Label)
		}
	}
	return labels
}

// Dropped lists the file's rows that were not used, from 0.
func (r Result) Dropped() (rows []int) {
	for row := range r.IDs {
		if _, used := slices.BinarySearch(r.Used, row); !used {
			rows = append(rows, row)
		}
	}
	return rows
}

// dependenceNotes takes residuals from a fit that discounts wrong links, if there is one.
func (r Result) dependenceNotes() []string {
	fits := r.WithTerms()
	if len(fits) == 0 {
		return nil
	}
	best := cmp.Or(firstWithProbabilities(fits), fits[0])
	correlation, serious := best.serialCorrelation(r.Data)
	if !serious {
		return nil
	}
	return []string{fmt.Sprintf("neighbouring rows have correlated residuals (lag-1 correlation %.2f); "+
		"intervals assume independent rows, and will be too narrow", correlation)}
}

// Term is a row of Terms for one response, with its 95% interval.
func (f *Fit) Term(row, response int) stats.Interval {
	v := f.Terms.At(row, response)
	margin := math.NaN()
	if f.Margins != nil {
		margin = f.Margins.At(row, response)
	}
	return stats.Interval{Estimate: v, Low: v - margin, High: v + margin}
}

// Share is the share of wrong links, with its 95% interval.
func (f *Fit) Share() stats.Interval {
	if f.MovedShare == nil {
		return stats.Unknown()
	}
	share := *f.MovedShare
	return stats.Interval{Estimate: share, Low: share - f.ShareMargin, High: share + f.ShareMargin}.Clamp(0, 1)
}

// Notes says what a user should know about the fit.
func (f *Fit) Notes() []string {
	notes := slices.Clone(f.Warnings)
	switch {
	case f.Failure != nil:
		notes = append(notes, "failed: "+f.Failure.Message)
	case f.NotApplicable != "":
		notes = append(notes, "not applicable: "+f.NotApplicable)
	case f.Capped:
		notes = append(notes, "it hit its iteration cap")
	}
	if f.LinkProbability == nil && !slices.IsSorted(f.Permutation) {
		notes = append(notes, "it re-links rows without saying how sure it is; "+
			"where the signal is weak, that fits noise and inflates the coefficients")
	}
	return notes
}
