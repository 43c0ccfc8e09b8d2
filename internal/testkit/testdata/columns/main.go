// Command columns serves a generator, an estimator and a metric for columns that are shuffled apart.
package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
)

func main() {
	framework.ServeAll(framework.Plugins{
		Generators: []framework.Generator{generator{}},
		Estimators: []framework.Estimator{estimator{}},
		Metrics:    []framework.Metric{metric{}},
	})
}

type generator struct{}

func (generator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "columns"}, nil
}

func (generator) Generate(_ context.Context, s framework.Setting, _ framework.Params) (framework.Draw, error) {
	v := rand.New(rand.NewPCG(s.Seed, 0)).Float64()
	return framework.Draw{
		X: mat.NewDense(3, 1, []float64{v, 2, 3}), B: mat.NewDense(1, 2, []float64{1, 1}),
		Y:                  mat.NewDense(3, 2, []float64{2, v, v, 2, 3, 3}),
		ColumnPermutations: [][]int{{1, 0, 2}, {0, 1, 2}},
		Tasks:              []string{framework.Columnwise},
		Extras:             map[string]*mat.Dense{"first": mat.NewDense(1, 1, []float64{v})},
	}, nil
}

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	needs := framework.Needs{Permutation: true}
	return framework.Info{Name: "columns", Uses: []string{framework.Columnwise}, Needs: needs}, nil
}

func (estimator) Fit(_ context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	extras := map[string]float64{"extras_seen": float64(len(p.Truth.Extras))}
	extras["posed"], _ = p.Number(framework.Columnwise)
	return framework.Estimate{ColumnPermutations: p.Truth.ColumnPermutations, Extras: extras}, nil
}

type metric struct{}

func (metric) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "columns"}, nil
}

func (metric) Score(
	_ context.Context, p framework.Problem, e framework.Estimate, _ framework.Params,
) (framework.Scores, error) {
	return framework.Scores{Shares: map[string]bool{
		"same_links": slices.EqualFunc(e.ColumnPermutations, [][]int{{1, 0, 2}, {0, 1, 2}}, slices.Equal),
		"same_first": p.Truth.Extras["first"].At(0, 0) == p.X.At(0, 0),
	}}, nil
}
