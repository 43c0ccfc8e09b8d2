// Command goplugin uses the kinds of plugin, input and answer that the second release added.
package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

func main() {
	framework.ServeAll(framework.Plugins{
		Estimators: []framework.Estimator{estimator{}},
		Generators: []framework.Generator{generator{}},
		Metrics:    []framework.Metric{metric{}},
	})
}

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	uses := []string{framework.Blocks, framework.Trusted, framework.Level, framework.MaxShare}
	return framework.Info{Name: "rematch", Uses: uses}, nil
}

func (estimator) Fit(ctx context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	n, predictors := p.X.Dims()
	_, responses := p.Y.Dims()
	design := lsq.Factorize(p.X)
	matcher := p.Partition().Matcher()
	perm := assign.Identity(n)
	for range 2 {
		var err error
		if perm, err = matcher.MatchFitted(ctx, p.Y, p.X, design.Solve(p.Y, perm)); err != nil {
			return framework.Estimate{}, err
		}
	}
	estimate := framework.Estimate{
		Permutation: perm, Coefficients: design.Solve(p.Y, perm), Method: "twice",
		LinkProbability: slices.Repeat([]float64{0.95}, n),
		Extras:          map[string]float64{"known": float64(len(p.Blocks()) + len(p.Trusted()))},
	}
	if level, told := p.Number(framework.Level); told && level > 0 {
		size := (predictors + 1) * responses
		estimate.Inference = &framework.Inference{
			Intercept:  make([]float64, responses),
			Covariance: mat.DenseCopyOf(mat.NewDiagDense(size, slices.Repeat([]float64{0.01}, size))),
			Freedom:    30,
		}
	}
	return estimate, nil
}

type generator struct{}

func (generator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "lattice", Uses: []string{"n", "p", "m"}}, nil
}

func (generator) Generate(_ context.Context, s framework.Setting, _ framework.Params) (framework.Draw, error) {
	random := rand.NewPCG(s.Seed, 0)
	d := framework.Draw{X: mat.NewDense(s.N, s.P, nil), B: mat.NewDense(s.P, s.M, nil), Sigma: new(0.0)}
	for _, m := range []*mat.Dense{d.X, d.B} {
		m.Apply(func(int, int, float64) float64 { return float64(random.Uint64()%1001) - 500 }, m)
	}
	d.Y = lsq.Mul(d.X, d.B)
	for i := range s.N {
		d.Blocks = append(d.Blocks, i/10)
	}
	return d, nil
}

type metric struct{}

func (metric) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "first", HigherIsBetter: []string{"rows"}}, nil
}

func (metric) Score(
	_ context.Context, p framework.Problem, e framework.Estimate, _ framework.Params,
) (framework.Scores, error) {
	return framework.Scores{
		Means:  map[string]float64{"rows": float64(len(e.Permutation))},
		Shares: map[string]bool{"first_right": e.Permutation[0] == p.Truth.Permutation[0]},
	}, nil
}
