package bridge

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Score returns a script's own error as a response, so that its process lives on.
func (s *server) Score(_ context.Context, request *wire.ScoreRequest) (*wire.ScoreResponse, error) {
	firstRow := s.language.firstRow
	alignLinks(request.Problem.Truth, request.Estimate)
	fields := slices.Concat(dataFields(request.Problem, firstRow), estimateFields(request.Estimate, firstRow))
	for _, name := range slices.Sorted(maps.Keys(request.Extras)) {
		fields = append(fields, pipe.ArrayField(".data."+name, request.Extras[name]))
	}
	scores, err := s.call(wire.KindMetric, request.Problem.Params, fields)
	if status.Code(err) == codes.InvalidArgument {
		return &wire.ScoreResponse{Error: status.Convert(err).Message()}, nil
	}
	if err != nil {
		return nil, err
	}
	return decodeScores(scores), nil
}

// dataFields become the entries of score's first argument.
func dataFields(problem *wire.FitRequest, firstRow int) []pipe.Field {
	fields := problemFields(problem, firstRow)
	names := map[string]string{".x": ".data.X", ".y": ".data.Y", ".seed": ".seed"}
	for i, f := range fields {
		fields[i].Name = ".data." + f.Name
		if name, ok := names[f.Name]; ok {
			fields[i].Name = name
		}
	}
	return fields
}

// estimateFields become the entries of its second. They leave out what the estimator did.
func estimateFields(r *wire.FitResponse, firstRow int) (fields []pipe.Field) {
	const prefix = ".estimate."
	add := func(name string, value *wire.Matrix) {
		if value != nil {
			fields = append(fields, inputField(prefix+name, plugin.Matrix, value, firstRow))
		}
	}
	addVector := func(name string, values []float64) {
		if values != nil {
			fields = append(fields, pipe.NumberField(prefix+name, pipe.Float, []int{len(values)}, values...))
		}
	}
	if r.Permutation != nil || r.ColumnPermutations != nil {
		fields = append(fields, linksField(prefix+"permutation", r, firstRow))
	}
	add("coefficients", r.Coefficients)
	add("standard_errors", r.StandardErrors)
	addVector("in_place", r.InPlace)
	addVector("link_probability", r.LinkProbability)
	fields = append(fields, pipe.NumberField(prefix+"iterations", pipe.Whole, nil, float64(r.Iterations)))
	fields = append(fields, pipe.FlagField(prefix+"converged", r.Converged))
	if r.MovedShare != nil {
		fields = append(fields, pipe.NumberField(prefix+"moved_share", pipe.Float, nil, *r.MovedShare))
	}
	if r.Method != "" {
		fields = append(fields, pipe.TextField(prefix+"method", r.Method))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Extras)) {
		fields = append(fields, pipe.NumberField("."+extrasPrefix+name, pipe.Float, nil, r.Extras[name]))
	}
	return fields
}

func decodeScores(scores pipe.Message) *wire.ScoreResponse {
	r := &wire.ScoreResponse{Means: map[string]float64{}, Shares: map[string]bool{}}
	for _, f := range scores {
		values := f.Values()
		switch {
		case len(values) != 1:
			return &wire.ScoreResponse{Error: fmt.Sprintf("score's %.80s must be one number, or true or false", f.Name)}
		case math.IsNaN(values[0]): // The score does not apply to this fit.
		case f.Kind == pipe.Flag:
			r.Shares[f.Name] = values[0] != 0
		default:
			r.Means[f.Name] = values[0]
		}
	}
	return r
}
