package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// drawKeys lists what generate may return.
func drawKeys() []string {
	keys := []string{"X", "Y", "B", "sigma", "permutation"}
	for _, role := range data.Roles {
		if role.Offered != nil {
			keys = append(keys, role.Name)
		}
	}
	return keys
}

func (s *server) Generate(_ context.Context, request *wire.GenerateRequest) (*wire.GenerateResponse, error) {
	fields := []pipe.Field{pipe.NumberField(".seed", pipe.Whole, nil, float64(request.Seed))}
	for _, name := range s.signature.axes {
		k := pipe.Float
		if data.Find(name).Whole() {
			k = pipe.Whole
		}
		fields = append(fields, pipe.NumberField(name, k, nil, request.Axes[name]))
	}
	drawn, err := s.call(wire.KindGenerator, request.Params, fields)
	if err != nil {
		return nil, err
	}
	return decodeDraw(drawn, s.language.firstRow)
}

// decodeDraw checks what the wire cannot carry. The host checks the rest.
func decodeDraw(drawn pipe.Message, firstRow int) (r *wire.GenerateResponse, err error) {
	r = &wire.GenerateResponse{Inputs: map[string]*wire.Matrix{}}
	for _, f := range drawn {
		switch {
		case !slices.Contains(drawKeys(), f.Name):
			err = fmt.Errorf("generate returned an %w", suggest.Unknown("key", f.Name, drawKeys()))
		case f.Kind == pipe.Text || len(f.Numbers) == 0:
			err = fmt.Errorf("generate's %s must be numbers", f.Name)
		case f.Name == "X":
			r.X, err = tableOf(f)
		case f.Name == "Y":
			r.Y, err = tableOf(f)
		case f.Name == "B":
			r.B, err = tableOf(f)
		case f.Name == "permutation":
			r.Permutation, err = permutationOf(f, firstRow)
		case data.FindRole(f.Name) != nil:
			r.Inputs[f.Name], err = tableOf(f)
		case len(f.Numbers) != 8:
			err = fmt.Errorf("generate's %s must be a single value", f.Name)
		default:
			r.Sigma = &f.Values()[0]
		}
		if err != nil {
			return nil, err
		}
	}
	// A plain vector was taken for a column, but with one predictor B is a row.
	if b, _ := drawn.Find("B"); r.B != nil && len(b.Dims) < 2 && r.X.GetCols() == 1 {
		r.B.Rows, r.B.Cols = r.B.Cols, r.B.Rows
	}
	return r, nil
}

// tableOf takes a plain vector for a column.
func tableOf(f pipe.Field) (*wire.Matrix, error) {
	if len(f.Dims) > 2 {
		return nil, fmt.Errorf("generate's %s has the shape %v, and must be a matrix", f.Name, f.Dims)
	}
	dims := append(slices.Clone(f.Dims), 1, 1)
	return &wire.Matrix{Rows: uint32(dims[0]), Cols: uint32(dims[1]), Data: f.Numbers}, nil
}
