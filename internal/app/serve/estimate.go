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

	"github.com/unshuffle/unshuffle/internal/app/fitting"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/wire"
)

func (c *call) estimate(ctx context.Context) error {
	r := c.request
	problem, err := r.problem()
	if err != nil {
		return err
	}
	var settings study.Settings
	options := append(settings.Options("seed", "threads", "timeout"), settings.InterpreterOptions()...)
	if err := r.set(options); err != nil {
		return err
	}
	answer, err := fitting.Estimate(ctx, c.app, &c.kept, r.Text("estimator"), problem, settings)
	if err != nil {
		return err
	}
	c.add(
		links(answer.Permutation, answer.ColumnPermutations), matrix("coefficients", answer.Coefficients),
		matrix("standard_errors", answer.StandardErrors), number("moved_share", answer.MovedShare),
		vector("in_place", answer.InPlace), vector("link_probability", answer.LinkProbability),
		whole("iterations", answer.Iterations), pipe.FlagField("converged", !answer.Capped),
		pipe.TextField("method", answer.Method), number("seconds", &answer.Seconds), texts("doubts", answer.Doubts),
	)
	for _, name := range slices.Sorted(maps.Keys(answer.Extras)) {
		c.add(number("extras."+name, new(answer.Extras[name])))
	}
	c.notes.add(answer.Notes()...)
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
	perm, err := side.Partition().Match(ctx, y, f)
	c.add(wholes("permutation", perm))
	return err
}

// pair reads Y, the matrix whose rows it is matched to, and what is known of the links.
func (r request) pair(other string) (y, x *mat.Dense, side data.Side, err error) {
	y, errY := r.finite("Y")
	x, errX := r.finite(other)
	side = r.side()
	if err := cmp.Or(errX, errY, linked.CheckTruths(side)); err != nil {
		return nil, nil, side, err
	}
	n := x.RawMatrix().Rows
	if rows := y.RawMatrix().Rows; rows > n {
		const text = "there are %d rows in Y and only %d in %s; each needs its own"
		return nil, nil, side, fmt.Errorf(text, rows, n, other)
	}
	for name := range side {
		side[name], err = r.role(data.FindRole(name))
		if err != nil {
			return nil, nil, side, err
		}
		if rows := side[name].RawMatrix().Rows; rows != n {
			return nil, nil, side, fmt.Errorf("%s has %d rows and %s has %d", name, rows, other, n)
		}
	}
	return y, x, side, nil
}

// role takes a missing truth for false, since no row can be dropped here.
func (r request) role(role *data.Role) (*mat.Dense, error) {
	if role.Holds == data.Truths {
		values := r.matrix(role.Name)
		values.Apply(func(_, _ int, v float64) float64 { return map[bool]float64{true: 1}[v == 1] }, values)
		return values, nil
	}
	values, err := r.finite(role.Name)
	if err == nil && role.Holds == data.Labels {
		values = wire.Column(data.Numbered(values.RawMatrix().Data))
	}
	return values, err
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
