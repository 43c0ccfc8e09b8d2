package metric

import (
	"maps"
	"slices"
)

// form is a set of the types that a plugin's value has had.
type form int

const (
	boolean form = 1 << iota
	// fraction is any number but 0 and 1.
	fraction
)

// Census finds the metrics of some records: the table's, then those of these scorers, and then any others
// that were seen. A plugin's metric whose name is not its alone gets the plugin's label too.
func Census(scorers []*Scorer, records ...*Values) []*Metric {
	others := map[string]bool{}
	forms := map[string]map[string]form{} // by scorer and name
	for _, s := range scorers {
		forms[s.ID] = map[string]form{}
	}
	for _, values := range records {
		for _, other := range values.Others() {
			others[other.Name] = true
		}
		for _, s := range scorers {
			scored, _ := values.ScoredBy(s.ID)
			for _, share := range scored.Shares {
				forms[s.ID][share.Name] |= boolean
			}
			for _, mean := range scored.Means {
				forms[s.ID][mean.Name] |= formOf(mean.Value)
			}
		}
	}
	metrics := slices.Clone(Table)
	labels := map[*Metric]string{}
	for _, s := range scorers {
		if s.Builtin != nil {
			metrics = append(metrics, s.Builtin)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(forms[s.ID])) {
			m := s.metric(name, forms[s.ID][name])
			labels[m] = s.Label
			metrics = append(metrics, m)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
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

func formOf(number float64) form {
	if number == 0 || number == 1 {
		return 0
	}
	return fraction
}
