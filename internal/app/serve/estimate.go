package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/study"
)

func (c *call) estimate(ctx context.Context) error {
	r := c.request
	problem, err := r.problem()
	if err != nil {
		return err
	}
	settings := study.Settings{Seed: r.setting("seed"), Threads: r.setting("threads"), Timeout: r.setting("timeout")}
	for _, language := range bridge.Languages {
		settings.SetInterpreter(language, r.setting(language.Setting))
	}
	answer, err := c.app.Estimate(ctx, &c.kept, r.Text("estimator"), problem, settings)
	if err != nil {
		return err
	}
	c.add(
		wholes("permutation", answer.Permutation), matrix("coefficients", answer.Coefficients),
		matrix("standard_errors", answer.StandardErrors), number("moved_share", answer.MovedShare),
		vector("in_place", answer.InPlace), vector("link_probability", answer.LinkProbability),
		whole("iterations", answer.Iterations), pipe.FlagField("converged", !answer.Capped),
		pipe.TextField("method", answer.Method), number("seconds", &answer.Seconds), texts("doubts", answer.Doubts),
	)
	for _, name := range slices.Sorted(maps.Keys(answer.Extras)) {
		c.add(number("extras."+name, new(answer.Extras[name])))
	}
	c.notes.add(answer.Doubts...)
	for _, warning := range answer.Warnings {
		if !slices.Contains(answer.Doubts, warning) {
			c.notes.add(warning)
		}
	}
	if answer.Capped {
		c.notes.add("it hit its iteration cap")
	}
	return nil
}

func (c *call) match(ctx context.Context) error {
	y, f, side, err := c.request.pair("F")
	if err != nil {
		return err
	}
	if y.RawMatrix().Cols != f.RawMatrix().Cols {
		return fmt.Errorf("Y has %d columns and F has %d; they must be the same", //nolint:staticcheck // Y is a name.
			y.RawMatrix().Cols, f.RawMatrix().Cols)
	}
	perm, err := assign.NewPartition(side.Blocks, side.Trusted).Match(ctx, y, f)
	c.add(wholes("permutation", perm))
	return err
}

// pair reads Y, the matrix whose rows it is matched to, and what is known of the links.
func (r request) pair(other string) (y, x *mat.Dense, side data.Side, err error) {
	y, errY := r.finite("Y")
	x, errX := r.finite(other)
	blocks, errBlocks := r.finite("blocks")
	scores, errScores := r.finite("scores")
	trusted := r.matrix("trusted")
	if err := cmp.Or(errX, errY, errBlocks, errScores, linked.CheckTrusted(trusted)); err != nil {
		return nil, nil, side, err
	}
	n := x.RawMatrix().Rows
	if rows := y.RawMatrix().Rows; rows > n {
		const text = "there are %d rows in Y and only %d in %s; each needs its own"
		return nil, nil, side, fmt.Errorf(text, rows, n, other)
	}
	for i, part := range []*mat.Dense{blocks, trusted, scores} {
		if part != nil && part.RawMatrix().Rows != n {
			name := []string{"blocks", "trusted", "scores"}[i]
			return nil, nil, side, fmt.Errorf("%s has %d rows and %s has %d", name, part.RawMatrix().Rows, other, n)
		}
	}
	side = data.Side{Trusted: linked.TrustedRows(trusted), Scores: scores}
	if blocks != nil {
		side.Blocks = data.Numbered(r.numbers("blocks"))
	}
	return y, x, side, nil
}

func (r request) problem() (p data.Problem, err error) {
	p.Y, p.X, p.Side, err = r.pair("X")
	if err != nil {
		return p, err
	}
	p.B, err = r.finite("B")
	p.Sigma = r.number("sigma", math.NaN())
	p.H = int(r.number("h", -1))
	p.Permutation = r.wholes("permutation")
	return p, cmp.Or(err, r.checkTruth(p))
}

func (r request) checkTruth(p data.Problem) error {
	n, predictors := p.X.Dims()
	rows, responses := p.Y.Dims()
	if p.B != nil {
		if height, width := p.B.Dims(); height != predictors || width != responses {
			return fmt.Errorf("the given B is %d×%d, and must be p×m = %d×%d", height, width, predictors, responses)
		}
	}
	if sigma := r.number("sigma", 0); !(sigma >= 0 && sigma <= math.MaxFloat64) {
		return fmt.Errorf("sigma %v: use a finite number, 0 or more", sigma)
	}
	if h := r.number("h", 0); h != math.Trunc(h) || h < 0 || h > float64(n) {
		return fmt.Errorf("h %v: use a whole number of rows from 0 to %d", h, n)
	}
	if p.Permutation != nil && !isPermutation(r.numbers("permutation"), rows, n) {
		return errors.New("permutation must name a different row of X for each row of Y; " +
			"Python counts them from 0, and R from 1")
	}
	return nil
}

func isPermutation(entries []float64, rows, n int) bool {
	taken := make([]bool, n)
	for _, j := range entries {
		if j != math.Trunc(j) || j < 0 || j >= float64(n) || taken[int(j)] {
			return false
		}
		taken[int(j)] = true
	}
	return len(entries) == rows
}
