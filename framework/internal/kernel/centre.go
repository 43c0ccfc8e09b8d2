package kernel

import "math"

// TallyLanes is the number of values that Centre takes at a time.
const TallyLanes = 4

// Tally is what Centre needs, and what it adds up, for as many values as it takes at a time.
type Tally struct {
	Centre, Reach [TallyLanes]float64
	Sum, Squares  [TallyLanes]float64
}

// Centre writes from·scale − centre to the same places in to, which may be from. It adds up the results
// and their squares, with each pulled in to ±reach. The values go round the tallies' lanes in turn.
// The scale is a power of two or 0, so every path gives the same bits.
func Centre(to, from []float64, scale float64, tallies []Tally) {
	whole := len(from) - len(from)%(TallyLanes*len(tallies))
	if whole > 0 {
		Active.centre(to[:whole], from[:whole], scale, tallies)
	}
	centreGo(to[whole:], from[whole:], scale, tallies)
}

func centreGo(to, from []float64, scale float64, tallies []Tally) {
	next := 0
	for i, v := range from {
		tally, lane := &tallies[next], i%TallyLanes
		// The conversions keep a product from being fused with the sum that follows.
		v = float64(v*scale) - tally.Centre[lane]
		to[i] = v
		if math.Abs(v) > tally.Reach[lane] {
			v = math.Copysign(tally.Reach[lane], v)
		}
		tally.Sum[lane] += v
		tally.Squares[lane] += float64(v * v)
		if lane == TallyLanes-1 {
			next = (next + 1) % len(tallies)
		}
	}
}

// Magnitude returns a number with the exponent of the greatest magnitude, and no less than it. It is 0 only
// if all values are, and finite only if all are. It takes the largest upper and lower halves of the bits apart.
func Magnitude(values []float64) float64 {
	whole := len(values) - len(values)%TallyLanes
	var halves [2 * TallyLanes]uint32
	if whole > 0 {
		Active.halves(&halves, values[:whole])
	}
	halvesGo(&halves, values[whole:])
	lower := max(halves[0], halves[2], halves[4], halves[6])
	upper := max(halves[1], halves[3], halves[5], halves[7])
	return math.Float64frombits(uint64(upper)<<32 | uint64(lower))
}

// halvesGo raises an even entry to the largest lower half, and an odd one to the largest upper half.
func halvesGo(halves *[2 * TallyLanes]uint32, values []float64) {
	lower, upper := halves[0], halves[1]
	for _, v := range values {
		bits := math.Float64bits(math.Abs(v))
		lower = max(lower, uint32(bits))
		upper = max(upper, uint32(bits>>32))
	}
	halves[0], halves[1] = lower, upper
}
