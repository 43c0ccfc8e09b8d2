package repair

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const (
	// strict is the level at which the file must contradict a rate.
	strict = 0.999
	// misfit is the share of a real file's right links that may look wrong to the best of models.
	misfit = 0.05
	// nudge is the step for a derivative in the share.
	nudge = 1e-4
)

// rate is what is known of the share of wrong links, apart from the shape of the noise.
type rate struct {
	// prior has that share.
	prior links.Prior
	// interval returns the share twice if it is known exactly.
	interval func(level float64) (low, high float64)
	// influence, unless nil, has how far each row moves the share. Otherwise any error comes from outside the file.
	influence []float64
	source    string
}

func exactly(prior links.Prior, share float64, source string) rate {
	return rate{prior: prior, source: source, interval: func(float64) (float64, float64) { return share, share }}
}

// toldRate reports whether the analyst gave a share, probabilities or an audit.
func (a *analysis) toldRate() (r rate, told bool) {
	prior := a.fit.Prior
	if share, told := a.Number(framework.Share); told {
		return exactly(prior.HeldAt(share), share, "the share that was given"), true
	}
	if right := a.Numbers(framework.Probability); right != nil {
		prior = prior.Given(right)
		return exactly(prior, prior.Share(), "the probabilities that were given"), true
	}
	var audited, wrong float64
	for _, verdict := range a.Numbers(framework.Audit) {
		if !math.IsNaN(verdict) {
			audited++
			wrong += 1 - verdict
		}
	}
	if audited == 0 {
		return r, false
	}
	r.prior = prior.HeldAt(wrong / audited)
	r.source = fmt.Sprintf("an audit of %.0f rows", audited)
	r.interval = func(level float64) (low, high float64) {
		// This is Wilson's interval.
		z := quantile(level)
		centre := (wrong + z*z/2) / (audited + z*z)
		margin := z * math.Sqrt(wrong*(1-wrong/audited)+z*z/4) / (audited + z*z)
		return min(max(centre-margin, 0), prior.Most()), min(centre+margin, prior.Most())
	}
	return r, true
}

func quantile(level float64) float64 { return distuv.UnitNormal.Quantile((1 + level) / 2) }

// atRate weights the rows if the signal is strong, and otherwise corrects by moments.
func (a *analysis) atRate(ctx context.Context, r rate) (framework.Estimate, error) {
	if reason := a.contradiction(r); reason != "" {
		return a.doubtful(reason), nil
	}
	low, high := r.interval(usual)
	// An audit's rows are part of the likelihood already. The rest may refine what they show, but not overrule it.
	least, most := r.interval(strict)
	if share := a.fit.Prior.Share(); a.proven() || least < share && share < most && a.doubt() == "" {
		return a.settled(ctx)
	}
	if low == high && high > 0 && a.weakness() == "" {
		held, err := a.fit.Under(ctx, r.prior)
		if err != nil {
			return framework.Estimate{}, err
		}
		a.fit, a.found = held, nil
		if a.weakness() == "" {
			return a.settled(ctx)
		}
	}
	if high-low > widestShare {
		const format = "%s leaves the share of wrong links between %.0f%% and %.0f%%"
		fit := a.doubtful(fmt.Sprintf(format, r.source, 100*low, 100*high))
		if level, _ := a.Number(framework.Level); level > 0 {
			_, high = r.interval(level)
			fit.Inference.Ceiling = new(min(*fit.Inference.Ceiling, high))
		}
		return fit, nil
	}
	r.prior = a.fit.Reweighted(r.prior).Prior // This learns the scores' slopes.
	return a.byMoments(r), nil
}

// contradiction is "" if the file allows the rate. Only a strong signal can show that a rate is too low.
func (a *analysis) contradiction(r rate) string {
	low, high := r.interval(strict)
	const format = "the file shows %s %.0f%% of the links to be wrong, against %.0f%% from %s"
	if a.fit.Ceiling(strict) < min(low, a.fit.Prior.Most()) {
		return fmt.Sprintf(format, "at most", 100*a.fit.Ceiling(usual), 100*r.prior.Share(), r.source)
	}
	if least, _ := a.fit.Interval(strict); least > high+misfit && a.weakness() == "" {
		return fmt.Sprintf(format, "about", 100*a.fit.Prior.Share(), 100*r.prior.Share(), r.source)
	}
	return ""
}

// byMoments allows for any error in the rate.
func (a *analysis) byMoments(r rate) framework.Estimate {
	solution := atShare(a.Data, r.prior)
	share := r.prior.Share()
	if slices.Contains(solution.Variances, 0) && share > 0 {
		const format = "at %.0f%% wrong, from %s, the regression would explain more than all of the variance"
		return a.doubtful(fmt.Sprintf(format, 100*share, r.source))
	}
	if solution.Unbounded {
		const format = "at %.0f%% wrong, from %s, some coefficient has no finite estimate"
		return a.doubtful(fmt.Sprintf(format, 100*share, r.source))
	}
	level, _ := a.Number(framework.Level)
	low, high := r.interval(max(level, 0.5))
	fit := infer.Estimate(a.Data, solution, func() infer.Nuisance {
		if low == high {
			return infer.Nuisance{}
		}
		nuisance := infer.Nuisance{Effect: rows.Column(slopeInShare(a.Data, r.prior, solution))}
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

func atShare(d *given.Data, prior links.Prior) *outcome.Solution {
	return outcome.ByMoments(d, prior.Checked())
}

// slopeInShare is the derivative of the coefficients, in the order of an influence.
func slopeInShare(d *given.Data, prior links.Prior, s *outcome.Solution) []float64 {
	var change mat.Dense
	change.Sub(atShare(d, prior.Exactly(prior.Share()+nudge)).Coefficients.T(), s.Coefficients.T())
	change.Scale(1/nudge, &change)
	return change.RawMatrix().Data
}

// Assuming takes a told share on trust, and corrects by moments.
func Assuming(d *given.Data, share float64) framework.Estimate {
	prior := links.NewPrior(d).Exactly(share)
	solution := atShare(d, prior)
	if solution.Unbounded {
		return framework.Estimate{NotApplicable: "at that share some coefficient has no finite estimate"}
	}
	fit := infer.Estimate(d, solution, nil)
	fit.MovedShare = new(prior.Share())
	return fit
}
