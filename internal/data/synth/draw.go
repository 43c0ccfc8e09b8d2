// Package synth draws the dataset of a cell and a trial number.
package synth

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// Version is part of every record's key. Raise it when a draw changes.
const Version = 1

// Dataset is one draw of Y = ΠXB + W, with its truth.
type Dataset struct {
	X, Y, B     *mat.Dense
	Permutation []int
	Sigma       float64
	H           int
	// SignalNorm is ‖XB‖.
	SignalNorm float64
	// EstimatorSeed is below 2³¹, so that every language can take it as a seed.
	EstimatorSeed uint64
	// File is nil for synthetic data.
	File *File
}

// Draw returns a trial of a valid synthetic cell.
func Draw(cell Cell, seed uint64, trial int) *Dataset { return Files{}.Draw(cell, seed, trial) }

// Draw returns a trial of a valid cell, which may be of one of the files.
func (f Files) Draw(cell Cell, seed uint64, trial int) *Dataset {
	return f.DrawParts(cell, seed, trial).At(cell.SNR)
}

// Parts is what the trials of cells that differ in SNR alone have in common.
type Parts struct {
	Dataset
	signal, noise *mat.Dense
}

// DrawParts gives each part a random stream keyed only by what shapes it.
func (f Files) DrawParts(cell Cell, seed uint64, trial int) *Parts {
	stream := func(shape ...any) *rand.Rand {
		key := sha256.Sum256(fmt.Appendln(nil, seed, trial, shape))
		return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
	}
	p := &Parts{}
	if file := f[cell.File]; file != nil {
		p.Dataset = file.whole
		p.signal = file.whole.Y
	} else {
		p.X = design(stream("x", cell.N, cell.P), cell)
		p.B = coefficients(stream("b", cell.P, cell.M), cell)
		p.signal = lsq.Mul(p.X, p.B)
		p.noise = entries(stream("noise", cell.N, cell.M), cell.N, cell.M, cell.Noise, cell.NoiseDF)
		p.SignalNorm = floats.Norm(p.signal.RawMatrix().Data, 2)
	}
	p.Permutation = permutation(stream("permutation", cell.N, cell.H, cell.Block), cell.N, cell.H, cell.Block)
	p.H = cell.H
	p.EstimatorSeed = stream("estimator").Uint64N(1 << 31)
	return p
}

// At moves the rows and adds any noise. The datasets share their other matrices.
func (p *Parts) At(snr Ratio) *Dataset {
	d := p.Dataset
	n, m := p.signal.Dims()
	d.Y = mat.NewDense(n, m, nil)
	if p.noise != nil {
		d.Sigma = mat.Norm(d.B, 2) / math.Sqrt(float64(m)*float64(snr))
	}
	for i, j := range d.Permutation {
		d.Y.SetRow(i, p.signal.RawRowView(j))
		if p.noise != nil {
			floats.AddScaled(d.Y.RawRowView(i), d.Sigma, p.noise.RawRowView(i))
		}
	}
	return &d
}
