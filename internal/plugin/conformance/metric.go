package conformance

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// example is an answer for a metric to score.
type example struct {
	name   string
	answer *wire.FitResponse
}

// CheckMetric runs every check. Its error is for a run that could not go on.
// The plugin's other parts are among the siblings.
func CheckMetric(
	ctx context.Context, m *host.Estimator, siblings []*host.Estimator, options host.Options,
) (findings []Finding, err error) {
	task := host.NewTask(&datasetToScore(ctx, siblings, options).Problem)
	examples := examplesFor(task)
	scores, err := scoreAll(ctx, m, options, task, examples)
	if err != nil {
		return nil, err
	}
	scored := false
	for i, e := range examples {
		finding := passed("scores " + e.name)
		if scores[i].Error != "" {
			finding = unchecked(finding.Check, scores[i].Error)
		}
		scored = scored || len(scores[i].Means)+len(scores[i].Shares) > 0
		findings = append(findings, finding)
	}
	if !scored {
		return append(findings, failed("scores some answer", "it gave no value")), nil
	}

	slices.Reverse(examples)
	again, err := scoreAll(ctx, m, options, task, examples)
	slices.Reverse(again)
	repeatable := passed("same scores for the same answer")
	if !slices.EqualFunc(scores, again, func(a, b *wire.ScoreResponse) bool { return proto.Equal(a, b) }) {
		repeatable = failed(repeatable.Check,
			"its scores vary; keep nothing between calls, and take random numbers only from the seed")
	}
	return append(findings, repeatable), err
}

// datasetToScore is a built-in one, unless the plugin has a generator whose extras or tasks its metric may count on.
func datasetToScore(ctx context.Context, siblings []*host.Estimator, options host.Options) *data.Dataset {
	session := host.NewSession(options)
	defer session.Close()
	for _, g := range siblings {
		if g.Plugin.Kind != wire.KindGenerator {
			continue
		}
		for _, order := range ordersFor(g) {
			// The generator's own checks report a draw that fails.
			drawn, err := session.Generate(ctx, g, order)
			if err == nil && len(drawn.Extras)+len(drawn.Tasks) > 0 {
				cell := order.Cell.With(data.H, "0")
				cell.N = drawn.X.RawMatrix().Rows
				return synth.Source{Seed: Seed}.Complete(cell, 0, drawn)
			}
		}
	}
	return synth.Draw(data.PaperCell(60, 5, 3, 20, 100), Seed, 0)
}

func examplesFor(task *host.Task) []example {
	truth := task.Truth().Encoded
	wrong := proto.CloneOf(truth)
	for _, perm := range append(wrong.ColumnPermutations, wrong.Permutation) {
		slices.Reverse(perm.GetRows())
	}
	wrong.Coefficients.Data = make([]byte, len(truth.Coefficients.Data))
	full := proto.CloneOf(truth)
	full.StandardErrors = wrong.Coefficients
	full.LinkProbability = slices.Repeat([]float64{1}, len(truth.Permutation.GetRows()))
	full.InPlace = slices.Repeat([]float64{1}, task.Problem.Y.RawMatrix().Rows)
	full.MovedShare = new(0.5)
	return []example{
		{"the true answer", truth},
		{"a wrong answer", wrong},
		{"an answer with standard errors and probabilities", full},
		{"a permutation alone", &wire.FitResponse{
			Permutation: truth.Permutation, ColumnPermutations: truth.ColumnPermutations,
		}},
		{"coefficients alone", &wire.FitResponse{Coefficients: truth.Coefficients}},
	}
}

// scoreAll starts from a new process.
func scoreAll(
	ctx context.Context, m *host.Estimator, options host.Options, task *host.Task, examples []example,
) (scores []*wire.ScoreResponse, err error) {
	session := host.NewSession(options)
	defer session.Close()
	for _, e := range examples {
		response, err := session.Score(ctx, m, task, host.Answer{Encoded: e.answer})
		if err != nil {
			return nil, err
		}
		scores = append(scores, response)
	}
	return scores, nil
}
