package kernel

import "math"

// Indexed is a value with its place before sorting.
type Indexed struct {
	Value float64
	Index int
}

// Sorted returns the values in rising order, and equal ones in the order given. None may be NaN.
// It is a radix sort, which has no comparisons to mispredict.
func Sorted(values []float64) []Indexed {
	order, next := make([]Indexed, len(values)), make([]Indexed, len(values))
	var counts [8][256]int
	for i, v := range values {
		order[i] = Indexed{v, i}
		key := sortKey(v)
		for place := range counts {
			counts[place][uint8(key>>(8*place))]++
		}
	}
	for place := range counts {
		starts, total := &counts[place], 0
		for digit, count := range starts {
			starts[digit] = total
			total += count
		}
		for _, item := range order {
			digit := uint8(sortKey(item.Value) >> (8 * place))
			next[starts[digit]] = item
			starts[digit]++
		}
		order, next = next, order
	}
	return order
}

// sortKey maps floats to integers in the same order.
func sortKey(v float64) uint64 {
	bits := int64(math.Float64bits(v + 0)) // Adding 0 turns −0 into 0.
	return uint64(bits ^ (bits>>63 | math.MinInt64))
}
