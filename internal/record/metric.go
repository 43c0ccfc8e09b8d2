package record

import (
	"math"
	"slices"
)

// Metric is one measure of a fit.
type Metric int

// The metrics, in the order reports list them.
const (
	Recovery Metric = iota
	WrongRows
	PermDistance
	BError
	FitError
	Seconds
	NumMetrics
)

// MetricNames holds each metric's name in files and reports.
var MetricNames = []string{"recovery", "wrong_rows", "perm_distance", "b_error", "fit_error", "seconds"}

func (m Metric) String() string { return MetricNames[m] }

// ParseMetric finds a metric by name.
func ParseMetric(name string) (Metric, bool) {
	i := slices.Index(MetricNames, name)
	return Metric(i), i >= 0
}

// Ceiling is the metric's largest possible value. The smallest is 0.
func (m Metric) Ceiling() float64 {
	if m == Recovery || m == WrongRows {
		return 1
	}
	return math.Inf(1)
}

// Values holds one fit's metrics. NaN marks one that was not measured.
type Values [NumMetrics]float64

// NoValues has nothing measured.
func NoValues() (values Values) {
	for m := range values {
		values[m] = math.NaN()
	}
	return values
}
