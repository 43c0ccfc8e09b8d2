// Command broken is the one-step estimator with one mistake.
package main

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

var mistake = framework.Parameter{Name: "mistake", Default: "none"}

func main() { framework.Serve(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "broken", Parameters: []framework.Parameter{mistake}}, nil
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	y := p.Y
	if n, m := y.Dims(); params.Text(mistake) == "half" {
		y = mat.DenseCopyOf(y.Slice(0, n, 0, (m+1)/2))
	}
	fitted := lsq.Mul(p.X, lsq.Mul(p.X.T(), y))
	if params.Text(mistake) == "minimise" {
		fitted.Scale(-1, fitted)
	}
	perm, err := assign.Match(ctx, y, fitted)
	answer := make([]int, len(perm))
	for i, j := range perm {
		switch params.Text(mistake) {
		case "inverse":
			answer[j] = i
		case "identity":
			answer[i] = i
		default:
			answer[i] = j
		}
	}
	return framework.Estimate{Permutation: answer}, err
}
