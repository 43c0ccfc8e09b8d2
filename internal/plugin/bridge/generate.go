package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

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
	r = &wire.GenerateResponse{Inputs: map[string]*wire.Matrix{}, Extras: map[string]*wire.Array{}}
	for _, f := range drawn {
		switch {
		case !slices.Contains(data.DrawKeys(), f.Name):
			r.Extras[f.Name], err = extraOf(f, drawn)
		case f.Name == "tasks" && len(f.Numbers) > 0:
			err = errors.New("generate's tasks must be text")
		case f.Name == "tasks":
			r.Tasks = f.Texts
		case f.Kind == pipe.Text || len(f.Numbers) == 0:
			err = fmt.Errorf("generate's %s must be numbers", f.Name)
		case f.Name == "X":
			r.X, err = tableOf(f)
		case f.Name == "Y":
			r.Y, err = tableOf(f)
		case f.Name == "B":
			r.B, err = tableOf(f)
		case f.Name == "permutation":
			// It is read below, once the shape of Y is known.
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
	if f, ok := drawn.Find("permutation"); ok {
		r.Permutation, r.ColumnPermutations, err = linksOf(f, r.Y, firstRow)
	}
	return r, err
}

// extraOf refuses what looks like a misspelling of a key that the draw lacks, since the study would
// otherwise run without that part.
func extraOf(f pipe.Field, drawn pipe.Message) (*wire.Array, error) {
	lacking := slices.DeleteFunc(data.DrawKeys(), func(key string) bool {
		_, has := drawn.Find(key)
		return has || key == "tasks" // The host notices if that one is missing.
	})
	if meant := suggest.Closest(f.Name, lacking); meant != "" {
		return nil, fmt.Errorf("generate returned the key %q; did you mean %q? "+
			"If it is for metrics, give it a name less like that", f.Name, meant)
	}
	if len(f.Texts) > 0 {
		return nil, fmt.Errorf("generate's %s must be numbers, or true and false", f.Name)
	}
	return f.Array(), nil
}

// tableOf takes a plain vector for a column.
func tableOf(f pipe.Field) (*wire.Matrix, error) {
	if len(f.Dims) > 2 {
		return nil, fmt.Errorf("generate's %s has the shape %v, and must be a matrix", f.Name, f.Dims)
	}
	dims := append(slices.Clone(f.Dims), 1, 1)
	return &wire.Matrix{Rows: uint32(dims[0]), Cols: uint32(dims[1]), Data: f.Numbers}, nil
}
