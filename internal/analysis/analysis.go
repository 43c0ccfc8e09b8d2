// Package analysis is how the analyses below it ask for trials: needs go into a [Source], and
// records come out. They own their results' types, which the output packages only render.
package analysis

import (
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Side is an estimator in a cell.
type Side struct {
	Label string
	Cell  data.Cell
}

// Need asks for a side's trials 0 to Trials−1.
type Need struct {
	Side
	Trials int
}

// Source returns a series for each need, in order. It may fit trials, or only look them up.
type Source func([]Need) ([]record.Series, error)
