// Package soft matches rows by probabilities, where package assign picks one permutation.
//
// A [Matcher] holds some points uᵢ. Given a centre μⱼ and a variance wⱼ for each row j, and one
// precision matrix A, it forms
//
//	Pⱼᵢ ∝ exp(−(uᵢ − μⱼ)ᵀA(uᵢ − μⱼ)/2wⱼ),
//
// balances P towards doubly stochastic by Sinkhorn's scaling, and returns each row's expected point
// Σᵢ Pⱼᵢuᵢ. The work is in float32, so the points should be of about unit size. P is kept only while
// it fits in 64 MiB, and is otherwise computed afresh a strip at a time.
//
// Start at [Matcher.Expect]. pass.go has the sweeps, and part.go lays out one block of P.
package soft

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

// cacheEntries is the most of P that is kept. Tests lower it.
var cacheEntries = 16 << 20

// Matcher keeps its prices from one call to the next, so that a few sweeps suffice while the
// centres move slowly. It is not safe for concurrent use.
type Matcher struct {
	u     *mat.Dense
	parts []*part
	// kept has P for one part at a time.
	kept []float32
	// teams do a part's strips between them.
	teams [teamCount]team
}

// New matches the rows of u only within the parts, which must list every row once.
// The points must not change while the Matcher is in use.
//
// A part may end with rows that u lacks. As many of its centres then have no point, and expect their own mean.
func New(u *mat.Dense, parts [][]int) *Matcher {
	m := &Matcher{u: u}
	entries := 0
	for _, rows := range parts {
		p := newPart(u, rows)
		m.parts = append(m.parts, p)
		if p.cached() {
			entries = max(entries, p.strips*p.height*kernel.Panel)
		}
	}
	m.kept = make([]float32, entries)
	return m
}

// Reset forgets the prices.
func (m *Matcher) Reset() {
	for _, p := range m.parts {
		p.resetPrices()
	}
}

// Guess is what is believed of each row's point.
type Guess struct {
	Centres   *mat.Dense
	Variances []float64
	// Precision is A, which must be symmetric.
	Precision *mat.Dense
	// Stay is the prior share of rows whose point is their own, beyond chance. It is below 1.
	Stay float64
}

// Expect returns each row's expected point after so many sweeps. It fails only when ctx is cancelled.
func (m *Matcher) Expect(ctx context.Context, guess Guess, sweeps int) (*mat.Dense, error) {
	weighted := lsq.Mul(m.u, guess.Precision)
	squares := make([]float64, m.u.RawMatrix().Rows)
	for i := range squares {
		squares[i] = floats.Dot(weighted.RawRowView(i), m.u.RawRowView(i))
	}
	means, points := guess.Centres, mat.NewDense(len(guess.Variances), m.u.RawMatrix().Cols, nil)
	guess.Centres = lsq.Mul(guess.Centres, guess.Precision)
	for _, p := range m.parts {
		pass := pass{part: p, Matcher: m, guess: guess, means: means}
		pass.load(squares)
		for sweep := range sweeps {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			pass.balance(sweep == 0)
		}
		pass.expect(points, sweeps == 0)
	}
	return points, ctx.Err()
}
