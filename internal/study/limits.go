package study

// Limits on a study. Each is checked as the work that it bounds is done, or before.
const (
	// MaxCells is the most cells in a study.
	MaxCells = 100_000
	// maxCellBytes bounds the text of all cells, each of which repeats the entries of b.
	maxCellBytes = 64 << 20

	maxFileBytes = 1 << 20
	// maxExpandedBytes bounds what a small file can stand for.
	maxExpandedBytes = 4 << 20

	maxEstimators = 1000
	maxParameters = 1000 // of one estimator
	maxClaims     = 10_000
	maxFigures    = 100
)

// separatorBytes is what a key or a value takes in a file besides its text, as in ", ".
const separatorBytes = 2

// spend counts bytes towards the size that the study would have if it were written out.
func (n node) spend(bytes int) error {
	n.expandedBytes += bytes
	if n.expandedBytes > maxExpandedBytes {
		return n.errorf("with its aliases, merges, ranges and params written out, "+
			"the study passes the limit of %d MiB here; split it", maxExpandedBytes>>20)
	}
	return nil
}

// tooMany is the error of a list that has passed its limit.
func (n node) tooMany(count, limit int, what string) error {
	return n.errorf("there are at least %d %s, and the limit is %d; split the study", count, what, limit)
}
