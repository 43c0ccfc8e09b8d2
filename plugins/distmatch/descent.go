package distmatch

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// These constants were set by trial.
const (
	maxSteps = 12
	// The damping is a share of the mean curvature. It falls after a good step and rises after a bad one.
	firstDamping, mostDamping = 0.05, 3
	dampingFall, dampingRise  = 4, 8
	// A descent ends on a step that leaves more than this share of the loss.
	slowProgress = 0.88
)

// problem is y ≈ ΠQb, in which b has unit length.
type problem struct {
	q, transposed *mat.Dense
	y             []float64
	// The sums over parts give the equations sumsQ·b ≈ sumsY.
	sumsQ *mat.Dense
	sumsY []float64
}

// descent minimises the squared gaps between the features' sums over Qb and over y, divided by √n,
// together with those of the equations. All its memory is reused from one start to the next.
type descent struct {
	*problem
	features
	target []float64
	// weights multiply the gaps: the features' first, and then the equations'.
	weights []float64

	b, z, counts, sums *mat.Dense // of one row each
	gaps               []float64
	cellOf             []int32
	// binned has the sum of the rows of Q in each cell. Slopes has the gaps' slopes along each
	// coordinate, within the sphere.
	binned, featureSlopes, slopes *mat.Dense
	curvature                     *mat.Dense
	gradient, factor, trial       []float64
}

func newDescent(p *problem, f features) *descent {
	n, predictors := p.q.Dims()
	gaps := f.count() + len(p.sumsY)
	d := &descent{
		problem: p, features: f, weights: slices.Repeat([]float64{1}, gaps), gaps: make([]float64, gaps),
		b: mat.NewDense(1, predictors, nil), z: mat.NewDense(1, n, nil),
		counts: mat.NewDense(1, f.cells()+1, nil), sums: mat.NewDense(1, f.count(), nil),
		binned: mat.NewDense(f.cells()+1, predictors, nil),
		slopes: mat.NewDense(gaps, predictors, nil), curvature: mat.NewDense(predictors, predictors, nil),
		gradient: make([]float64, predictors), factor: make([]float64, predictors*predictors),
		trial: make([]float64, predictors), cellOf: make([]int32, n),
	}
	d.featureSlopes = d.slopes.Slice(0, f.count(), 0, predictors).(*mat.Dense)
	d.target = slices.Clone(d.sum(p.y))
	return d
}

// sum returns the features' sums over some values, which are valid until the next call.
func (d *descent) sum(values []float64) []float64 {
	tally(entries(d.counts), d.cellOf, values)
	lsq.MulInto(d.sums, d.counts, d.values)
	return entries(d.sums)
}

// measure sets the gaps at b, and returns the loss.
func (d *descent) measure(b []float64) float64 {
	copy(entries(d.b), b)
	lsq.MulInto(d.z, d.b, d.transposed)
	own := floats.SubTo(d.gaps[:d.count()], d.sum(entries(d.z)), d.target)
	floats.Scale(1/math.Sqrt(float64(len(d.y))), own)
	for e, y := range d.sumsY {
		d.gaps[d.count()+e] = floats.Dot(d.sumsQ.RawRowView(e), b) - y
	}
	floats.Mul(d.gaps, d.weights)
	return floats.Dot(d.gaps, d.gaps)
}

// differentiate sets the slopes, the gradient and the curvature at the b that was measured last.
func (d *descent) differentiate() {
	b := entries(d.b)
	p := len(b)
	lsq.SumInto(d.binned, d.q, d.cellOf)
	lsq.MulInto(d.featureSlopes, d.features.slopes.T(), d.binned)
	if d.sumsQ != nil {
		copy(entries(d.slopes)[d.count()*p:], entries(d.sumsQ))
	}
	clear(d.gradient)
	for k, weight := range d.weights {
		if k < d.count() {
			weight *= 1 / math.Sqrt(float64(len(d.y)))
		}
		slope := d.slopes.RawRowView(k)
		outwards := floats.Dot(slope, b)
		for j, v := range b {
			slope[j] = weight * (slope[j] - outwards*v)
			d.gradient[j] += slope[j] * d.gaps[k]
		}
	}
	lsq.MulInto(d.curvature, d.slopes.T(), d.slopes)
}

// descend moves b by Levenberg and Marquardt's method, and returns its loss.
func (d *descent) descend(b []float64) float64 {
	loss := d.measure(b)
	damping := firstDamping
	moved := true
	for step := 0; step < maxSteps && damping <= mostDamping; step++ {
		if moved {
			d.differentiate()
		}
		d.solve(d.trial, damping*mat.Trace(d.curvature)/float64(len(b)))
		floats.SubTo(d.trial, b, d.trial)
		normalise(d.trial)
		before := loss
		next := d.measure(d.trial)
		moved = next < loss
		if !moved {
			damping *= dampingRise
			continue
		}
		copy(b, d.trial)
		loss = next
		damping /= dampingFall
		if loss > slowProgress*before {
			break
		}
	}
	return loss
}

// solve finds (curvature + ridge·I)⁻¹·gradient by Cholesky's method. The matrices are too small for
// a library's calls to pay.
func (d *descent) solve(step []float64, ridge float64) {
	p := len(step)
	l := d.factor
	copy(l, entries(d.curvature))
	for i := range p {
		row := l[i*p:][:i+1]
		row[i] += ridge
		for j := range row {
			rest := row[j]
			for k, v := range l[j*p:][:j] {
				rest -= v * row[k]
			}
			row[j] = rest * l[j*p+j]
			if j == i { // The diagonal is kept inverted.
				row[j] = 1 / math.Sqrt(max(rest, leastPivot))
			}
		}
		step[i] = d.gradient[i]
		for k, v := range row[:i] {
			step[i] -= v * step[k]
		}
		step[i] *= row[i]
	}
	for i := p - 1; i >= 0; i-- {
		step[i] *= l[i*p+i]
		for k, v := range l[i*p:][:i] {
			step[k] -= v * step[i]
		}
	}
}

// leastPivot keeps a step finite where the loss is flat.
const leastPivot = 1e-30

func normalise(b []float64) { floats.Scale(1/math.Sqrt(floats.Dot(b, b)), b) }

func entries(m *mat.Dense) []float64 { return m.RawMatrix().Data }
