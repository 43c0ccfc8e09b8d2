package metric

import (
	"maps"
	"slices"
)

// Census finds the metrics of some records. The zero value has seen none.
type Census struct {
	others map[string]bool
	// forms has those that each scorer's values took, by name.
	forms map[string]map[string]form
}

// form is a set of the types that a plugin's value has had.
type form int

const (
	boolean form = 1 << iota
	// fraction is any number but 0 and 1.
	fraction
)

// Add looks at one record's values.
func (c *Census) Add(v *Values) {
	if v.named == nil {
		return
	}
	if c.others == nil {
		c.others = map[string]bool{}
		c.forms = map[string]map[string]form{}
	}
	for _, other := range v.Others() {
		c.others[other.Name] = true
	}
	for _, scored := range v.Scores() {
		if c.forms[scored.Scorer] == nil {
			c.forms[scored.Scorer] = map[string]form{}
		}
		forms := c.forms[scored.Scorer]
		for _, share := range scored.Shares {
			forms[share.Name] |= boolean
		}
		for _, mean := range scored.Means {
			forms[mean.Name] |= formOf(mean.Value)
		}
	}
}

func formOf(number float64) form {
	if number == 0 || number == 1 {
		return 0
	}
	return fraction
}

// Metrics lists the table's, then those of these scorers, and then any others that were seen.
// A plugin's metric whose name is not its alone gets the plugin's label too.
func (c *Census) Metrics(scorers []*Scorer) []*Metric {
	metrics := slices.Clone(Table)
	labels := map[*Metric]string{}
	for _, s := range scorers {
		if s.Builtin != nil {
			metrics = append(metrics, s.Builtin)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(c.forms[s.ID])) {
			m := s.metric(name, c.forms[s.ID][name])
			labels[m] = s.Label
			metrics = append(metrics, m)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.others)) {
		if Find(Table, name) == nil {
			metrics = append(metrics, Unknown(name))
		}
	}
	qualify(metrics, labels)
	return metrics
}

// metric makes a share of booleans, even with some 0s and 1s among them, as Python's "and" gives.
// Booleans among other numbers make a mean whose better side is unknown, unless the plugin names it.
func (s *Scorer) metric(name string, seen form) *Metric {
	m := Unknown(name)
	m.Scorer = s.ID
	m.HigherIsBetter = slices.Contains(s.Higher, name)
	m.Unranked = seen == boolean|fraction && !m.HigherIsBetter && !slices.Contains(s.Lower, name)
	if seen == boolean {
		m.Summary = Share
		m.Low, m.High = 0, 1
		m.Percent = 1
		m.HigherIsBetter = !slices.Contains(s.Lower, name)
	}
	return m
}

func qualify(metrics []*Metric, labels map[*Metric]string) {
	uses := map[string]int{}
	for _, m := range metrics {
		uses[m.Name]++
	}
	for m, label := range labels {
		if uses[m.Name] > 1 || reserved(m.Name) {
			m.key = m.Name
			m.Name += " (" + label + ")"
			m.Heading = m.Name
			m.Title = m.Name
		}
	}
}
