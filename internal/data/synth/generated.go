package synth

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
)

// GeneratorSeed is the same in every cell, so that a trial's cells can share their random numbers.
func (s Source) GeneratorSeed(trial int) uint64 {
	return draw{seed: s.Seed, trial: trial}.stream("generator", 0).Uint64N(1 << 31)
}

// Complete makes a trial of what a generator drew. It moves the rows unless the generator has.
func (s Source) Complete(cell data.Cell, trial int, generated data.Generated) *data.Dataset {
	p := &Parts{signal: generated.Y, draw: draw{cell, s.Seed, trial}}
	p.X = generated.X
	p.B = generated.B
	p.Sigma = generated.Sigma
	p.SignalNorm = floats.Norm(lsq.Mul(p.X, p.B).RawMatrix().Data, 2)
	p.Side = generated.Side
	p.Extras = generated.Extras
	if generated.Tasks != nil {
		return p.asDrawn(generated)
	}
	if generated.Permutation == nil {
		p.drawMoves()
		return p.At(cell)
	}

	// At moves the rows, so they first go back to where they belong.
	p.signal = linked(generated)
	p.setMoves(generated.Permutation)
	return p.At(cell)
}

// asDrawn keeps the rows as they are, since links that are no permutation cannot be undone.
func (p *Parts) asDrawn(generated data.Generated) *data.Dataset {
	p.setMoves(generated.Permutation)
	d := p.Dataset
	d.Y = generated.Y
	d.ColumnPermutations = generated.ColumnPermutations
	d.Tasks = generated.Tasks
	d.H = generated.Links().Moved(p.draw.cell.N)
	d.HidesBlocks = !p.draw.cell.TellsBlocks()
	return &d
}

func linked(generated data.Generated) *mat.Dense {
	n, m := generated.Y.Dims()
	y := mat.NewDense(n, m, nil)
	for i, j := range generated.Permutation {
		y.SetRow(j, generated.Y.RawRowView(i))
	}
	return y
}
