package threshold

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
)

// Lattices are made of short decimals, which are the same on every processor, so that stored
// records are found again.

// The range of SNR, as powers of ten, and the lattice's points in each decade.
const (
	lowestPower, highestPower = -2, 15
	perDecade                 = 100
)

// SNRLattice is the default one along SNR, from the hardest value to the easiest.
func SNRLattice() (values []float64) {
	for step := lowestPower * perDecade; step <= highestPower*perDecade; step++ {
		values = append(values, stats.Round(math.Pow(10, float64(step)/perDecade), 3))
	}
	return values
}

// HLattice is the default one along h.
func HLattice(n int) (values []float64) {
	for h := n; h >= 2; h-- {
		values = append(values, float64(h))
	}
	return values
}

// lattice runs from the hard end to the easy one, and includes both. A range of a decade or more
// has every number of three digits, and any other has 100 to 1,000 equal steps.
func lattice(easy, hard float64, whole bool) []float64 {
	low := min(easy, hard)
	high := max(easy, hard)
	var inner []float64
	switch {
	case whole && low == 0:
		inner = threeDigits(1, high)
	case low > 0 && high >= 10*low:
		inner = threeDigits(low, high)
	default:
		inner = equalSteps(low, high)
	}
	inner = slices.DeleteFunc(inner, func(v float64) bool { return v < low || v > high || whole && v != math.Trunc(v) })
	values := slices.Compact(slices.Concat([]float64{low}, inner, []float64{high}))
	if hard > easy {
		slices.Reverse(values)
	}
	return values
}

func threeDigits(low, high float64) (values []float64) {
	for power := exponent(low); power <= exponent(high); power++ {
		for digits := 100; digits < 1000; digits++ {
			values = append(values, decimal(digits, power-2))
		}
	}
	return values
}

func equalSteps(low, high float64) (values []float64) {
	// Ends that agree in twelve digits would otherwise ask for more digits than a number has.
	power := max(exponent(high-low)-2, exponent(max(high, -low))-12, -300)
	first := int(low/decimal(1, power)) - 1
	for step := first; decimal(step, power) < high; step++ {
		values = append(values, decimal(step, power))
	}
	return values
}

// exponent is the power of ten of a number's first digit.
func exponent(v float64) int {
	_, text, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(text)
	return power
}

func decimal(digits, power int) float64 {
	v, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, power), 64)
	return v
}
