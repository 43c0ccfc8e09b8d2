// Package relink finds partners for the rows that are wrongly linked, where the signal allows.
//
// A linear model of the right rows goes in, and out comes a permutation with each entry's probability.
// Start at [Search]. partners.go says how sure the links are. settle.go goes on from rough links when no row
// is in place, sums.go finds such links from the sums over blocks, and restart.go takes other estimators'.
//
// # Method
//
// It assigns under the first model, with a bonus of log((1 − α) n / α) for staying, in units of squared distance over
// 2σ². It refits and assigns again, until a permutation repeats or for ten rounds. Link probabilities come from
// balancing each row's chances against the other rows' (Sinkhorn scaling), and err towards doubt. The links are sure if
// it expects to have repaired 80% of the wrong ones; under 25% it does not try. If they also beat chance, the smooth
// models are skipped.
//
// Few rows for the responses. With at most 20 rows for each of several responses, the noise's covariance can absorb
// wrong links. It then also starts from the links of twostage, altmin and one attempt of amp. It takes the best if they
// are sure, and beat its own by auto's criterion. Links with next to no row in place are doubtful if the design is
// symmetric.
//
// Few rows in place. With blocks or trusted rows and most rows moved, it also matches and refits from a ridge
// regression of the block sums. It keeps the result if chance would give so good a fit less than once in a thousand,
// among all permutations within blocks. Failing that, assume=gaussian reports the regression of the sums if they settle
// B.
package relink

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const (
	mostMatches = 10
	// Matching is not tried if it is expected to repair a smaller share of the wrong links than
	// worthTrying. The regression rests on its links from the share convincing on.
	worthTrying, convincing = 0.25, 0.8
)

// Links is a permutation with each entry's probability of being right.
type Links struct {
	model links.Linear
	Perm  []int
	// Probability is nil where nearly every link is in doubt.
	Probability []float64
	// Confident means that most wrong links are expected to be repaired.
	Confident bool
	// explained has each row's chance that its partner is in the file, or is 0 if the one that it got cannot be it.
	explained []float64
	// meanSquare is what the probabilities expect of a residual's entries, in units of the noise.
	meanSquare float64
}

// Proven reports whether the links are sure, and the moved rows fit each other's places so much better than
// chance would that no fault of the model could explain it.
func (l *Links) Proven() bool {
	if l == nil || !l.Confident {
		return false
	}
	logDensity := l.model.Noise.LogDensity()
	moved := make([][]int, len(l.model.Parts))
	var logOdds float64
	for i, j := range l.Perm {
		if i != j {
			moved[l.model.PartOf(i)] = append(moved[l.model.PartOf(i)], i)
			logOdds += l.explained[i] * (logDensity(l.model.Square(i, j)) - l.model.LogWrong[i])
		}
	}
	return logOdds-evidence.LogChoices(moved) >= evidence.Convincing
}

// InPlace has each link's probability of being right as it stood.
func (l *Links) InPlace() []float64 {
	inPlace := slices.Clone(l.model.Right)
	for i, probability := range l.Probability {
		if l.Perm[i] != i { // A row cannot be both in place and rightly linked elsewhere.
			inPlace[i] = min(inPlace[i], 1-probability)
		}
	}
	return inPlace
}

// Estimate is the user's regression on these links. It has intervals only if they are sure.
func (l *Links) Estimate() framework.Estimate {
	d := l.model.Data
	solution := outcome.OnLinks(d, l.Perm, l.explained)
	fit := framework.Estimate{
		Permutation: l.Perm, LinkProbability: l.Probability, InPlace: l.InPlace(), Coefficients: solution.Slopes(),
		Warnings: d.Warnings(),
	}
	fit.MovedShare = new(float64(rows.Moved(l.Perm)) / float64(len(l.Perm)))
	if l.Confident {
		fit.MovedShare = new(max(*fit.MovedShare, 1-floats.Sum(fit.InPlace)/float64(len(l.Perm))))
		fit.Inference = infer.Describe(d, solution, nil)
	}
	return fit
}

// Search matches and refits in turn.
func Search(ctx context.Context, first links.Linear) (*Links, error) {
	perm := assign.Identity(first.Rows())
	if hopeless(first) {
		return &Links{model: first, Perm: perm, Probability: first.Right}, nil
	}
	next := first
	var seen [][]int
	matcher := first.Partition.Matcher()
	for range mostMatches {
		var err error
		perm, err = matcher.Solve(ctx, scoresWithBonus(next))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(seen, func(earlier []int) bool { return slices.Equal(earlier, perm) }) {
			break
		}
		seen = append(seen, perm)
		next = next.Refitted(perm)
	}
	if found := assess(next, perm); found.Confident {
		return found, nil
	}
	// A refit on doubtful links would flatter them, so the first model judges them.
	found := assess(first, perm)
	found.Confident = false
	return found, nil
}

// hopeless asks half as much where blocks or trusted rows are told, so that being told never stops a
// repair that would have been tried.
func hopeless(model links.Linear) bool {
	if len(model.Parts) > 1 {
		return !repairs(model, worthTrying/2, sampledSuspects)
	}
	return !repairs(model, worthTrying, sampledSuspects)
}

// scoresWithBonus are log posteriors, up to constants: −‖Yᵢ − Fⱼ‖²/2 in units of the noise, with
// log((1 − α)·s/α) more for staying in a part of s rows. A row that may be right is forgiven whatever
// of its residual a Gaussian would not allow, or one far value would drag a chain of rows out of place.
func scoresWithBonus(model links.Linear) assign.Scores {
	const credible = 1e-3
	scores := assign.Scores{Left: model.Points, Right: model.Centres}
	logDensity := model.Noise.LogDensity()
	for _, part := range model.Parts {
		logSize := math.Log(float64(len(part)))
		for t := 0; len(part) > 1 && t < len(part); t++ {
			i := part[t]
			wrong := model.Prior.Wrong[i]
			bonus := max(0, math.Log((1-wrong)/wrong)+logSize)
			if square := model.Square(i, i); model.Right[i] > credible {
				bonus += max(0, square/2+logDensity(square)-logDensity(0))
			}
			scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: i, Value: bonus})
		}
	}
	return scores
}
