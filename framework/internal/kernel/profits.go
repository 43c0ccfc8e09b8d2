package kernel

// Strip is the number of columns that Profits takes at a time.
const Strip = 16

// Profits fills out with the first row of columns, plus row times the others, and returns the
// position of its first largest entry. Each row of columns is as long as out, which is a multiple of
// Strip. No entry may be NaN.
func Profits(out, row, columns []float64) (best int) {
	_ = columns[(len(row)+1)*len(out)-1]
	return Active.profits(out, row, columns)
}

func profitsGo(out, row, columns []float64) (best int) {
	copy(out, columns)
	for l, factor := range row {
		for j, v := range columns[(l+1)*len(out):][:len(out)] {
			out[j] += factor * v
		}
	}
	for j, v := range out {
		if v > out[best] {
			best = j
		}
	}
	return best
}

// Exceeding marks, from the lowest bit, the profits that are above the floor. They fill one to four strips.
func Exceeding(profits []float64, floor float64) uint64 { return Active.exceeding(profits, floor) }

func exceedingGo(profits []float64, floor float64) (mask uint64) {
	for j, v := range profits {
		if v > floor {
			mask |= 1 << j
		}
	}
	return mask
}
