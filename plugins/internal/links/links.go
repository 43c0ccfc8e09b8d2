// Package links judges which rows of a file are rightly linked. It knows nothing of the user's regression.
//
// A problem goes in. Out come each link's probability of being right, the share of wrong links, and
// how far the file settles that share. Linked rows have the density (1 − α)·f(x, y) + α·f(x)·f(y), and
// a working model of f gives each row the ratio f(y | x) / f(y).
//
// Start at [File.Linear] and [Fit.Mixed] in this file, and go on to these:
//
//   - model.go runs EM for one working model, and mix.go weighs the models against each other.
//   - prior.go has each link's chance of being wrong beforehand, and logistic.go lets scores decide it.
//   - regression.go is the density of a right link, from basis.go, noise.go, spread.go, tails.go,
//     components.go and effects.go.
//   - wrong.go averages that over the other rows, by way of cells.go. heaps.go has the values that many rows share.
//   - share.go says what the file shows of the share, and evidence.go whether it shows anything.
//   - scores.go has the derivatives that intervals need.
//
// # Method
//
// Each working model has its own EM:
//
//  1. The user's regression, with Gaussian noise at first. It then goes on to Student's t with 3 to 1,000 degrees of
//     freedom, and a log variance that is quadratic in the fitted value.
//  2. A smooth regression of the normal scores of Y: up to five cosines of each predictor's ranks, and products of
//     pairs up to 12 predictors. Its log variance has those terms too. Both have a ridge that is chosen by the
//     evidence. Each block gets a random intercept. Beyond 32 predictors, it smooths the first model's fitted values,
//     if that model found rows in place.
//  3. The same on Y itself, with noise that is a mixture of three, for skew or an omitted factor.
//
// Ratios need no Jacobian, so the three are stacked: their weights maximise the file's likelihood. α is then estimated
// again from the mixed ratio.
//
//   - Heaps. A value that a fiftieth of the rows share, and far more than share its neighbours, is a point mass. Its
//     chance is logistic in the fitted value. With several responses, the rows must be equal in all of them.
//   - Many responses. The noise's covariance is shrunk towards a multiple of the identity, as far as chance explains
//     the gap.
//   - Side information. Trusted and audited rows have their probability fixed. Scores, sampling weights and the size of
//     a row's block make αᵢ logistic. The whole file stands in for a block's partners that are not in the file, with a
//     weight that is estimated. Predictors that stay with Y are regressed on the others too, since a wrong link breaks
//     that relation.
//   - Long files. The mean over j runs over 32 cells of like rows. From 4,000 rows the models first converge on a
//     sample, and the smooth ones go on to the whole file only if they improve the fit there.
//   - No rows in place. p coefficients can be made to fit a few times p of any rows. So one model alone must beat
//     chance, after paying for its parameters as far as it has dropped rows.
//
// The share's interval is from the likelihood with the ratios held fixed. That is flattened by the part of its
// information that goes to estimating them. Where the working models' own shares differ by more than that, it takes
// their variance instead. Both ends then move out by a point, since any model's tails misjudge a few links.
//
// The ceiling of a settled fit is that interval's upper end. Otherwise it rests on no model. A wrong link is a random
// pair from its block, so if a share λ of random pairs has a ratio under some value, at least α λ of the links do too.
// The ceiling is the one-sided Clopper–Pearson limit on that count, over λ. The value is the one at which the models
// expect the lowest limit.
//
// A told rate is contradicted if it is above this ceiling at the 99.9% level. Under a strong signal, it is also
// contradicted if it is five points below the share's interval at that level.
package links

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

const (
	// With most rows moved the Gaussian model needs many rounds to find the others, and its rounds are cheap.
	mostGaussianRounds, mostFlexibleRounds = 300, 30
	// usualShare is where the smooth models start.
	usualShare = 0.1
)

// Fit is what some working models make of a file, mixed with the weights that make it likeliest.
type Fit struct {
	*File
	// models has the linear one first.
	models  []*model
	weights []float64
	// pilot is the same fit to the sample of a long file.
	pilot *Fit
	// Prior has the share, and each link's chance of being wrong before its responses are seen.
	Prior Prior
	// Ratios has each row's density if its link is right, over that if it is wrong.
	Ratios []float64
	// Right has each link's probability of being right.
	Right []float64

	// These keep what leftInformation and randomRatios return, once they have been called.
	left   float64
	random []float64
}

