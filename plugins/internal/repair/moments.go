package repair

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// byMoments allows for any error in the rate.
func (a *analysis) byMoments(r rate) framework.Estimate {
	solution := a.atShare(r.prior)
	share := r.prior.Share()
	if slices.Contains(solution.Variances, 0) && share > 0 {
		const format = "at %.0f%% wrong, from %s, the regression would explain more than all of the variance"
		return a.doubtful(fmt.Sprintf(format, 100*share, r.source))
	}
	biases, bounded := a.slopeBias(r.prior, solution)
	if solution.Unbounded || !bounded {
		const format = "at %.0f%% wrong, from %s, some coefficient has no finite estimate"
		return a.doubtful(fmt.Sprintf(format, 100*share, r.source))
	}
	level, _ := a.Number(framework.Level)
	low, high := r.interval(max(level, 0.5))
	fit := infer.Estimate(a.Data, solution, func() infer.Nuisance {
		if low == high {
			return infer.Nuisance{Biases: biases}
		}
		nuisance := infer.Nuisance{Effect: rows.Column(a.slopeInShare(r.prior, solution)), Biases: biases}
		// A share near a bound errs only one way, so the longer side of its interval sets its error.
		deviation := max(share-low, high-share) / quantile(level)
		scale := deviation / floats.Norm(r.influence, 2)
		nuisance.Score = func(out []float64, row int) { out[0] = scale * r.influence[row] }
		if r.influence == nil {
			nuisance.Score = func(out []float64, _ int) { out[0] = 0 }
			nuisance.Outside = []float64{deviation * deviation}
		}
		return nuisance
	}, weakSignal)
	fit.MovedShare = new(min(max(share, low), high))
	if !a.IsCoarse() {
		fit.InPlace = r.prior.Posterior(a.fit.Ratios)
	}
	if level > 0 {
		if low < high {
			fit.Inference.ShareInterval = []float64{low, high}
		}
		fit.Inference.Ceiling = new(max(a.fit.Ceiling(level), *fit.MovedShare))
		fit.Inference.Notes = append(fit.Inference.Notes, "corrected by moments, which rests on "+r.source)
	}
	return fit
}

// atShare spreads the wrong links evenly if the responses take few values. With those, a score that follows the
// predictors picks up the link model's misfit as readily as wrong links.
func (a *analysis) atShare(prior links.Prior) *outcome.Solution {
	if a.fit.FewValues {
		prior = prior.Flat()
	}
	return outcome.ByMoments(a.Data, prior.Checked())
}

// slopeBias is how far the scores' slopes would move a solution that has set them aside.
func (a *analysis) slopeBias(prior links.Prior, s *outcome.Solution) (biases [][]float64, bounded bool) {
	if !a.fit.FewValues || !prior.HasSlopes() {
		return nil, true
	}
	other := outcome.ByMoments(a.Data, prior.Checked())
	return [][]float64{shift(s, other)}, !other.Unbounded
}

// shift is in the order of an influence.
func shift(from, to *outcome.Solution) []float64 {
	return mat.DenseCopyOf(rows.Less(to.Coefficients, from.Coefficients).T()).RawMatrix().Data
}

// slopeInShare is the derivative of the coefficients, in the order of an influence.
func (a *analysis) slopeInShare(prior links.Prior, s *outcome.Solution) []float64 {
	const nudge = 1e-4
	change := shift(s, a.atShare(prior.Exactly(prior.Share()+nudge)))
	floats.Scale(1/nudge, change)
	return change
}

// Assuming takes a told share on trust, and corrects by moments.
func Assuming(d *given.Data, share float64) framework.Estimate {
	prior := links.NewPrior(d).Exactly(share)
	solution := outcome.ByMoments(d, prior.Checked())
	if solution.Unbounded {
		return framework.Estimate{NotApplicable: outcome.NoneFinite}
	}
	fit := infer.Estimate(d, solution, nil)
	fit.MovedShare = new(prior.Share())
	return fit
}
