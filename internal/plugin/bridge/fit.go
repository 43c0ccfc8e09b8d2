package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

var answerKeys = []string{
	"permutation", "coefficients", "iterations", "converged", "warnings",
	"moved_share", "in_place", "link_probability", "standard_errors", "not_applicable", "extras", "method", "doubts",
	traceKey,
}

// extrasPrefix begins the field of each entry of an answer's extras, since fields do not nest.
const extrasPrefix = "extras."

// problemFields names inputs as fit's arguments do. The dotted names are the driver's.
func problemFields(request *wire.FitRequest, firstRow int) []pipe.Field {
	fields := []pipe.Field{
		inputField(".x", plugin.Matrix, request.X, firstRow),
		inputField(".y", plugin.Matrix, request.Y, firstRow),
		pipe.NumberField(".seed", pipe.Whole, nil, float64(request.Seed)),
	}
	for _, input := range plugin.Inputs() {
		if value := request.Inputs[input.Name]; value != nil {
			fields = append(fields, inputField(input.Argument, input.Form, value, firstRow))
		}
	}
	return append(fields, truthFields(request.Truth, firstRow)...)
}

func truthFields(truth *wire.Truth, firstRow int) (fields []pipe.Field) {
	if truth.B != nil {
		fields = append(fields, inputField(plugin.B.Argument, plugin.Matrix, truth.B, firstRow))
	}
	if truth.Permutation != nil || truth.ColumnPermutations != nil {
		fields = append(fields, linksField(plugin.Permutation.Argument, truth, firstRow))
	}
	if truth.Sigma != nil {
		fields = append(fields, pipe.NumberField(plugin.Sigma.Argument, pipe.Float, nil, *truth.Sigma))
	}
	if truth.H != nil {
		fields = append(fields, pipe.NumberField(plugin.H.Argument, pipe.Whole, nil, float64(*truth.H)))
	}
	return fields
}

func inputField(name string, form plugin.Form, value *wire.Matrix, firstRow int) pipe.Field {
	f := pipe.Field{Name: name, Kind: pipe.Float, Dims: []int{int(value.Rows)}, Numbers: value.Data}
	switch form {
	case plugin.Matrix:
		f.Dims = append(f.Dims, int(value.Cols))
	case plugin.Numbers:
	case plugin.Flags:
		f.Kind = pipe.Flag
	case plugin.Rows:
		rows := f.Values()
		floats.AddConst(float64(firstRow), rows)
		return pipe.NumberField(name, pipe.Whole, f.Dims, rows...)
	case plugin.Number:
		f.Dims = nil
	case plugin.FamilyName:
		return pipe.TextField(name, framework.Families[int(f.Values()[0])])
	}
	return f
}

// decodeAnswer checks what the wire cannot carry. The host checks the rest.
func decodeAnswer(answer pipe.Message, request *wire.FitRequest, firstRow int) (*wire.FitResponse, error) {
	// Iterations alone do not claim that a cap was hit.
	r := &wire.FitResponse{Converged: true, Extras: map[string]float64{}}
	answer, trace, err := takeTrace(answer)
	if err != nil {
		return nil, err
	}
	r.Trace = wire.NewTraces(trace)
	for _, f := range answer {
		err := checkForm(f)
		if err != nil {
			return nil, err
		}
		if name, ok := strings.CutPrefix(f.Name, extrasPrefix); ok {
			r.Extras[name] = f.Values()[0]
		}
		switch f.Name {
		case "method":
			r.Method = strings.Join(f.Texts, " ")
		case ".seconds":
			r.Seconds = f.Values()[0]
		case "permutation":
			r.Permutation, r.ColumnPermutations, err = linksOf(f, request.Y, firstRow)
		case "coefficients":
			r.Coefficients, err = matrixOf(f, request.X.Cols, request.Y.Cols)
		case "standard_errors":
			r.StandardErrors, err = matrixOf(f, request.X.Cols, request.Y.Cols)
		case "iterations":
			r.Iterations = int64(f.Values()[0])
		case "converged":
			r.Converged = f.Values()[0] != 0
		case "moved_share":
			r.MovedShare = &f.Values()[0]
		case "in_place":
			r.InPlace = f.Values()
		case "link_probability":
			r.LinkProbability = f.Values()
		case "doubts":
			r.Doubts = f.Texts
		case "warnings":
			r.Warnings = f.Texts
		case "not_applicable":
			r.NotApplicable = strings.Join(f.Texts, " ")
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func checkForm(f pipe.Field) error {
	wantsText := slices.Contains([]string{"warnings", "doubts", "not_applicable", "method"}, f.Name)
	isExtra := strings.HasPrefix(f.Name, extrasPrefix)
	switch {
	case f.Name == "extras" || isExtra && len(f.Numbers) != 8:
		return errors.New("fit's extras must be single numbers, each under a name")
	case f.Name != ".seconds" && !isExtra && !slices.Contains(answerKeys, f.Name):
		return fmt.Errorf("fit returned an %w", suggest.Unknown("key", f.Name, answerKeys))
	case wantsText && len(f.Numbers) > 0:
		return fmt.Errorf("fit's %s must be text", f.Name)
	case !wantsText && f.Kind == pipe.Text:
		return fmt.Errorf("fit's %s must be numbers", f.Name)
	case slices.Contains([]string{"iterations", "converged", "moved_share"}, f.Name) && len(f.Numbers) != 8:
		return fmt.Errorf("fit's %s must be a single value", f.Name)
	}
	return nil
}

// matrixOf accepts a plain vector where only one shape is possible.
func matrixOf(f pipe.Field, p, m uint32) (*wire.Matrix, error) {
	switch {
	case len(f.Dims) == 2:
		return &wire.Matrix{Rows: uint32(f.Dims[0]), Cols: uint32(f.Dims[1]), Data: f.Numbers}, nil
	case len(f.Dims) < 2 && min(p, m) == 1 && len(f.Numbers) == int(8*p*m):
		return &wire.Matrix{Rows: p, Cols: m, Data: f.Numbers}, nil
	default:
		return nil, fmt.Errorf("the %s have the shape %v, and must be a p×m = %d×%d matrix", f.Name, f.Dims, p, m)
	}
}
