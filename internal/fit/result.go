package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/data/linked"
)

// Result is some estimators' answers on a user's file.
type Result struct {
	File string
	*linked.Data
	Fits []*Fit
	// Level is that of the intervals. MaxShare is any ceiling on the share of wrong links, and Share any known one.
	Level           float64
	MaxShare, Share *float64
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

// Term is one coefficient. All but the estimate may be NaN.
type Term struct{ Estimate, Error, Low, High, P float64 }

// Term is a row of Terms for one response, with its interval at a level, and the p-value of its being 0.
func (f *Fit) Term(row, response int, level float64) Term {
	if f.Range != nil {
		t := f.span(f.Terms.At(row, response), func(end *Fit) Term { return end.Term(row, response, level) })
		if f.grows != nil {
			return f.outward(t, row, response, level)
		}
		return t
	}
	if f.Errors == nil {
		return newTerm(f.Terms.At(row, response), math.NaN(), 0, level)
	}
	return newTerm(f.Terms.At(row, response), f.Errors.Standard.At(row, response), f.Errors.Freedom[row], level)
}

func newTerm(estimate, standardError, freedom, level float64) Term {
	t := Term{estimate, standardError, math.NaN(), math.NaN(), math.NaN()}
	if math.IsNaN(standardError) {
		return t
	}
	margin := quantile(level, freedom) * t.Error
	t.Low, t.High = t.Estimate-margin, t.Estimate+margin
	if z := math.Abs(t.Estimate / t.Error); !math.IsNaN(z) {
		t.P = 2 * studentsT(freedom).CDF(-z)
	}
	return t
}

// studentsT is the Gaussian at infinite degrees of freedom.
func studentsT(freedom float64) interface {
	CDF(float64) float64
	Quantile(float64) float64
} {
	if math.IsInf(freedom, 1) {
		return distuv.UnitNormal
	}
	return distuv.StudentsT{Sigma: 1, Nu: freedom}
}

// quantile is how many standard errors lie on each side of an interval.
func quantile(level, freedom float64) float64 { return studentsT(freedom).Quantile((1 + level) / 2) }

// span has the interval that takes in those of the range. No one standard error goes with it.
func (f *Fit) span(estimate float64, of func(end *Fit) Term) Term {
	t := Term{Estimate: estimate, Error: math.NaN(), Low: estimate, High: estimate}
	for _, end := range f.Range {
		own := of(end)
		t.Low, t.High, t.P = min(t.Low, own.Low), max(t.High, own.High), max(t.P, own.P)
		if own.Estimate*estimate < 0 { // Some share between them gives 0.
			t.P = max(t.P, 1)
		}
	}
	return t
}

// Intervals names their method, or is "" if there are none.
func (f *Fit) Intervals() string {
	if f.Range != nil {
		return fmt.Sprintf("for any share up to %.0f%%", 100**f.Ceiling)
	}
	if f.Errors == nil {
		return ""
	}
	return f.Errors.Method
}

// Share is the share of wrong links, with its interval.
func (f *Fit) Share() stats.Interval {
	share := stats.Unknown()
	if f.MovedShare != nil {
		share.Estimate = *f.MovedShare
	}
	if f.ShareEnds != nil {
		share.Low, share.High = f.ShareEnds[0], f.ShareEnds[1]
	}
	return share
}

// Trust is "doubtful" if the estimator doubts its answer or gave none, and otherwise "ok".
func (f *Fit) Trust() string {
	if f.Doubts != nil || f.Failure != nil || f.NotApplicable != "" {
		return "doubtful"
	}
	return "ok"
}
