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
}

// Draw returns a trial of a valid cell.
func Draw(cell Cell, seed uint64, trial int) *Dataset {
	return DrawParts(cell, seed, trial).At(cell.SNR)
}

// Parts is what the trials of cells that differ in SNR alone have in common.
type Parts struct {
	Dataset       // without Y and Sigma
	signal, noise *mat.Dense
}

// DrawParts gives each part a random stream keyed only by what shapes it.
func DrawParts(cell Cell, seed uint64, trial int) *Parts {
	stream := func(shape ...any) *rand.Rand {
		key := sha256.Sum256(fmt.Appendln(nil, seed, trial, shape))
		return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
	}
	p := &Parts{noise: entries(stream("noise", cell.N, cell.M), cell.N, cell.M, cell.Noise, cell.NoiseDF), Dataset: Dataset{
		X:             design(stream("x", cell.N, cell.P), cell),
		B:             coefficients(stream("b", cell.P, cell.M), cell),
		Permutation:   permutation(stream("permutation", cell.N, cell.H, cell.Block), cell.N, cell.H, cell.Block),
		H:             cell.H,
		EstimatorSeed: stream("estimator").Uint64N(1 << 31),
	}}
	p.signal = lsq.Mul(p.X, p.B)
	p.SignalNorm = floats.Norm(p.signal.RawMatrix().Data, 2)
	return p
}

// At adds the noise. The datasets share their other matrices.
func (p *Parts) At(snr Ratio) *Dataset {
	d := p.Dataset
	n, m := p.noise.Dims()
	d.Y, d.Sigma = mat.NewDense(n, m, nil), mat.Norm(d.B, 2)/math.Sqrt(float64(m)*float64(snr))
	for i, j := range d.Permutation {
		floats.AddScaledTo(d.Y.RawRowView(i), p.signal.RawRowView(j), d.Sigma, p.noise.RawRowView(i))
	}
	return &d
}
