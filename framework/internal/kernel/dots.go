package kernel

// DotLanes is the number of partial sums in a dot product, and of products that Dots makes at a time.
const DotLanes = 4

// Dots sets out[t] to [Dot] of the row and row picks[t] of rows, which are as long as it. The
// picks must be in range. It may use their capacity, and out's, up to a multiple of DotLanes.
func Dots(out, row, rows []float64, picks []int32) {
	if len(picks) == 0 {
		return
	}
	padded := (len(picks) + DotLanes - 1) / DotLanes * DotLanes
	clear(picks[len(picks):padded])
	Active.dots(out[:padded], row, rows, picks[:padded])
}

// Dot gives the same bits on every processor: it adds each product to the next lane in turn, and fuses none.
func Dot(a, b []float64) float64 {
	b = b[:len(a)]
	var s0, s1, s2, s3 float64
	for len(a) >= DotLanes && len(b) >= DotLanes {
		s0 += float64(a[0] * b[0])
		s1 += float64(a[1] * b[1])
		s2 += float64(a[2] * b[2])
		s3 += float64(a[3] * b[3])
		a, b = a[DotLanes:], b[DotLanes:]
	}
	switch len(a) {
	case 3:
		s2 += float64(a[2] * b[2])
		fallthrough
	case 2:
		s1 += float64(a[1] * b[1])
		fallthrough
	case 1:
		s0 += float64(a[0] * b[0])
	}
	return (s0 + s2) + (s1 + s3)
}

func dotsGo(out, row, rows []float64, picks []int32) {
	for t, pick := range picks {
		out[t] = Dot(row, rows[int(pick)*len(row):])
	}
}
