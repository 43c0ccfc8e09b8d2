package linked

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func constant(c column) bool { return floats.Min(c.values) == floats.Max(c.values) }

func (d *Data) prepare(s Source, x, y []column) error {
	if err := d.checkResponses(y); err != nil {
		return err
	}
	d.takeOffset(y)
	if s.Family == "" {
		d.LikelyFamily = likelyFamily(y)
	}
	if d.centred {
		if len(d.Used) <= len(x)+1 {
			return fmt.Errorf("%d complete rows are too few for %d predictors and an intercept", len(d.Used), len(x))
		}
		if i := slices.IndexFunc(y, constant); i >= 0 && d.Family.IsLinear() {
			return fmt.Errorf("the response %s is constant; leave it out", y[i].name)
		}
	} else if len(d.Used) < len(x) {
		return fmt.Errorf("%d complete rows are too few for %d predictors", len(d.Used), len(x))
	}
	for j := range x {
		if !d.fromArrays { // Only arrays come with their places.
			x[j].index = j
		}
	}
	if d.keepAliased {
		d.independent(x, "")
	} else {
		x, d.Aliases = d.independent(x, "; it is left out")
	}
	if len(x) == 0 {
		return errors.New("every predictor is constant")
	}
	for _, c := range x {
		d.XColumns = append(d.XColumns, c.index)
		if c.withY {
			d.WithY++
		}
	}
	if d.WithY == len(x) {
		return fmt.Errorf("every predictor is under %s, so no link matters; leave out those that came with X",
			d.Option("with_y"))
	}
	if err := d.checkNoSeparation(x, y); err != nil {
		return err
	}
	d.noteWild(slices.Concat(y, x))
	d.Hash = hash(x, y, d.Blocks())
	d.X, d.XNames, d.XUnits = d.matrix(x, d.centred)
	d.Y, d.YNames, d.YUnits = d.matrix(y, d.centresY())
	return nil
}

// centresY is false in the other families, whose responses must keep their scale.
func (d *Data) centresY() bool { return d.centred && d.Family.IsLinear() }

func standardise(c column, centred bool) (values []float64, centre, scale float64) {
	values = slices.Clone(c.values)
	if !centred || constant(c) {
		return values, 0, 1
	}
	for range 2 { // a large mean leaves a trace after one pass
		mean := stat.Mean(values, nil)
		floats.AddConst(-mean, values)
		centre += mean
	}
	scale = floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
	floats.Scale(1/scale, values)
	return values, centre, scale
}

func hash(x, y []column, blocks []int) string {
	digest := sha256.New()
	fmt.Fprintln(digest, len(x), len(y), len(y[0].values))
	for _, c := range slices.Concat(x, y) {
		_ = binary.Write(digest, binary.LittleEndian, c.values) // A hash never fails.
	}
	if blocks != nil {
		fmt.Fprintln(digest, blocks)
	}
	return hex.EncodeToString(digest.Sum(nil)[:6])
}

func (d *Data) matrix(columns []column, centred bool) (m *mat.Dense, names []string, units Units) {
	m = mat.NewDense(len(d.Used), len(columns), nil)
	for j, c := range columns {
		values, centre, scale := standardise(c, centred)
		m.SetCol(j, values)
		names = append(names, c.name)
		units.Centre = append(units.Centre, centre)
		units.Scale = append(units.Scale, scale)
	}
	return m, names, units
}
