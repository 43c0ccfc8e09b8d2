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

// Draw returns a trial of a valid cell. Each part has a random stream keyed only
// by what shapes it, so cells that differ in SNR alone share X, B, the
// permutation and the unit noise.
func Draw(cell Cell, seed uint64, trial int) *Dataset {
	stream := func(shape ...any) *rand.Rand {
		key := sha256.Sum256(fmt.Appendln(nil, seed, trial, shape))
		return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
	}
	d := &Dataset{
		X:             design(stream("x", cell.N, cell.P), cell),
		B:             coefficients(stream("b", cell.P, cell.M), cell),
		Permutation:   permutation(stream("permutation", cell.N, cell.H, cell.Block), cell.N, cell.H, cell.Block),
		Y:             entries(stream("noise", cell.N, cell.M), cell.N, cell.M, cell.Noise, cell.NoiseDF),
		H:             cell.H,
		EstimatorSeed: stream("estimator").Uint64N(1 << 31),
	}
	d.Sigma = mat.Norm(d.B, 2) / math.Sqrt(float64(cell.M)*float64(cell.SNR))
	signal := lsq.Mul(d.X, d.B)
	d.SignalNorm = floats.Norm(signal.RawMatrix().Data, 2)
	for i, j := range d.Permutation {
		row := d.Y.RawRowView(i)
		floats.AddScaledTo(row, signal.RawRowView(j), d.Sigma, row)
	}
	return d
}
