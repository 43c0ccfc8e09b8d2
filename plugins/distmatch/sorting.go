package distmatch

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/mirror"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/search"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

const (
	// A bracket, as in successive halving, has so many starts. The best quarter of them go on each time,
	// for twice as many rounds.
	bracketStarts, firstRounds = 256, 3
	// usualSortingWork counts cells of the dynamic program. A row costs as much as cellsPerRow.
	usualSortingWork, cellsPerRow = 2e9, 40
	// mostCells bounds the memory.
	mostCells = 4 << 20
	// The search has seen all there is once so many brackets have ended at its best minimum, and one more
	// for each lost response, since those narrow the right one's basin.
	enoughWins = 4
	// It gives up after bracketsPerWin times as many.
	bracketsPerWin = 3
	// A minimum is no luck among many if every distinct one has decisiveLead times its loss. Sorted residuals are
	// so alike that the ratio among chance minima hardly depends on the number of rows.
	decisiveLead = 3
	// With few predictors there are few minima, so two unrelated samples count as one. Sorted, they differ
	// by at least chanceLoss times their variance.
	chanceLoss = 0.3
)

// minimum is a b with its sum of squared residuals.
type minimum struct {
	b    []float64
	loss float64
}

// bySorting matches and refits from many starts, for the longest direction of Y.
func bySorting(ctx context.Context, best *search.Best, rng *rand.Rand, effort float64) error {
	y := lsq.Mul(best.Y, rows.Columns(whiten.Axes(rows.Centred(best.Y)), 0, 1))
	q := whiten.All(best.Design)
	s := newSorter(q, y.RawMatrix().Data)
	minima, brackets, err := s.run(ctx, rng, effort)
	if err != nil {
		return err
	}
	best.Steps += brackets * bracketStarts
	perm, err := best.Partition.MatchFitted(ctx, y, q, rows.Column(minima[0].b))
	if err != nil {
		return err
	}
	if best.Lost() > 0 {
		best.Odds = max(best.Odds, math.Log(s.lead(minima)))
		best.Vouched = s.lead(minima) >= decisiveLead && best.Y.RawMatrix().Cols == 1
	}
	return best.Try(ctx, perm)
}

// sorter matches the sorted responses, in order, to some of the sorted fitted values.
type sorter struct {
	// q is white, and y is sorted.
	q      *mat.Dense
	y      []float64
	spread float64
	// skips is how many rows have no response, or 0 if they are too many to choose, and are taken to be evenly spaced.
	skips int
	work  float64

	// These are scratch memory. The keys have each row's fitted value above its number.
	fitted, sorted, costs []float64
	keys                  []uint64
}

func newSorter(q *mat.Dense, y []float64) *sorter {
	n := q.RawMatrix().Rows
	s := &sorter{q: q, y: slices.Sorted(slices.Values(y)), spread: stat.PopStdDev(y, nil)}
	if len(y)*(n-len(y)+1) <= mostCells {
		s.skips = n - len(y)
	}
	s.fitted, s.sorted, s.keys = make([]float64, n), make([]float64, n), make([]uint64, n)
	s.costs = make([]float64, (len(y)+1)*(s.skips+1))
	return s
}

// run returns the best minimum and its best rival, and the number of brackets that it took.
func (s *sorter) run(ctx context.Context, rng *rand.Rand, effort float64) (minima []minimum, brackets int, err error) {
	budget, enough := effort*usualSortingWork, enoughWins+s.skips
	for wins := 0; ctx.Err() == nil; {
		bracket := s.bracket(rng, budget)
		brackets++
		if minima != nil && s.same(bracket[0], minima[0], sameMinimum) {
			wins++
		} else if minima == nil || bracket[0].loss < minima[0].loss {
			wins = 1
		}
		minima = s.leaders(append(minima, bracket...), 2)
		spent := s.work >= budget || float64(brackets) >= effort*float64(bracketsPerWin*enough)
		if spent || wins >= enough || s.lead(minima) >= decisiveLead {
			break
		}
	}
	return minima, brackets, ctx.Err()
}

// lead is the rival's loss over the best one's.
func (s *sorter) lead(minima []minimum) float64 {
	return min(minima[len(minima)-1].loss, chanceLoss*s.spread*s.spread) / minima[0].loss
}

