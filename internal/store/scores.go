package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unique"

	"github.com/unshuffle/unshuffle/internal/metric"
)

// Scores is what one scorer made of a fit, as a line has it.
type Scores struct {
	Means   map[string]float64 `json:"means,omitempty"`
	Shares  map[string]float64 `json:"shares,omitempty"`
	Problem string             `json:"problem,omitempty"`
}

func encodeNamed(values []metric.Named) map[string]float64 {
	encoded := map[string]float64{}
	for _, v := range values {
		encoded[v.Name] = v.Value
	}
	return encoded
}

// decodeNamed keeps one copy of each name, since a million lines may repeat it.
func decodeNamed(encoded map[string]float64) (values []metric.Named) {
	for _, name := range slices.Sorted(maps.Keys(encoded)) {
		values = append(values, metric.Named{Name: unique.Make(name).Value(), Value: encoded[name]})
	}
	return values
}

func (l *Line) setNamedValues(values *metric.Values) {
	l.Metrics = encodeNamed(values.Others())
	l.Scores = map[string]Scores{}
	for _, scored := range values.Scores() {
		l.Scores[scored.Scorer] = Scores{encodeNamed(scored.Means), encodeNamed(scored.Shares), scored.Problem}
	}
}

func (l *Line) addNamedValues(values *metric.Values, run *Run) error {
	if l.Metrics == nil && l.Scores == nil {
		return nil
	}
	for _, other := range decodeNamed(l.Metrics) {
		values.Set(cmp.Or(metric.Find(metric.Table, other.Name), metric.Unknown(other.Name)), other.Value)
	}
	for _, id := range slices.Sorted(maps.Keys(l.Scores)) {
		scores := l.Scores[id]
		for name, v := range scores.Shares {
			if v != 0 && v != 1 {
				return fmt.Errorf("the share %s is %v", name, v)
			}
		}
		values.AddScores(metric.Scored{
			Scorer: unique.Make(run.retagged(id)).Value(), Problem: scores.Problem,
			Means: decodeNamed(scores.Means), Shares: decodeNamed(scores.Shares),
		})
	}
	return nil
}
