package fitreport

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

const (
	// Beyond mostDecimals, or from largestPlain on, a number has an exponent.
	mostDecimals = 7
	largestPlain = 1e9
)

// digitsFor has a format for each term: two digits of its standard error, or without one so many of
// its value. The terms then all take the most decimals that any needs, so that their points align.
func digitsFor(terms []fit.Term, significant int) (formats []func(float64) string) {
	needs := make([]int, len(terms))
	for i, t := range terms {
		size := math.Abs(t.Estimate)
		switch {
		case size >= largestPlain:
			needs[i] = math.MaxInt
		case t.Error > 1e-6*size:
			needs[i] = 1 - int(math.Floor(math.Log10(t.Error)))
		case t.High-t.Low > 1e-5*size && size > 0: // An interval is about four standard errors wide.
			needs[i] = 1 - int(math.Floor(math.Log10(min((t.High-t.Low)/4, size))))
		case size > 0:
			needs[i] = significant - 1 - int(math.Floor(math.Log10(size)))
		}
	}
	plain := slices.DeleteFunc(slices.Clone(needs), func(decimals int) bool { return decimals > mostDecimals })
	shared := slices.Max(append(plain, 0))
	for _, decimals := range needs {
		formats = append(formats, func(v float64) string {
			switch {
			case math.IsNaN(v):
				return doc.Absent
			case math.IsInf(v, 0):
				return infinity(v)
			case decimals > mostDecimals:
				return strconv.FormatFloat(v, 'g', 4, 64)
			default:
				return strconv.FormatFloat(v, 'f', shared, 64)
			}
		})
	}
	return formats
}

func infinity(v float64) string { return strings.ToLower(strings.TrimPrefix(fmt.Sprint(v), "+")) }

// ratioDigits gives three digits, or as many as tell a ratio near 1 from its interval's ends.
func ratioDigits(t fit.Term) func(float64) string {
	digits := 3
	if width := (t.High - t.Low) / t.Estimate; width > 0 && width < 1 {
		digits = min(max(digits, 2-int(math.Floor(math.Log10(width)))), mostDecimals)
	}
	return func(v float64) string {
		switch {
		case math.IsNaN(v):
			return doc.Absent
		case math.IsInf(v, 0):
			return infinity(v)
		}
		return strings.TrimSuffix(fmt.Sprintf("%#.*g", digits, v), ".")
	}
}

func pValue(p float64) string {
	switch {
	case math.IsNaN(p):
		return doc.Absent
	case p < 0.001:
		return "<0.001"
	default:
		return strconv.FormatFloat(p, 'f', 3, 64)
	}
}
