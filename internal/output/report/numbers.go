package report

import (
	"math"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/record"
)

// absent stands where there is no value.
const absent = "-"

// Number has three significant digits, or all the digits before the point.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return absent
	case v == 0:
		return "0"
	case size < 1e-4 || size >= 1e6:
		return strconv.FormatFloat(v, 'e', 1, 64)
	default:
		return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Floor(math.Log10(size*1.0005)))), 64)
	}
}

// percent never rounds to 0% or 100% what is not exactly that.
func percent(share float64, decimals int) string {
	if math.IsNaN(share) {
		return absent
	}
	if share == math.Trunc(share) {
		decimals = 0
	}
	for ; ; decimals++ {
		text := strconv.FormatFloat(100*share, 'f', decimals, 64)
		if shown, _ := strconv.ParseFloat(text, 64); share == math.Trunc(share) || shown != 0 && math.Abs(shown) != 100 || decimals >= 8 {
			return text + "%"
		}
	}
}

// Duration picks a unit that keeps seconds readable.
func Duration(seconds float64) string {
	switch {
	case math.IsNaN(seconds):
		return absent
	case seconds < 1e-3:
		return Number(seconds*1e6) + " µs"
	case seconds < 1:
		return Number(seconds*1e3) + " ms"
	default:
		return Number(seconds) + " s"
	}
}

// MetricValue writes v in the unit that suits the metric.
func MetricValue(m record.Metric, v float64) string {
	switch m {
	case record.Recovery:
		return percent(v, 1)
	case record.WrongRows:
		return percent(v, 2)
	case record.Seconds:
		return Duration(v)
	default:
		return Number(v)
	}
}

// Span writes an interval of a metric.
func Span(m record.Metric, low, high float64) string {
	switch {
	case math.IsNaN(low) || math.IsNaN(high):
		return absent
	case low < 0 || m == record.Seconds:
		return MetricValue(m, low) + " to " + MetricValue(m, high)
	default:
		return strings.TrimSuffix(MetricValue(m, low), "%") + "–" + MetricValue(m, high)
	}
}

// Exact writes v so that it reads back the same; NaN is an empty field.
func Exact(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