// Linear fits the user's own regression as a working model. It starts with Gaussian noise, in whose tails no
// wrong link can hide (Slawski, Diao and Ben-David). A flexible one goes on to heavy tails and uneven noise.
func (f *File) Linear(ctx context.Context, flexible bool) (fit *Fit, err error) {
	m := f.newModel(f.straight, 0.5)
	m.logWrong = f.marginal
	var pilot *Fit
	if f.sample != nil {
		if pilot, err = f.sample.Linear(ctx, flexible); err != nil {
			return nil, err
		}
	}
	resumed, rounds := pilot != nil && pilot.Evidence() > 0, mostGaussianRounds
	if flexible && !resumed {
		err = m.iterate(ctx, rounds)
	}
	if flexible {
		m, rounds = m.loosen(), mostFlexibleRounds
	}
	if resumed {
		m.resume(pilot.models[0])
	}
	err = cmp.Or(err, m.iterate(ctx, rounds))
	fit = &Fit{File: f, models: []*model{m}, weights: []float64{1}, pilot: pilot}
	fit.Prior, fit.Ratios, fit.Right = m.prior, m.ratios, m.right
	return fit, err
}

// Mixed adds the smooth working models to a linear fit. Ratios need no Jacobian, so models on different scales
// can be mixed.
//
// On a long file it adds only those that the sample has use for.
func (f *Fit) Mixed(ctx context.Context) (*Fit, error) {
	// No model starts after these, so a long file can let go of what they start from.
	defer func() { f.sample, f.pilot, f.tallies = nil, nil, nil }()
	return f.withSmooth(ctx, true)
}

func (f *Fit) withSmooth(ctx context.Context, sparing bool) (fit *Fit, err error) {
	// With many predictors the smooth models curve the linear one's fit. If that rests on a chance few rows,
	// it carries their own responses, and would seem to predict them.
	if _, p := f.X.Dims(); p > mostCurved && f.Evidence() <= 0 {
		return f, nil
	}
	pilot := f.pilot
	if pilot != nil {
		if pilot, err = pilot.withSmooth(ctx, false); err != nil {
			return nil, err
		}
		if len(pilot.models) == 1 || sparing && pilot.gainOver(f.pilot) < clearGain {
			return f, nil
		}
	}
	models := slices.Clone(f.models)
	for k, response := range f.models[0].smoothRegressions() {
		if pilot != nil && sparing && pilot.weights[1+k] < leastUse {
			continue
		}
		m := f.newModel(response, usualShare).loosen()
		if pilot != nil {
			m.resume(pilot.models[1+k])
		}
		if err := m.iterate(ctx, mostFlexibleRounds); err != nil {
			return nil, err
		}
		models = append(models, m)
	}
	return mix(models, models[len(models)-1].prior), nil
}

// smoothRegressions curve the predictors, or this linear model's fit if they are too many. One is on the normal
// scores of Y, and one on Y itself with three components of noise.
func (m *model) smoothRegressions() []regression {
	moving, staying := m.predictors()
	if _, p := m.X.Dims(); p > mostCurved {
		moving = whiten.Top(rows.Centred(m.response.centres), mostCrossed)
		if staying != nil {
			staying = whiten.Top(m.response.staying, mostCrossed)
		}
	}
	uneven := rough(moving)
	b := straight(rows.WithOnes(moving)).beside(uneven).withStaying(straight(staying).beside(rough(staying)))
	scores := normalScores(m.tallies)
	ranked := m.newRegression(scores, leastVariances(talliesOf(scores), m.unheaped), b)
	skewed := m.newRegression(m.Y, m.straight.floors, b)
	ranked.uneven, skewed.uneven = uneven, uneven
	skewed.components, skewed.noise.freedom = threeComponents(skewed.noise.m), componentTails
	return []regression{ranked, skewed}
}

// Under fits the models again with another prior, such as one that holds a known rate.
func (f *Fit) Under(ctx context.Context, prior Prior) (*Fit, error) {
	var models []*model
	for _, earlier := range f.models {
		m := new(*earlier)
		m.prior = prior
		m.right = prior.Posterior(f.Ratios)
		if err := m.iterate(ctx, mostFlexibleRounds); err != nil {
			return nil, err
		}
		models = append(models, m)
	}
	return mix(models, prior), nil
}

// Rounds counts those of the leading model's EM, and says whether it came near enough to converging.
func (f *Fit) Rounds() (rounds int, converged bool) {
	m := f.leading()
	return m.rounds, m.change < 1
}

func (f *Fit) leading() *model { return f.models[floats.MaxIdx(f.weights)] }
