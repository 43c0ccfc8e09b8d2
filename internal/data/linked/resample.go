package linked

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// fewestBlocks is the number from which whole blocks are resampled, as is usual for clusters.
const fewestBlocks = 30

// Resample draws whole groups of rows with replacement: those given, or else the blocks if there are
// many, or else single rows.
func (d *Data) Resample(rng *rand.Rand, groups []int) *Data {
	blocks := d.Blocks()
	if groups == nil && blocks != nil && slices.Max(blocks)+1 >= fewestBlocks {
		groups = blocks
	}
	var rows, copies []int
	if groups == nil {
		for range d.Used {
			rows = append(rows, rng.IntN(len(d.Used)))
		}
		return d.Subset(rows)
	}
	members := assign.NewPartition(groups, nil).Parts(len(d.Used))
	for number := range members {
		for _, row := range members[rng.IntN(len(members))] {
			rows = append(rows, row)
			copies = append(copies, number)
		}
	}
	own := d.Subset(rows)
	if slices.Equal(groups, blocks) {
		// Links do not go wrong between two copies of a block.
		own.Side = own.With(framework.Blocks, wire.Column(copies))
	}
	return own
}

// Subset has the listed rows. It centres again what was centred, and moves the centre of their
// units to match.
func (d *Data) Subset(rows []int) *Data {
	own := *d
	own.Used = picked(d.Used, rows)
	own.Side = data.Side{}
	for name, values := range d.Side {
		own.Side[name] = pickedRole(data.FindRole(name), values, rows)
	}
	own.X, own.Y = pickedRows(d.X, rows), pickedRows(d.Y, rows)
	if d.centred {
		own.XUnits = recentre(own.X, d.XUnits)
	}
	if d.centresY() {
		own.YUnits = recentre(own.Y, d.YUnits)
	}
	return &own
}

// pickedRole numbers labels afresh, so that none is without rows.
func pickedRole(role *data.Role, values *mat.Dense, rows []int) *mat.Dense {
	own := pickedRows(values, rows)
	if role.Holds == data.Labels {
		return wire.Column(data.Numbered(own.RawMatrix().Data))
	}
	return own
}

func picked[T any](values []T, rows []int) (own []T) {
	for i := 0; values != nil && i < len(rows); i++ {
		own = append(own, values[rows[i]])
	}
	return own
}

func pickedRows(m *mat.Dense, rows []int) *mat.Dense {
	own := mat.NewDense(len(rows), m.RawMatrix().Cols, nil)
	for i, row := range rows {
		own.SetRow(i, m.RawRowView(row))
	}
	return own
}

// recentre leaves a constant column exactly 0.
func recentre(m *mat.Dense, units Units) Units {
	n, cols := m.Dims()
	first, mean := mat.Row(nil, 0, m), make([]float64, cols)
	for i := range n {
		floats.Sub(m.RawRowView(i), first)
		floats.AddScaled(mean, 1/float64(n), m.RawRowView(i))
	}
	for i := range n {
		floats.Sub(m.RawRowView(i), mean)
	}
	floats.Add(mean, first)
	floats.Mul(mean, units.Scale)
	floats.Add(mean, units.Centre)
	return Units{Centre: mean, Scale: units.Scale}
}

// Rank is that of X.
func (d *Data) Rank() int { return lsq.Factorize(d.X).Rank() }

// Covariates is the columns of X that stay with Y, or nil.
func (d *Data) Covariates() *mat.Dense {
	if d.WithY == 0 {
		return nil
	}
	n, p := d.X.Dims()
	return d.X.Slice(0, n, p-d.WithY, p).(*mat.Dense)
}

// Linked has the predictors that go with each row of Y under a permutation, which may be nil.
func (d *Data) Linked(perm []int) *mat.Dense {
	if perm == nil {
		return d.X
	}
	x := pickedRows(d.X, perm)
	first := len(d.XNames) - d.WithY
	for i := range perm {
		copy(x.RawRowView(i)[first:], d.X.RawRowView(i)[first:])
	}
	return x
}
