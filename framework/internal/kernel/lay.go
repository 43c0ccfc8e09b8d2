package kernel

import "math"

// layLanes is the number of rows that the vector versions of Lay take at a time.
const layLanes = 4

// Axis is what Lay needs to know of one coordinate.
type Axis struct{ Stretch, Reach, Tilt float64 }

// Lay stretches up to a Panel of rows, and writes them in float32 as the columns of a panel. It gives
// each row its square and its price. A stretched value v adds v·tilt and v²/2 to the price, but past the
// reach that parabola goes on straight. Every path gives the same bits.
func Lay(panel []float32, squares, prices, rows []float64, axes []Axis) {
	k := len(axes)
	count := len(rows) / k
	_, _, _ = panel[(k-1)*Panel+count-1], squares[count-1], prices[count-1]
	whole := count - count%layLanes
	if whole > 0 {
		Active.lay(panel, squares[:whole], prices, rows, axes)
	}
	layGo(panel[whole:], squares[whole:count], prices[whole:], rows[whole*k:], axes)
}

func layGo(panel []float32, squares, prices, rows []float64, axes []Axis) {
	for j := range squares {
		var square, price float64
		for c, axis := range axes {
			// The conversions keep a product from being fused with the sum that follows.
			v := float64(rows[j*len(axes)+c] * axis.Stretch)
			panel[c*Panel+j] = float32(v)
			square += float64(v * v)
			inner := v
			if math.Abs(v) > axis.Reach {
				inner = math.Copysign(axis.Reach, v)
			}
			price += float64(inner*(v-float64(inner/2))) + float64(v*axis.Tilt)
		}
		squares[j], prices[j] = square, price
	}
}
