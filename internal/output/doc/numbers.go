package doc

import (
	"fmt"
	"math"
	"strconv"
)

// Absent stands where there is no value.
const Absent = "-"

// Number has three significant digits, or all the digits before the point.
func Number(v float64) string {
	size := math.Abs(v)
	switch {
	case math.IsNaN(v):
		return Absent
	case v == 0:
		return "0"
	case size < 1e-4 || size >= 1e6:
		return strconv.FormatFloat(v, 'e', 1, 64)
	default:
		return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Floor(math.Log10(size*1.0005)))), 64)
	}
}

// Percent never rounds to 0% or 100% what is not exactly that.
func Percent(share float64, decimals int) string {
	if math.IsNaN(share) {
		return Absent
	}
	if share == math.Trunc(share) {
		decimals = 0
	}
	for ; ; decimals++ {
		text := strconv.FormatFloat(100*share, 'f', decimals, 64)
		shown, _ := strconv.ParseFloat(text, 64)
		roundedToAnEnd := share != math.Trunc(share) && (shown == 0 || math.Abs(shown) == 100)
		if !roundedToAnEnd || decimals >= 8 {
			return text + "%"
		}
	}
}

// Duration picks a unit that keeps seconds readable.
func Duration(seconds float64) string {
	switch {
	case math.IsNaN(seconds):
		return Absent
	case seconds < 1e-3:
		return Number(seconds*1e6) + " µs"
	case seconds < 1:
		return Number(seconds*1e3) + " ms"
	default:
		return Number(seconds) + " s"
	}
}

// Count puts a number before a noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
