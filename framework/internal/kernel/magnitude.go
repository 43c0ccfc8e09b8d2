package kernel

import "math"

// magnitudeLanes is the number of values that Magnitude takes at a time.
const magnitudeLanes = 4

// Magnitude returns a number with the exponent of the greatest magnitude, and no less than it. It is 0 only
// if all values are, and finite only if all are. It takes the largest upper and lower halves of the bits apart.
func Magnitude(values []float64) float64 {
	whole := len(values) - len(values)%magnitudeLanes
	var halves [2 * magnitudeLanes]uint32
	if whole > 0 {
		Active.halves(&halves, values[:whole])
	}
	halvesGo(&halves, values[whole:])
	lower := max(halves[0], halves[2], halves[4], halves[6])
	upper := max(halves[1], halves[3], halves[5], halves[7])
	return math.Float64frombits(uint64(upper)<<32 | uint64(lower))
}

// halvesGo raises an even entry to the largest lower half, and an odd one to the largest upper half.
func halvesGo(halves *[2 * magnitudeLanes]uint32, values []float64) {
	lower, upper := halves[0], halves[1]
	for _, v := range values {
		bits := math.Float64bits(math.Abs(v))
		lower = max(lower, uint32(bits))
		upper = max(upper, uint32(bits>>32))
	}
	halves[0], halves[1] = lower, upper
}
