package metric

import (
	"math"
	"slices"
)

// slots is the number of metrics that every record has a field for.
const slots = 6

// Values holds one fit's metrics, under any names. Millions are held at once, so the usual ones
// take no memory for their names.
type Values struct {
	usual  [slots]float64
	others []Named
}

// Named is a value of a metric that the first release did not have.
type Named struct {
	Name  string
	Value float64
}

// NoValues has nothing measured.
func NoValues() (values Values) {
	for i := range values.usual {
		values.usual[i] = math.NaN()
	}
	return values
}

// NewValues takes values of the table's first metrics, in its order.
func NewValues(numbers ...float64) Values {
	values := NoValues()
	for i, v := range numbers {
		values.Set(Table[i], v)
	}
	return values
}

// Get returns NaN for a metric that was not measured.
func (v *Values) Get(m *Metric) float64 {
	if m.Released() {
		return v.usual[m.slot-1]
	}
	for _, other := range v.others {
		if other.Name == m.Name {
			return other.Value
		}
	}
	return math.NaN()
}

// Set leaves any copy of the values as it was. NaN takes a value away.
func (v *Values) Set(m *Metric, value float64) {
	if m.Released() {
		v.usual[m.slot-1] = value
		return
	}
	v.others = slices.DeleteFunc(slices.Clone(v.others), func(other Named) bool { return other.Name == m.Name })
	if !math.IsNaN(value) {
		v.others = append(v.others, Named{m.Name, value})
	}
}

// Others lists the values of metrics that the first release did not have.
func (v *Values) Others() []Named { return v.others }
