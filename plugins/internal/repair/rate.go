package repair

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
)

const (
	// strict is the level at which the file must contradict a rate.
	strict = 0.999
	// misfit is the share of a real file's right links that may look wrong to the best of models.
	misfit = 0.05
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