// bracket returns the best minima from some random starts, which are fewer if they would cost more than the budget.
func (s *sorter) bracket(rng *rand.Rand, budget float64) []minimum {
	const stepsPerStart = 16
	starts := make([]minimum, int(min(max(budget/stepsPerStart/s.stepWork(), 4), bracketStarts)))
	for k := range starts {
		b := make([]float64, s.q.RawMatrix().Cols)
		for j := range b {
			b[j] = rng.NormFloat64()
		}
		starts[k].b, _ = s.step(b, 0)
	}
	for rounds := firstRounds; len(starts) > 2; rounds *= 2 {
		for k := range starts {
			starts[k] = s.descend(starts[k].b, rounds)
		}
		starts = s.leaders(starts, max(len(starts)/4, 2))
	}
	return starts
}

// descend goes far beyond each step at first, since sorting takes up nearly all of an error in b's direction.
func (s *sorter) descend(b []float64, rounds int) (m minimum) {
	const rowsPerStride = 8
	for round := range rounds {
		stride := float64(len(s.fitted)) / rowsPerStride * float64(rounds-1-round) / float64(rounds)
		next, _ := s.step(b, s.skips)
		far := floats.AddScaledTo(make([]float64, len(b)), next, stride, floats.SubTo(make([]float64, len(b)), next, b))
		floats.Scale(floats.Norm(next, 2)/floats.Norm(far, 2), far)
		b, m.loss = s.step(far, s.skips)
	}
	m.b = b
	return m
}

// leaders are at most so many of the best minima, of which none is near a better one.
func (s *sorter) leaders(minima []minimum, most int) (leaders []minimum) {
	slices.SortStableFunc(minima, func(a, b minimum) int { return cmp.Compare(a.loss, b.loss) })
	for _, m := range minima {
		near := func(other minimum) bool { return s.same(m, other, mirror.Distinct) }
		if len(leaders) < most && !slices.ContainsFunc(leaders, near) {
			leaders = append(leaders, m)
		}
	}
	return leaders
}

func (s *sorter) same(a, b minimum, near float64) bool {
	return floats.Distance(a.b, b.b, 2) <= near*s.spread
}

func (s *sorter) stepWork() float64 { return float64(len(s.costs) + cellsPerRow*len(s.fitted)) }

// step matches under b, and returns the refit and the loss before it. The matched rows of Q are nearly white
// too, so the refit needs no matrix. With no skips, the responses take evenly spaced ranks.
func (s *sorter) step(b []float64, skips int) (next []float64, loss float64) {
	s.work += s.stepWork()
	s.sort(b)
	width := skips + 1
	for i := 0; skips > 0 && i < len(s.y); i++ {
		// The cost of the first responses, where at most d rows have been skipped, is in their row at d.
		before, own, least := s.costs[i*width:][:width], s.costs[(i+1)*width:][:width], math.Inf(1)
		for d, fitted := range s.sorted[i:][:width] {
			if cost := before[d] + (s.y[i]-fitted)*(s.y[i]-fitted); cost < least {
				least = cost
			}
			own[d] = least
		}
	}
	next = slices.Clone(b)
	for i, d := len(s.y)-1, skips; i >= 0; i-- {
		rank := (2*i + 1) * len(s.sorted) / (2 * len(s.y))
		if skips > 0 {
			for own := s.costs[(i+1)*width:]; d > 0 && own[d-1] == own[d]; {
				d--
			}
			rank = i + d
		}
		residual := s.y[i] - s.sorted[rank]
		loss += residual * residual
		for j, v := range s.q.RawRowView(int(uint32(s.keys[rank]))) {
			next[j] += residual * v / float64(len(s.y))
		}
	}
	return next, loss
}

// sort orders the rows by their fitted values, to 32 bits.
func (s *sorter) sort(b []float64) {
	lsq.MulInto(rows.Column(s.fitted), s.q, rows.Column(b))
	least := floats.Min(s.fitted)
	scale := math.MaxUint32 / max(floats.Max(s.fitted)-least, math.SmallestNonzeroFloat32)
	for i, v := range s.fitted {
		s.keys[i] = uint64((v-least)*scale)<<32 | uint64(i)
	}
	slices.Sort(s.keys)
	for rank, key := range s.keys {
		s.sorted[rank] = s.fitted[uint32(key)]
	}
}
