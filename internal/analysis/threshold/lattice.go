package threshold

import (
	"math"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/data"
)

// The range of SNR, as powers of ten, and the lattice's points in each decade.
const (
	lowestPower, highestPower = -2, 15
	perDecade                 = 100
)

// lattice lists the values of the axis from the hardest to the easiest.
func lattice(base data.Cell, axis string) (values []float64) {
	if axis == data.H {
		for h := base.N; h >= 2; h-- {
			if block := base.Count(data.Block); block == 0 || base.Value(data.Shuffle) == data.Uniform || data.Movable(base.N, h, block) {
				values = append(values, float64(h))
			}
		}
		return values
	}
	for step := lowestPower * perDecade; step <= highestPower*perDecade; step++ {
		// Three digits are the same on every processor, so stored records are found again.
		v, _ := strconv.ParseFloat(strconv.FormatFloat(math.Pow(10, float64(step)/perDecade), 'e', 2, 64), 64)
		values = append(values, v)
	}
	return values
}

func at(base data.Cell, axis string, value float64) data.Cell {
	if axis == data.H {
		base.H = int(value)
	} else {
		base.SNR = data.Ratio(value)
	}
	return base
}
