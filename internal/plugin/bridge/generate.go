package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

var (
	sideKeys = []string{framework.Blocks, framework.Trusted, framework.LinkScores}
	drawKeys = append([]string{"X", "Y", "B", "sigma", "permutation"}, sideKeys...)
)

func (s *server) Generate(_ context.Context, request *wire.GenerateRequest) (*wire.GenerateResponse, error) {
	fields := []field{numberField(".seed", kindWhole, nil, float64(request.Seed))}
	for _, name := range s.signature.axes {
		k := kindFloat
		if data.Find(name).Whole() {
			k = kindWhole
		}
		fields = append(fields, numberField(name, k, nil, request.Axes[name]))
	}
	drawn, err := s.call(wire.KindGenerator, request.Params, fields)
	if err != nil {
		return nil, err
	}
	return decodeDraw(drawn, s.language.firstRow)
}

// decodeDraw checks what the wire cannot carry. The host checks the rest.
func decodeDraw(drawn message, firstRow int) (r *wire.GenerateResponse, err error) {
	r = &wire.GenerateResponse{Inputs: map[string]*wire.Matrix{}}
	for _, f := range drawn {
		switch {
		case !slices.Contains(drawKeys, f.name):
			err = fmt.Errorf("generate returned an %w", suggest.Unknown("key", f.name, drawKeys))
		case f.kind == kindText || len(f.numbers) == 0:
			err = fmt.Errorf("generate's %s must be numbers", f.name)
		case f.name == "X":
			r.X, err = f.table()
		case f.name == "Y":
			r.Y, err = f.table()
		case f.name == "B":
			r.B, err = f.table()
		case f.name == "permutation":
			r.Permutation, err = f.permutation(firstRow)
		case slices.Contains(sideKeys, f.name):
			r.Inputs[f.name], err = f.table()
		case len(f.numbers) != 8:
			err = fmt.Errorf("generate's %s must be a single value", f.name)
		default:
			r.Sigma = &f.values()[0]
		}
		if err != nil {
			return nil, err
		}
	}
	// A plain vector was taken for a column, but with one predictor B is a row.
	if b, _ := drawn.find("B"); r.B != nil && len(b.dims) < 2 && r.X.GetCols() == 1 {
		r.B.Rows, r.B.Cols = r.B.Cols, r.B.Rows
	}
	return r, nil
}

// table takes a plain vector for a column.
func (f field) table() (*wire.Matrix, error) {
	if len(f.dims) > 2 {
		return nil, fmt.Errorf("generate's %s has the shape %v, and must be a matrix", f.name, f.dims)
	}
	dims := append(slices.Clone(f.dims), 1, 1)
	return &wire.Matrix{Rows: uint32(dims[0]), Cols: uint32(dims[1]), Data: f.numbers}, nil
}
