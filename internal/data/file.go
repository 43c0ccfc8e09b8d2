package data

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// File is correctly linked data, whose trials differ only in which rows are moved.
type File struct {
	// Name ends in a hash of the numbers, so that no record outlives an edit.
	Name           string
	XNames, YNames []string
	// XScale and YScale are each column's unit in the file.
	XScale, YScale []float64
	// Linked is the data with no row moved.
	Linked Dataset

	snr     float64
	blockBy string
	// Rows that are identical have the same kind.
	xKinds, yKinds []int
	links          map[[2]int]bool
}

// Files holds them by name.
type Files map[string]*File

// NewFile takes centred and scaled data. Its B is the fit on the links as they stand.
func NewFile(name, hash string, x, y *mat.Dense, xScale, yScale []float64) *File {
	f := &File{
		Name:   name + "#" + hash,
		XScale: xScale, YScale: yScale,
		xKinds: kinds(x), yKinds: kinds(y), links: map[[2]int]bool{},
	}
	for i := range f.xKinds {
		f.links[[2]int{f.yKinds[i], f.xKinds[i]}] = true
	}
	n, m := y.Dims()
	design := lsq.Factorize(x)
	b := design.Solve(y, nil)
	residual := design.Residual(y, nil)
	signal := lsq.Mul(x, b)
	f.snr = roundedSNR(math.Pow(mat.Norm(signal, 2)/residual, 2))
	f.Linked = Dataset{
		Problem:    Problem{X: x, Y: y, B: b, Sigma: residual / math.Sqrt(float64(n*m))},
		SignalNorm: mat.Norm(f.FitInUnits(signal), 2),
		File:       f,
	}
	return f
}

// SetBlocks makes rows move only within blocks, which come from the named columns.
func (f *File) SetBlocks(columns string, blocks []int) {
	f.blockBy = columns
	f.Linked.Side = f.Linked.With(framework.Blocks, wire.Column(blocks))
}

// roundedSNR is part of a record's key, so it keeps only digits that every processor agrees on.
func roundedSNR(snr float64) float64 {
	const least, most = 1e-15, 1e15
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", max(snr, least)), 64)
	if rounded > most {
		return math.Inf(1)
	}
	return rounded
}

// kinds numbers each row by the first that is identical to it.
func kinds(m *mat.Dense) []int {
	first := map[string]int{}
	kinds := make([]int, m.RawMatrix().Rows)
	for i := range kinds {
		key, _ := binary.Append(nil, binary.LittleEndian, m.RawRowView(i))
		if _, ok := first[string(key)]; !ok {
			first[string(key)] = i
		}
		kinds[i] = first[string(key)]
	}
	return kinds
}

// Cell is the file with no row moved. Its SNR is that of the scaled columns.
func (f *File) Cell() Cell {
	n, p := f.Linked.X.Dims()
	return Cell{N: n, P: p, M: len(f.YScale), SNR: Ratio(f.snr)}.With(FileAxis, f.Name).With(BlockBy, f.blockBy)
}

// Right reports whether a link is a true one up to identical rows. Both rows are
// numbered as in the file.
func (f *File) Right(yRow, xRow int) bool { return f.links[[2]int{f.yKinds[yRow], f.xKinds[xRow]}] }

// InUnits converts coefficients to the file's units.
func (f *File) InUnits(b *mat.Dense) *mat.Dense {
	var own mat.Dense
	own.Apply(func(i, j int, v float64) float64 { return v * f.YScale[j] / f.XScale[i] }, b)
	return &own
}

// FitInUnits converts fitted values to the file's units.
func (f *File) FitInUnits(fitted *mat.Dense) *mat.Dense {
	var own mat.Dense
	own.Apply(func(_, j int, v float64) float64 { return v * f.YScale[j] }, fitted)
	return &own
}
