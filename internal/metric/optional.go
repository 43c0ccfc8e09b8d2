package metric

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// The built-in metrics that appear only when they are asked for.
const (
	BFound   = "b_found"
	Coverage = "coverage"
	Brier    = "brier"
)

// Optional lists them.
var Optional = []string{BFound, Coverage, Brier}

const (
	defaultWithin = 0.1
	// normalLimit is how many standard errors a 95% interval has on each side.
	normalLimit = 1.96
)

// IsOptional reports whether the text names one of them, with or without parameters.
func IsOptional(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return slices.Contains(Optional, name)
}

// Parse reads an optional metric, such as b_found:within=0.05. The text becomes its name.
func Parse(text string) (*Scorer, error) {
	name, parameters, hasParameters := strings.Cut(text, ":")
	m := &Metric{Name: text, Heading: text, High: 1}
	scorer := &Scorer{ID: text, Label: text, Builtin: m}
	switch {
	case name == BFound:
		within, err := parseWithin(parameters, hasParameters)
		if err != nil {
			return nil, err
		}
		m.makeBFound(within)
	case hasParameters:
		return nil, fmt.Errorf("%s has no parameters", name)
	case name == Coverage:
		m.Title = "coverage of B by ±1.96 standard errors"
		scorer.Needs = "standard_errors"
		m.Score = coverage
		m.Reveals = plugin.B
		m.Percent = 1
		m.HigherIsBetter = true
		m.Unranked = true // The best is 95%, not the highest.
	case name == Brier:
		m.Title = "Brier score of the link probabilities"
		scorer.Needs = "link_probability"
		m.Score = brier
		m.Reveals = plugin.Permutation
	default:
		return nil, fmt.Errorf("%.80s is no built-in metric", name)
	}
	if m.derive == nil {
		m.Scorer = text
	}
	return scorer, nil
}

func parseWithin(parameters string, given bool) (float64, error) {
	if !given {
		return defaultWithin, nil
	}
	text, ok := strings.CutPrefix(parameters, "within=")
	within := setting.Value{Text: text}.Float()
	if !ok || !(within > 0 && within < largestError) {
		return 0, errors.New("its one parameter is within, a relative error above 0, as in b_found:within=0.05")
	}
	return within, nil
}

// makeBFound needs only b_error, so every record has it.
func (m *Metric) makeBFound(within float64) {
	m.Title = "trials with B error at most " + setting.FormatNumber(within)
	m.Reveals = plugin.B
	m.Summary = Share
	m.HigherIsBetter = true
	m.SilenceCounts = true
	m.Percent = 1
	m.derive = func(v *Values) float64 {
		switch bError := v.Get(BError); {
		case bError <= within:
			return 1
		case bError > within:
			return 0
		default:
			return math.NaN()
		}
	}
}

func coverage(f Fit) float64 {
	if f.Coefficients == nil || f.StandardErrors == nil {
		return math.NaN()
	}
	gaps := f.gap().RawMatrix().Data
	covered := 0
	for i, standardError := range f.StandardErrors.RawMatrix().Data {
		if math.Abs(gaps[i]) <= normalLimit*standardError {
			covered++
		}
	}
	return float64(covered) / float64(len(gaps))
}

// brier has no value where the columns of Y have permutations of their own, since a row then has several links.
func brier(f Fit) float64 {
	if f.LinkProbability == nil || f.Truth.Permutation == nil {
		return math.NaN()
	}
	sum := 0.0
	for i, miss := range f.LinkProbability {
		if f.isRight(f.Permutation[i], f.Truth.Permutation[i]) {
			miss = 1 - miss
		}
		sum += miss * miss
	}
	return sum / float64(len(f.LinkProbability))
}
