package study

import "go.yaml.in/yaml/v3"

// Limits on a study. Each is checked before the work that it bounds.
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

// itemsUpTo is items for a list that has a limit.
func (n node) itemsUpTo(limit int) ([]node, error) {
	if n.Kind == yaml.SequenceNode && len(n.Content) > limit {
		return nil, n.errorf("the study has %d %s, and the limit is %d; split it", len(n.Content), n.key, limit)
	}
	return n.items()
}
