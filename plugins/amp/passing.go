package amp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/framework/soft"
)

// These constants were set by trial.
const (
	// An attempt ends once it takes this share of B to be known.
	enoughKnown = 0.8
	// Each round goes this share of the way.
	damping = 0.5
	// The prices start far from balance, and later only follow the centres.
	firstSweeps, laterSweeps = 5, 1
)

// tuning is what varies between attempts.
type tuning struct {
	rounds int
	// caution multiplies every variance. Just below 1, it makes a guess grow that would only hold its own.
	caution float64
	// stay is the prior share of rows in place.
	stay float64
}

// passing is one attempt.
type passing struct {
	start
	tuning
	// z is the mean of Z, and w the covariance that its uncertainty gives to a row of U of unit leverage.
	z, w *mat.Dense
	// g has each row's score, the gradient of its log-likelihood, and field all that the rows say of Z.
	g, field *mat.Dense
}

func newPassing(s start, t tuning) *passing {
	n, m := s.centres.Dims()
	p := s.q.RawMatrix().Cols
	return &passing{
		start: s, tuning: t, z: mat.NewDense(p, m, nil), w: lsq.Mul(s.m, s.m),
		g: mat.NewDense(n, m, nil), field: mat.NewDense(p, m, nil),
	}
}

// run returns its last guess of B, and the number of rounds that it took. It calls afterRound after each.
func (p *passing) run(
	ctx context.Context, matcher *soft.Matcher, afterRound func() error,
) (b *mat.Dense, rounds int, _ error) {
	matcher.Reset()
	m := float64(p.w.RawMatrix().Rows)
	for sweeps := firstSweeps; rounds < p.rounds && mat.Trace(p.w) > (1-enoughKnown)*m; sweeps = laterSweeps {
		guess := p.predict()
		expected, err := matcher.Expect(ctx, guess, sweeps)
		if err != nil {
			return nil, 0, err
		}
		p.gather(guess, expected)
		p.denoise()
		rounds++
		if err := afterRound(); err != nil {
			return nil, 0, err
		}
	}
	return p.coefficients(), rounds, nil
}

// coefficients is the present guess of B.
func (p *passing) coefficients() *mat.Dense {
	b := lsq.Mul(p.d, lsq.Mul(p.z, p.m))
	b.Add(b, p.b0)
	return b
}

// predict has row j expect its response at μⱼ = Bᵀqⱼ − ρⱼWgⱼ, where the second term removes the row's
// own influence on B. The covariance, ρⱼW + sI, is taken for a multiple of W + sI.
func (p *passing) predict() soft.Guess {
	guess := soft.Guess{
		Centres:   lsq.Mul(p.q, lsq.Mul(p.z, p.m)),
		Variances: make([]float64, len(p.leverage)),
		Stay:      p.stay,
	}
	floats.Add(entries(guess.Centres), entries(p.centres))
	own := lsq.Mul(p.g, p.w)
	m := p.w.RawMatrix().Rows
	typical := mat.Trace(p.w) / float64(m)
	for j, leverage := range p.leverage {
		floats.AddScaled(guess.Centres.RawRowView(j), -leverage, own.RawRowView(j))
		guess.Variances[j] = (p.caution*leverage*typical + p.noise) / (typical + p.noise)
	}
	covariance := mat.DenseCopyOf(p.w)
	for c := range m {
		covariance.Set(c, c, covariance.At(c, c)+p.noise)
	}
	guess.Precision = &mat.Dense{}
	_ = guess.Precision.Inverse(covariance) // Its eigenvalues lie between s and 1.
	return guess
}

// gather takes each row's score gⱼ = (ρⱼW + sI)⁻¹(Σᵢ Pⱼᵢuᵢ − μⱼ), and the field R = (Qᵀg + ZMA)M.
// The Onsager term, with A = Σⱼ ρⱼgⱼgⱼᵀ, gives back what the rows' fit had already taken up.
func (p *passing) gather(guess soft.Guess, expected *mat.Dense) {
	floats.Sub(entries(expected), entries(guess.Centres))
	g := lsq.Mul(expected, guess.Precision)
	weighted := expected // Its memory is free again.
	for j, leverage := range p.leverage {
		floats.Scale(1/guess.Variances[j], g.RawRowView(j))
		floats.ScaleTo(weighted.RawRowView(j), leverage, g.RawRowView(j))
	}
	field := lsq.Mul(p.q.T(), g)
	field.Add(field, lsq.Mul(lsq.Mul(p.z, p.m), lsq.Mul(weighted.T(), g)))
	moveTowards(p.g, g)
	moveTowards(p.field, lsq.Mul(field, p.m))
}

// denoise finds the mean of Z, given that its columns are orthonormal. A singular value r of the
// field gives it one of f, where f = r(1 − f²)/p, and leaves the uncertainty 1 − f² in that direction.
func (p *passing) denoise() {
	uncertainty := func(square float64) float64 { return 2 / (1 + math.Sqrt(1+4*square/(p.open*p.open))) }
	squares := newSpectrum(lsq.Mul(p.field.T(), p.field))
	p.z = lsq.Mul(p.field, squares.apply(func(v float64) float64 { return uncertainty(v) / p.open }))
	uncertainties := squares.apply(func(v float64) float64 { return max(uncertainty(v), leastUncertainty) })
	p.w = lsq.Mul(p.m, lsq.Mul(uncertainties, p.m))
}

func moveTowards(old, fresh *mat.Dense) {
	floats.Scale(1-damping, entries(old))
	floats.AddScaled(entries(old), damping, entries(fresh))
}
