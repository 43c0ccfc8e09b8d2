package metric

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Limits on the values that a plugin names itself.
const (
	maxNamed     = 100
	maxNameBytes = 80
	// smallestValue keeps a variance from vanishing, which would give an interval of no width.
	smallestValue = 1e-100
)

// Scorer is a source of metrics that a study has asked for: a built-in one, or a plugin. Run files list them.
type Scorer struct {
	// ID marks its scores in records. It is a built-in's text, or a plugin's tag and then its parameters.
	ID    string `json:"id"`
	Label string `json:"label"`
	// Builtin is nil for a plugin, whose metrics are known only from its scores.
	Builtin *Metric `json:"-"`
	// Needs names the optional part of an answer without which a built-in one has no value.
	Needs string `json:"-"`
	// Higher and Lower name those of a plugin's metrics that go against the usual direction.
	Higher []string `json:"higher_is_better,omitempty"`
	Lower  []string `json:"lower_is_better,omitempty"`
}

// Stored reports whether it needs an estimate, so that its scores are part of a record.
func (s *Scorer) Stored() bool { return s.Builtin == nil || s.Builtin.derive == nil }

// Score applies a built-in scorer.
func (s *Scorer) Score(fit Fit) Scored {
	scored := Scored{Scorer: s.ID}
	if v := s.Builtin.Score(fit); !math.IsNaN(v) {
		scored.Means = []Named{{s.Builtin.Name, v}}
	}
	return scored
}

// Accept takes a plugin's scores. One that cannot be used costs no other.
func (s *Scorer) Accept(means map[string]float64, shares map[string]bool) Scored {
	counted := map[string]float64{}
	for name, hit := range shares {
		counted[name] = map[bool]float64{true: 1}[hit]
	}
	scored := Scored{Scorer: s.ID}
	var ofMeans, ofShares []string
	scored.Means, ofMeans = usable(means)
	scored.Shares, ofShares = usable(counted)
	scored.Problem = strings.Join(append(ofMeans, ofShares...), "; ")
	return scored
}

// AddExtras takes an estimator's own numbers, and says why it leaves any out.
func (v *Values) AddExtras(extras map[string]float64) (problems []string) {
	named, problems := usable(extras)
	for _, extra := range named {
		if reserved(extra.Name) {
			problems = append(problems, extra.Name+" is the name of a built-in metric")
		} else {
			v.Set(Unknown(extra.Name), extra.Value)
		}
	}
	return problems
}

// usable sorts values by name. NaN means that one does not apply, which is no problem.
func usable(values map[string]float64) (named []Named, problems []string) {
	if len(values) > maxNamed {
		return nil, []string{fmt.Sprintf("there are %d values, and the limit is %d", len(values), maxNamed)}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch v := values[name]; {
		case name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, unicode.IsControl):
			problem := fmt.Sprintf("%.40q is no name; use 1 to %d bytes on one line", name, maxNameBytes)
			problems = append(problems, problem)
		case math.Abs(v) > largestError:
			problems = append(problems, fmt.Sprintf("%s is infinite or beyond ±%g", name, largestError))
		case math.Abs(v) < smallestValue:
			named = append(named, Named{name, 0})
		case !math.IsNaN(v):
			named = append(named, Named{name, v})
		}
	}
	return named, problems
}

// reserved reports whether a name means one of ours in claims and figures.
func reserved(name string) bool {
	return Find(Table, name) != nil || name == TimeRatio || IsOptional(name)
}
