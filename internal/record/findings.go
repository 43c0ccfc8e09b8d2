package record

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/metric"
)

// Findings are numbers by which a plugin's answer is recognised when it is asked again.
type Findings map[string]float64

// Names of findings that are no metrics.
const (
	// FoundStatus holds a [Status].
	FoundStatus = "status"
	// FoundDraw holds a dataset's signature.
	FoundDraw = "dataset"
	// ExtraPrefix begins the name of each of an estimator's extras.
	ExtraPrefix = "extra "
)

const (
	// roundingGap is what another processor's arithmetic may do to a number of size 1.
	roundingGap = 1e-9
	// convergenceGap is the relative gap that an iterative method may make of that. No table shows it.
	convergenceGap = 1e-6
)

// Differences names the findings that both have, and on which they disagree.
func (f Findings) Differences(other Findings) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		theirs, shared := other[name]
		allowed := roundingGap
		if name != FoundDraw {
			allowed += convergenceGap * math.Abs(theirs)
		}
		if shared && math.Abs(f[name]-theirs) > allowed {
			names = append(names, name)
		}
	}
	return names
}

// IsExtra reports whether a finding is one of an estimator's extras.
func IsExtra(name string) bool { return strings.HasPrefix(name, ExtraPrefix) }

// Witnesses are a plugin's findings in a few trials, each under a digest of all that it was given.
type Witnesses map[string]Findings

// Conflict names a finding on which the two disagree, or returns "".
func (w Witnesses) Conflict(other Witnesses) string {
	for _, question := range slices.Sorted(maps.Keys(w)) {
		if names := w[question].Differences(other[question]); names != nil {
			return names[0]
		}
	}
	return ""
}

// Draw has the signature of the dataset, if the record has that.
func (o Outcome) Draw() Findings {
	if o.Drawn == 0 {
		return Findings{}
	}
	return Findings{FoundDraw: o.Drawn}
}

// Accuracy has how the fit ended, and the usual metrics except time.
func (o Outcome) Accuracy() Findings {
	found := Findings{FoundStatus: float64(o.Status)}
	if o.Status != OK {
		return found
	}
	for _, m := range metric.Table {
		if m.Timed || !m.Core() {
			continue
		}
		found[m.Name] = o.Values.Get(m)
		if math.IsNaN(found[m.Name]) {
			found[m.Name] = -1 // No metric is negative, so a part that is missing differs from any value.
		}
	}
	return found
}

// Extras has the estimator's own numbers.
func (o Outcome) Extras() Findings {
	found := Findings{}
	for _, extra := range o.Values.Others() {
		if metric.Find(metric.Table, extra.Name) == nil {
			found[ExtraPrefix+extra.Name] = extra.Value
		}
	}
	if o.Status == OK {
		found["number of extras"] = float64(len(found))
	}
	return found
}

// ScoresOf has what a scorer made of the fit. It is empty if the scorer has not seen it.
func (o Outcome) ScoresOf(scorer string) Findings {
	scored, seen := o.Values.ScoredBy(scorer)
	values := slices.Concat(scored.Means, scored.Shares)
	switch {
	case !seen:
		return Findings{}
	case scored.Problem != "" && len(values) == 0:
		return Findings{FoundStatus: float64(Failed)}
	}
	found := Findings{FoundStatus: float64(OK), "number of scores": float64(len(values))}
	for _, v := range values {
		found["score "+v.Name] = v.Value
	}
	return found
}
