package framework

import "context"

// A Metric measures an estimate against the truth.
type Metric interface {
	// Describe validates params.
	Describe(params Params) (Info, error)
	// Score gets a problem with all of its [Truth], unless a generator gave no Sigma.
	Score(ctx context.Context, problem Problem, estimate Estimate, params Params) (Scores, error)
}

// Scores are one fit's values, by the names that reports show. Leave out any that do not apply.
type Scores struct {
	// Means are averaged over trials. Lower is better, unless [Info] says otherwise.
	Means map[string]float64
	// Shares count the trials in which they are true. Higher is better, unless [Info] says otherwise.
	Shares map[string]bool
}
