package summary

import "github.com/unshuffle/unshuffle/internal/metric"

// firstValues sets the table's first metrics, in its order.
func firstValues(numbers ...float64) metric.Values {
	values := metric.NoValues()
	for i, v := range numbers {
		values.Set(metric.Table[i], v)
	}
	return values
}
