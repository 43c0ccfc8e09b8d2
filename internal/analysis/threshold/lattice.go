package threshold

import (
	"math"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// The axes that can be varied.
const (
	SNR = "snr"
	H   = "h"
)

// The range of SNR, as powers of ten, and the lattice's points in each decade.
const (
	lowestPower, highestPower = -2, 15
	perDecade                 = 100
)

// lattice lists the values of the axis from the hardest to the easiest.
func lattice(base synth.Cell, axis string) (values []float64) {
	if axis == H {
		for h := base.N; h >= 2; h-- {
			if base.Block == 0 || synth.Movable(base.N, h, base.Block) {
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

func at(base synth.Cell, axis string, value float64) synth.Cell {
	if axis == H {
		base.H = int(value)
	} else {
		base.SNR = synth.Ratio(value)
	}
	return base
}
