package kernel

// Scatter adds row i of rows to row groups[i] of sums. The rows of both are contiguous and of this
// width, and every group must be a row of sums.
func Scatter(sums, rows []float64, groups []int32, width int) {
	_ = rows[len(groups)*width-1]
	Active.scatter(sums, rows, groups, width)
}

func scatterGo(sums, rows []float64, groups []int32, width int) {
	for i, group := range groups {
		sum := sums[int(group)*width:][:width]
		for j, v := range rows[i*width:][:width] {
			sum[j] += v
		}
	}
}
