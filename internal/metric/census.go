package metric

import (
	"maps"
	"slices"
)

// Census finds the metrics of some records. The zero value has seen none.
type Census struct {
	others map[string]bool
	// isMean has the names that each scorer gave. One that was ever a number is no share.
	isMean map[string]map[string]bool
}

// Add looks at one record's values.
func (c *Census) Add(v *Values) {
	if v.later == nil {
		return
	}
	if c.others == nil {
		c.others = map[string]bool{}
		c.isMean = map[string]map[string]bool{}
	}
	for _, other := range v.Others() {
		c.others[other.Name] = true
	}
	for _, scored := range v.Scores() {
		if c.isMean[scored.Scorer] == nil {
			c.isMean[scored.Scorer] = map[string]bool{}
		}
		isMean := c.isMean[scored.Scorer]
		for _, share := range scored.Shares {
			if !isMean[share.Name] {
				isMean[share.Name] = false
			}
		}
		for _, mean := range scored.Means {
			isMean[mean.Name] = true
		}
	}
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
		for _, name := range slices.Sorted(maps.Keys(c.isMean[s.ID])) {
			m := s.metric(name, c.isMean[s.ID][name])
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

func (s *Scorer) metric(name string, isMean bool) *Metric {
	m := Unknown(name)
	m.Scorer = s.ID
	m.Unranked = false
	m.HigherIsBetter = slices.Contains(s.Higher, name)
	if !isMean {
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
