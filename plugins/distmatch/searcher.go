package distmatch

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// These constants were set by trial.
const (
	// The usual budget is fewestStarts·startsGrowth^p starts, and at most usualWork multiplications.
	fewestStarts = 30
	startsGrowth = 2.2
	usualWork    = 2.6e9
	// Every chainLength-th start is fresh. The others add a random vector of the length hop to the chain's best.
	chainLength, hop = 50, 1.3
	// The two descents have so many features for each predictor, and the second has some spare.
	coarseFeatures, closerFeatures, spareFeatures = 1.25, 2.5, 4
	// A minimum is judged if it is among the judgedRanks best so far.
	judgedRanks = 4
	// Minima this far apart are different answers, and nearer than sameMinimum they are one.
	distinct, sameMinimum = 0.1, 0.03
	// The best find must have these log odds against chance, and lead every different one by clearLead.
	convincingOdds = 5
	clearLead      = 4
	// It must also fix b to within mostSpread.
	mostSpread = 0.04
	// A convincing find ends the search after lastStarts more, in which an equal rival would show.
	lastStarts = 12
	// equationWeight sets a sum over a part beside the smoothest feature.
	equationWeight = 0.7
)

// searcher descends from many starts: first with few features, whose basins are wide, and then with more.
type searcher struct {
	coarse, closer *descent
	judge          *judge
	rng            *rand.Rand

	starts int
	// losses has the least of the different minima, in rising order, with the minima themselves.
	losses []float64
	minima [][]float64
	// finds has the minima that were judged, from the best on.
	finds []find
}

func newSearcher(clouds *whiten.Clouds, rng *rand.Rand) *searcher {
	predictors := clouds.Q.RawMatrix().Cols
	p := &problem{q: clouds.Q, transposed: mat.DenseCopyOf(clouds.Q.T()), y: entries(clouds.U)}
	p.sumsQ, p.sumsY = condensed(clouds.SumsQ, clouds.SumsU)
	s := &searcher{
		coarse: newDescent(p, smoothFeatures().first(int(coarseFeatures*float64(predictors)))),
		closer: newDescent(p, smoothFeatures().first(int(closerFeatures*float64(predictors))+spareFeatures)),
		judge:  newJudge(p), rng: rng,
	}
	for e := range p.sumsY {
		// An equation that is far longer than a row of Q would make the basins narrow.
		weight := equationWeight * min(1, math.Sqrt(float64(predictors))/floats.Norm(p.sumsQ.RawRowView(e), 2))
		s.coarse.weights[s.coarse.count()+e] = weight
		s.closer.weights[s.closer.count()+e] = weight
	}
	return s
}

// condensed turns any number of equations into as many as they have rank, which say the same.
func condensed(q, y *mat.Dense) (*mat.Dense, []float64) {
	const leastSquare = 1e-9 // A shorter equation is what rounding left of a mean.
	squares, directions := whiten.Eigen(lsq.Mul(q.T(), q))
	targets := entries(lsq.Mul(directions.T(), lsq.Mul(q.T(), y)))
	first, _ := slices.BinarySearch(squares, max(leastSquare, leastSquare*squares[len(squares)-1]))
	if first == len(squares) {
		return nil, nil
	}
	equations := mat.DenseCopyOf(directions.Slice(0, len(squares), first, len(squares)).T())
	for e, square := range squares[first:] {
		floats.Scale(math.Sqrt(square), equations.RawRowView(e))
		targets[first+e] /= math.Sqrt(square)
	}
	return equations, targets[first:]
}

// budget is the number of starts at the usual effort.
func (s *searcher) budget() float64 {
	n, p := s.closer.q.Dims()
	const stepsPerStart, kernelSpeed = 4, 8 // The products on the grid run on vector kernels.
	work := float64(stepsPerStart * p * (n + (smoothCells+p)*s.closer.count()/kernelSpeed + p*p/6))
	return min(fewestStarts*math.Pow(startsGrowth, float64(p)), max(usualWork/work, fewestStarts))
}

func (s *searcher) run(ctx context.Context, effort float64) error {
	p := s.closer.q.RawMatrix().Cols
	b, leader := make([]float64, p), make([]float64, p)
	leaderLoss := 0.0
	limit := max(1, effort*s.budget())
	for ; float64(s.starts) < limit; s.starts++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		fresh := s.starts%chainLength == 0
		for j := range b {
			b[j] = s.rng.NormFloat64()
		}
		normalise(b)
		if !fresh && p > 2 { // In a plane, or on a line, the sum could be 0 or stay too near.
			floats.Scale(hop, b)
			floats.Add(b, leader)
			normalise(b)
		}
		s.coarse.descend(b)
		loss := s.closer.descend(b)
		if fresh || loss < leaderLoss {
			leaderLoss = loss
			copy(leader, b)
		}
		if s.ranks(b, loss) && s.consider(b) && s.convinced() {
			limit = min(limit, float64(s.starts+lastStarts))
		}
	}
	// A symmetric design makes the opposite of the truth as good a fit.
	floats.ScaleTo(b, -1, s.finds[0].b)
	s.consider(b)
	return nil
}

// ranks keeps a minimum, and reports so, if it is new and among the best so far.
func (s *searcher) ranks(b []float64, loss float64) bool {
	rank, _ := slices.BinarySearch(s.losses, loss)
	if rank >= judgedRanks {
		return false
	}
	same := slices.IndexFunc(s.minima, func(other []float64) bool { return floats.Distance(b, other, 2) < sameMinimum })
	if same >= 0 && loss > s.losses[same]/2 {
		return false
	}
	s.losses = slices.Insert(s.losses, rank, loss)
	s.minima = slices.Insert(s.minima, rank, slices.Clone(b))
	return true
}

// consider judges a minimum, and reports whether it is now the best find.
func (s *searcher) consider(b []float64) bool {
	f := s.judge.weigh(b)
	rank, _ := slices.BinarySearchFunc(s.finds, f, func(a, b find) int { return cmp.Compare(b.logOdds, a.logOdds) })
	s.finds = slices.Insert(s.finds, rank, f)
	return rank == 0
}

// convinced reports whether the best find is beyond chance, and sharp.
func (s *searcher) convinced() bool {
	return s.finds[0].logOdds >= convincingOdds && s.finds[0].spread <= mostSpread
}

// tied reports whether a different answer is about as good as the best.
func (s *searcher) tied() bool {
	best := s.finds[0]
	return slices.ContainsFunc(s.finds, func(f find) bool {
		return floats.Distance(f.b, best.b, 2) > distinct && f.logOdds > best.logOdds-clearLead
	})
}
