package outcome

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// partnersPerRow is how many possible partners stand for all. Their choice adds to the variance at most the share of
// wrong links over this number, and intervals allow for it.
const partnersPerRow = 8

// leastChance lets rows that cannot be wrong serve as partners, if there are no others.
const leastChance = 1e-6

// pairs is the terms of a likelihood. Each joins a row's predictors to some row's responses, with a weight that
// may be negative. They come in layers, each with one pair for each row, and the first has the links as they stand.
type pairs struct {
	// layers has the regressors of each. Layers share a matrix unless some predictors stay with Y.
	layers   []*mat.Dense
	partners []int
	weights  []float64
	// pools lists the groups within which partners were drawn.
	pools []*pool
}

func asLinked(x *mat.Dense, weights []float64) *pairs {
	return &pairs{layers: []*mat.Dense{x}, partners: assign.Identity(len(weights)), weights: weights}
}

func (p *pairs) rows() int { return len(p.weights) / len(p.layers) }

func (p *pairs) regressors(pair int) []float64 {
	return p.layers[pair/p.rows()].RawRowView(pair % p.rows())
}

// predictors has each pair's linear predictor.
func (p *pairs) predictors(coefficients, offset []float64) []float64 {
	predictors := make([]float64, 0, len(p.weights))
	var fitted []float64
	for k, x := range p.layers {
		if k == 0 || x != p.layers[k-1] {
			fitted = lsq.Mul(x, rows.Column(coefficients)).RawMatrix().Data
		}
		predictors = append(predictors, fitted...)
	}
	for pair, partner := range p.partners {
		predictors[pair] += offset[partner]
	}
	return predictors
}

// byMatrix yields each distinct matrix of regressors, with the sums over its layers of a value for each pair.
func (p *pairs) byMatrix(values []float64) iter.Seq2[*mat.Dense, []float64] {
	return func(yield func(*mat.Dense, []float64) bool) {
		n := p.rows()
		sums := make([]float64, n)
		for k, x := range p.layers {
			floats.Add(sums, values[k*n:][:n])
			if k+1 < len(p.layers) && p.layers[k+1] == x {
				continue
			}
			if !yield(x, sums) {
				return
			}
			clear(sums)
		}
	}
}

// pool is the rows from which a wrong link takes its responses, in the order of those.
type pool struct {
	members []int
	// chances is in proportion to each member's chance of being the partner, and cumulative is their running sum.
	chances, cumulative []float64
	// askers are the rows that draw from it.
	askers []int
}

// withWrongLinks adds pairs of negative weight that cancel the wrong links, whatever the family.
//
// Linked rows have the density (1 − α)·f(x, y) + α·f(x)·f(y). So any sum over them, less α times its mean over
// random partners, is expected to be 1 − α times that over the right links. No model need be true.
func withWrongLinks(d *given.Data, plain *maximum, wrong []float64) *pairs {
	n := d.Rows()
	p := &pairs{partners: make([]int, n*(1+partnersPerRow)), weights: make([]float64, n*(1+partnersPerRow))}
	copy(p.partners, plain.partners)
	copy(p.weights, plain.weights)
	p.pools = poolsOf(d.Blocks, plain, wrong)
	for _, own := range p.pools {
		for t, i := range own.askers {
			// The pool holds the row itself, which a wrong link never leads to, so more must be taken off.
			others := 1 - (wrong[i]+leastChance)/own.total()
			weight := -plain.weights[i] * min(wrong[i]/others, 1) / partnersPerRow
			// Multiples of the golden ratio spread neighbours' partners evenly, with less noise than random draws.
			_, start := math.Modf(float64(t+1) * math.Phi)
			for k := range partnersPerRow {
				pair := (1+k)*n + i
				p.partners[pair] = own.quantile((float64(k) + start) / partnersPerRow)
				p.weights[pair] = weight
			}
		}
	}
	for partners := range slices.Chunk(p.partners, n) {
		p.layers = append(p.layers, d.WithCovariatesOf(partners))
	}
	return p
}

// poolsOf has one for each block. A row that is alone in its block draws from the whole file.
func poolsOf(blocks [][]int, plain *maximum, wrong []float64) (pools []*pool) {
	var alone []int
	for _, block := range blocks {
		if len(block) == 1 {
			alone = append(alone, block...)
		} else {
			pools = append(pools, newPool(block, block, plain, wrong))
		}
	}
	if alone != nil {
		pools = append(pools, newPool(assign.Identity(len(wrong)), alone, plain, wrong))
	}
	return pools
}

// newPool sorts both lists by values, so that the order of the file does not matter. A partner's own link is
// wrong too, so each counts by its chance of that.
func newPool(members, askers []int, plain *maximum, wrong []float64) *pool {
	byResponse := func(a, b int) int {
		return cmp.Or(cmp.Compare(plain.event[a], plain.event[b]), cmp.Compare(plain.y[a], plain.y[b]))
	}
	byPredictor := func(a, b int) int { return cmp.Or(cmp.Compare(plain.linear[a], plain.linear[b]), byResponse(a, b)) }
	p := &pool{
		members: slices.SortedFunc(slices.Values(members), func(a, b int) int {
			return cmp.Or(byResponse(a, b), byPredictor(a, b))
		}),
		askers: slices.SortedFunc(slices.Values(askers), byPredictor),
	}
	for _, j := range p.members {
		p.chances = append(p.chances, wrong[j]+leastChance)
	}
	p.cumulative = floats.CumSum(make([]float64, len(members)), p.chances)
	return p
}

func (p *pool) total() float64 { return p.cumulative[len(p.cumulative)-1] }

func (p *pool) quantile(share float64) int {
	at, _ := slices.BinarySearch(p.cumulative, share*p.total())
	return p.members[at]
}
