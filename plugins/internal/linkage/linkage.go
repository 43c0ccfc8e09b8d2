// Package linkage is the model behind mixture: a row of Y is in place, and then at its fitted value
// plus noise, or else it belongs to another row of its block.
//
// A problem goes in, and estimates come out. Start at [Data.Answer] in answer.go, and go on to these:
//
//   - em.go learns which rows are in place. It takes their prior from prior.go, the density of such
//     a row from noise.go and tails.go, and that of a moved row from moved.go and smooth.go.
//   - relink.go finds partners for the others, and partners.go says how sure they are.
//   - sums.go starts from what no permutation changes, and settle.go goes on from rough links.
//   - limits.go recognises the data on which the model has nothing to say.
package linkage

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// Data is a problem, with all that its models share.
type Data struct {
	given framework.Problem
	// x has a column of ones if the data were centred.
	x, y *mat.Dense
	// Plain is least squares on X as given, and design on x.
	Plain, design *lsq.Design
	leverages     []float64
	floor         floor

	partition *assign.Partition
	parts     [][]int
	partOf    []int
	// smooth is the log density of each row of Y among those of its block.
	smooth []float64
	// order is a random order of the rows, of which any first few are a sample.
	order []int
}

// New prepares a problem.
func New(p framework.Problem) *Data {
	n, _ := p.Y.Dims()
	d := &Data{
		given: p, x: withIntercept(p.X, p.Y), y: p.Y, Plain: lsq.Factorize(p.X), floor: newFloor(p.Y),
		partition: p.Partition(), partOf: make([]int, n), order: rand.New(rand.NewPCG(p.Seed, 0)).Perm(n),
	}
	d.design = d.Plain
	if d.x != p.X {
		d.design = lsq.Factorize(d.x)
	}
	d.leverages = d.design.Leverages()
	d.parts = d.partition.Parts(n)
	for part, members := range d.parts {
		for _, i := range members {
			d.partOf[i] = part
		}
	}
	d.smooth = smoothDensity(p.Y, assign.NewPartition(p.Blocks(), nil).Parts(n), d.floor)
	return d
}

// Partition keeps matches to what is told.
func (d *Data) Partition() *assign.Partition { return d.partition }

// Parts lists its parts.
func (d *Data) Parts() [][]int { return d.parts }

// PartOf lists the rows of a row's part.
func (d *Data) PartOf(row int) []int { return d.parts[d.partOf[row]] }

// TypicalPart is the number of rows in the part of an average row.
func (d *Data) TypicalPart() (size float64) {
	for _, part := range d.parts {
		size += float64(len(part)) * float64(len(part)) / float64(len(d.partOf))
	}
	return size
}

// Unmoved is plain least squares.
func (d *Data) Unmoved() framework.Estimate {
	return framework.Estimate{
		Permutation:  assign.Identity(len(d.partOf)),
		Coefficients: d.Plain.Solve(d.y, nil),
		Warnings:     d.Plain.Warnings(),
	}
}

// told reports whether there are blocks or trusted rows.
func (d *Data) told() bool { return len(d.parts) > 1 }

// Model is one state of belief about the data.
type Model struct {
	*Data
	prior  prior
	moved  movedDensity
	noise  noise
	fitted *mat.Dense // each without its own row
	// pulls are the rows' leverages in the last weighted fit.
	pulls []float64
	// squares are the residuals' squared lengths, in units of the noise.
	squares []float64
	// inPlace is each row's probability of being in place.
	inPlace []float64

	rounds    int
	converged bool
}

// newModel trusts every row, so that the first round is plain least squares, and has no view on α.
func (d *Data) newModel() *Model {
	n := len(d.partOf)
	return &Model{
		Data: d, prior: newPrior(d.parts, n), moved: newMovedDensity(d.smooth),
		squares: make([]float64, n), inPlace: slices.Repeat([]float64{1}, n),
	}
}

// mostlyMoved reports whether most of the rows that can move have done so.
func (m *Model) mostlyMoved() bool { return m.prior.alpha > 0.5 }

// weighted is the answer that moves no row, and weights each by its probability of being in place.
func (m *Model) weighted() framework.Estimate {
	return framework.Estimate{
		Permutation: assign.Identity(len(m.inPlace)), Coefficients: m.coefficients(),
		Iterations: m.rounds, Converged: m.converged, MovedShare: new(m.prior.share()), InPlace: m.inPlace,
	}
}

// coefficients weights by the probabilities alone, not by the tails, so that a file
// without wrong links gives least squares back.
func (m *Model) coefficients() *mat.Dense {
	weights := noise{}.weights(m.inPlace, nil)
	return m.withoutIntercept(lsq.FactorizeWeighted(m.x, weights).Solve(m.y, nil))
}

func (d *Data) withoutIntercept(b *mat.Dense) *mat.Dense {
	return mat.DenseCopyOf(b.Slice(0, d.given.X.RawMatrix().Cols, 0, d.y.RawMatrix().Cols))
}

// withIntercept adds a column of ones if the data were centred, since they are not
// centred under weights.
func withIntercept(x, y *mat.Dense) *mat.Dense {
	if !centred(x) || !centred(y) {
		return x
	}
	n, p := x.Dims()
	wider := mat.NewDense(n, p+1, nil)
	for i := range n {
		copy(wider.RawRowView(i), x.RawRowView(i))
		wider.Set(i, p, 1)
	}
	return wider
}

// centred reports whether the column means are zero, beside the length of a typical row.
func centred(m *mat.Dense) bool {
	const tolerance = 1e-9 // This is far above rounding, and far below a mean that is small by chance.
	n, _ := m.Dims()
	return floats.Norm(rows.Mean(m), 2) <= tolerance*mat.Norm(m, 2)/math.Sqrt(float64(n))
}
