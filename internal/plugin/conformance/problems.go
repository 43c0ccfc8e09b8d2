package conformance

import (
	"context"
	"fmt"
	"math"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

type problem struct {
	name string
	cell data.Cell
}

// cell has a Gaussian B, which unlike the default is not its own transpose.
func cell(n, p, m, h int, snr float64) data.Cell {
	return data.PaperCell(n, p, m, h, snr).With(data.B, data.Gaussian)
}

var ordinary = cell(120, 6, 4, 20, 1e4)

// shapes depart from the ordinary problem in one way each, so that a failure names its cause.
var shapes = []problem{
	{"one response (m = 1)", cell(120, 6, 1, 20, 1e4)},
	{"one predictor (p = m = 1)", cell(120, 1, 1, 20, 1e12)},
	{"as many responses as predictors (m = p)", cell(120, 6, 6, 12, 1e4)},
	{"more responses than predictors (m > p)", cell(120, 4, 9, 20, 1e4)},
	{"few rows (n = 8)", cell(8, 2, 2, 5, 1e6)},
}

// fallbacks are tried in turn for an estimator that declines the ordinary problem. Published
// methods often need one response, few predictors, few rows, a full rank or no noise.
var fallbacks = []data.Cell{
	cell(120, 6, 1, 20, 1e8), cell(120, 6, 6, 20, 1e4), cell(120, 4, 9, 20, 1e4), cell(120, 2, 2, 20, 1e6),
	cell(120, 2, 1, 20, 1e10), cell(120, 1, 4, 20, 1e6), cell(120, 1, 1, 20, 1e12),
	cell(30, 2, 2, 8, 1e6), cell(30, 2, 1, 8, 1e8), cell(8, 2, 2, 5, 1e6), cell(8, 2, 1, 5, 1e8), cell(6, 1, 1, 4, 1e8),
	cell(120, 6, 4, 20, math.Inf(1)), cell(120, 6, 6, 20, math.Inf(1)), cell(30, 2, 1, 8, math.Inf(1)),
	cell(1000, 6, 4, 100, 1e4), cell(500, 50, 20, 125, 100), cell(1000, 3, 1, 100, 1e12),
}

// suitableProblems varies the first problem that the estimator accepts, and adds the other shapes.
func suitableProblems(ctx context.Context, e *host.Estimator, options host.Options) ([]problem, error) {
	session := host.NewSession(options)
	defer session.Close()
	base := ordinary
	candidates := append([]data.Cell{ordinary}, fallbacks...)
	if e.Told.Side() != "" {
		for _, candidate := range candidates {
			candidates = append(candidates, told(candidate))
		}
	}
	for _, candidate := range candidates {
		a, err := try(ctx, session, e, trial{candidate, 0})
		if err != nil {
			return nil, err
		}
		if a.answer.NotApplicable == "" {
			base = candidate
			break
		}
	}
	problems := append(variations(base), shapes...)
	if base.TellsBlocks() { // It declines a problem unless it is told.
		for i := range problems {
			problems[i].cell = told(problems[i].cell)
		}
	}
	return append(problems, sideProblems(e, base)...), nil
}

func variations(base data.Cell) []problem {
	with := func(h int, snr float64) data.Cell { return cell(base.N, base.P, base.M, h, snr) }
	first := "an ordinary problem"
	if base != ordinary {
		first = fmt.Sprintf("a problem that it accepts (n %d, p %d, m %d)", base.N, base.P, base.M)
	}
	return []problem{
		{first, base},
		{"no row moved (h = 0)", with(0, float64(base.SNR))},
		{"every row moved (h = n)", with(base.N, float64(base.SNR))},
		{"no noise (σ = 0)", with(base.H, math.Inf(1))},
		{"a perfect fit (h = 0, σ = 0)", with(0, math.Inf(1))},
	}
}
