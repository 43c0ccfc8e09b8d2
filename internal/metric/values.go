package metric

import (
	"math"
	"slices"
)

// slots is the number of metrics that every record has a field for.
const slots = 6

// agreement allows for another processor's last bits.
const agreement = 1e-9

// Values holds one fit's metrics, under any names. Millions are held at once, so the usual ones
// take no memory for their names.
type Values struct {
	usual [slots]float64
	// named is nil if there is nothing in it. Copies share it, so it is never changed.
	named *named
}

type named struct {
	others []Named
	scored []Scored
}

// Named is a value of a metric that has no field of its own.
type Named struct {
	Name  string
	Value float64
}

// Scored is what one scorer made of a fit.
type Scored struct {
	// Scorer is its ID.
	Scorer        string
	Means, Shares []Named
	// Problem says why some or all of its values are missing.
	Problem string
}

// NoValues has nothing measured.
func NoValues() (values Values) {
	for i := range values.usual {
		values.usual[i] = math.NaN()
	}
	return values
}

// Get returns NaN for a metric that was not measured.
func (v *Values) Get(m *Metric) float64 {
	switch {
	case m.Core():
		return v.usual[m.slot-1]
	case m.derive != nil:
		return m.derive(v)
	case m.Scorer == "":
		return valueOf(m.storedName(), v.Others())
	}
	scored, _ := v.ScoredBy(m.Scorer)
	return valueOf(m.storedName(), scored.Means, scored.Shares)
}

func valueOf(name string, lists ...[]Named) float64 {
	for _, list := range lists {
		for _, own := range list {
			if own.Name == name {
				return own.Value
			}
		}
	}
	return math.NaN()
}

// Set is for a metric that has no scorer. It leaves any copy of the values as it was. NaN takes a
// value away.
func (v *Values) Set(m *Metric, value float64) {
	if m.Core() {
		v.usual[m.slot-1] = value
		return
	}
	others := slices.DeleteFunc(slices.Clone(v.Others()), func(other Named) bool { return other.Name == m.Name })
	if !math.IsNaN(value) {
		others = append(others, Named{m.Name, value})
	}
	v.named = &named{others, v.Scores()}
}

// Others lists the values of the further metrics that have no scorer, such as an estimator's extras.
func (v *Values) Others() []Named {
	if v.named == nil {
		return nil
	}
	return v.named.others
}

// Scores has an entry for each scorer that has seen the fit.
func (v *Values) Scores() []Scored {
	if v.named == nil {
		return nil
	}
	return v.named.scored
}

// ScoredBy returns the entry of the scorer with this ID, and whether there is one.
func (v *Values) ScoredBy(scorer string) (Scored, bool) {
	for _, scored := range v.Scores() {
		if scored.Scorer == scorer {
			return scored, true
		}
	}
	return Scored{}, false
}

// AddScores replaces an earlier entry of the scorer only if that had a problem.
func (v *Values) AddScores(scored Scored) {
	if earlier, ok := v.ScoredBy(scored.Scorer); ok && earlier.Problem == "" {
		return
	}
	all := slices.DeleteFunc(slices.Clone(v.Scores()), func(own Scored) bool { return own.Scorer == scored.Scorer })
	v.named = &named{v.Others(), append(all, scored)}
}

// Agrees reports whether a later fit had the same accuracy.
func (v *Values) Agrees(again *Values) bool {
	for _, m := range Table {
		before := v.Get(m)
		now := again.Get(m)
		addedSince := !m.Core() && math.IsNaN(before)
		if m.Timed || addedSince {
			continue
		}
		if math.IsNaN(before) != math.IsNaN(now) || math.Abs(before-now) > agreement*max(1, math.Abs(before)) {
			return false
		}
	}
	return true
}
