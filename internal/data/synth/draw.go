// Package synth draws the dataset of a cell and a trial number. Start at [Source.Parts].
package synth

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Version is part of every record's key. Raise it when a draw changes.
const Version = 1

// Source draws the datasets of one seed.
type Source struct {
	Seed uint64
	// Files has those that the cells name.
	Files data.Files
}

// Draw returns a trial of a valid synthetic cell.
func Draw(cell data.Cell, seed uint64, trial int) *data.Dataset {
	return Source{Seed: seed}.Draw(cell, trial)
}

// Draw returns a trial of a valid cell.
func (s Source) Draw(cell data.Cell, trial int) *data.Dataset { return s.Parts(cell, trial).At(cell) }

// Parts is what the trials of cells that differ only in noise level, dropped or foreign rows and what is told
// have in common.
type Parts struct {
	data.Dataset
	signal, noise *mat.Dense
	draw          draw
}

// Parts gives each part a random stream of its own.
func (s Source) Parts(cell data.Cell, trial int) *Parts {
	d := draw{cell, s.Seed, trial}
	p := &Parts{draw: d}
	if file := s.Files[cell.File()]; file != nil {
		p.Dataset = file.Linked
		p.signal = file.Linked.Y
	} else {
		p.X = d.matrix("x", data.DrawX, design)
		p.B = d.matrix("b", data.DrawB, coefficients)
		p.noise = d.matrix("noise", data.DrawNoise, unitNoise)
		p.signal = lsq.Mul(p.X, p.B)
		p.SignalNorm = floats.Norm(p.signal.RawMatrix().Data, 2)
	}
	p.drawMoves()
	return p
}

func (p *Parts) drawMoves() {
	p.Side = p.In(p.draw.cell)
	p.setMoves(permutation(p.draw.stream("permutation", data.DrawMoves), p.draw.cell, p.Side))
}

// setMoves also sets the estimators' seed, which every source of data draws alike.
func (p *Parts) setMoves(moves []int) {
	p.Permutation = moves
	p.H = data.CountMoved(moves)
	p.EstimatorSeed = p.draw.stream("estimator", 0).Uint64N(1 << 31)
}

// At moves the rows, drops or replaces any, and adds the cell's noise. The datasets share their other matrices.
func (p *Parts) At(cell data.Cell) *data.Dataset {
	d := p.Dataset
	n, m := p.signal.Dims()
	// Dropping the last rows leaves each row of Y beside the row of X that it was linked to.
	rows := n - cell.Count(data.Unmatched)
	d.HidesBlocks = !cell.TellsBlocks()
	var foreign *mat.Dense
	if count := cell.Count(data.Foreign); count > 0 {
		foreign = lsq.Mul(p.draw.matrix("foreign x", data.DrawX, design), d.B)
		d.Permutation = slices.Clone(d.Permutation)
		for _, i := range p.draw.stream("foreign", 0).Perm(rows)[:count] {
			d.Permutation[i] = framework.NoPartner
		}
	}
	if count := cell.Count(data.Trusted); count > 0 {
		trusted := trust(p.draw.stream("trusted", 0), d.Permutation, rows, count)
		d.Side = d.With(framework.Trusted, wire.FlagColumn(trusted))
	}
	d.Permutation = d.Permutation[:rows:rows]
	d.Y = mat.NewDense(rows, m, nil)
	family := data.FindFamily(cell.Text(data.FamilyAxis))
	if p.noise != nil {
		d.Sigma = cell.NoiseLevel(mat.Norm(d.B, 2))
	}
	for i, j := range d.Permutation {
		if j == framework.NoPartner {
			d.Y.SetRow(i, foreign.RawRowView(i))
		} else {
			d.Y.SetRow(i, p.signal.RawRowView(j))
		}
		if p.noise != nil && family.IsLinear() {
			floats.AddScaled(d.Y.RawRowView(i), d.Sigma, p.noise.RawRowView(i))
		}
	}
	if !family.IsLinear() {
		respond(p.draw.stream("responses", data.DrawNoise), d.Y, family, d.Sigma)
		d.Side = d.WithFamily(family)
	}
	return &d
}

// draw is one trial of one cell.
type draw struct {
	cell  data.Cell
	seed  uint64
	trial int
}

// stream is keyed only by the sizes that shape the part, so that other cells share its numbers.
func (d draw) stream(name string, part data.Draws) *rand.Rand {
	shape := []any{name}
	for _, axis := range data.Axes {
		keyed := d.cell.Text(axis.Name) != "" || axis.Name == data.Block // No blocks count as a size of 0.
		if axis.Shapes&part != 0 && axis.Whole() && keyed {
			shape = append(shape, d.cell.Count(axis.Name))
		}
	}
	key := sha256.Sum256(fmt.Appendln(nil, d.seed, d.trial, shape))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
}

// matrix draws a part, and then lets each axis that shapes it have its say.
func (d draw) matrix(name string, part data.Draws, fill func(*rand.Rand, data.Cell) *mat.Dense) *mat.Dense {
	drawn := fill(d.stream(name, part), d.cell)
	for _, axis := range data.Axes {
		if axis.Apply != nil && axis.Shapes&part != 0 && d.cell.Text(axis.Name) != "" {
			axis.Apply(drawn, d.cell, d.stream(name+" "+axis.Name, part))
		}
	}
	return drawn
}
