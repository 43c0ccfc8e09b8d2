package framework

import (
	"errors"
	"maps"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/wire"
)

func encodeInfo(info Info, kind string) *wire.Info {
	needs := info.Needs
	encoded := &wire.Info{
		Name: info.Name, Summary: info.Summary, Citation: info.Citation, Revision: info.Revision, Uses: info.Uses,
		Needs: &wire.Needs{B: needs.B, Permutation: needs.Permutation, Sigma: needs.Sigma, H: needs.H},
		Kind:  kind, HigherIsBetter: info.HigherIsBetter, LowerIsBetter: info.LowerIsBetter,
	}
	for _, p := range info.Parameters {
		parameter := &wire.Parameter{Name: p.Name, Default: p.Default, Summary: p.Summary}
		encoded.Parameters = append(encoded.Parameters, parameter)
	}
	return encoded
}

// encodeError gives text that the protocol accepts.
func encodeError(err error) string { return strings.ToValidUTF8(err.Error(), "?") }

func encodeEstimate(estimate Estimate) *wire.FitResponse {
	return &wire.FitResponse{
		NotApplicable:   estimate.NotApplicable,
		Permutation:     wire.NewPermutation(estimate.Permutation),
		Coefficients:    wire.NewMatrix(estimate.Coefficients),
		Iterations:      int64(estimate.Iterations),
		Converged:       estimate.Converged,
		Warnings:        estimate.Warnings,
		MovedShare:      estimate.MovedShare,
		InPlace:         estimate.InPlace,
		LinkProbability: estimate.LinkProbability,
		StandardErrors:  wire.NewMatrix(estimate.StandardErrors),
		Extras:          estimate.Extras,
		Method:          estimate.Method,
		Trace:           wire.NewTraces(estimate.Trace),
		Doubts:          estimate.Doubts,
		Inference:       encodeInference(estimate.Inference),

		ColumnPermutations: wire.NewPermutations(estimate.ColumnPermutations),
	}
}

func encodeInference(in *Inference) *wire.Inference {
	if in == nil {
		return nil
	}
	encoded := &wire.Inference{
		Intercept: in.Intercept, Covariance: wire.NewMatrix(in.Covariance), Freedom: in.Freedom, Weights: in.Weights,
		Sigma: in.Sigma, ShareInterval: in.ShareInterval, Ceiling: in.Ceiling, Notes: in.Notes,
	}
	for _, d := range in.Duplicates {
		duplicate := &wire.Duplicate{Row: int64(d.Row), Source: int64(d.Source), Probability: d.Probability}
		encoded.Duplicates = append(encoded.Duplicates, duplicate)
	}
	return encoded
}

func encodeSide(draw Draw) map[string]*wire.Matrix {
	side := map[string]*wire.Matrix{
		Blocks:     wire.NewMatrix(wire.Column(draw.Blocks)),
		Trusted:    wire.NewMatrix(wire.FlagColumn(draw.Trusted)),
		LinkScores: wire.NewMatrix(draw.Scores),
	}
	maps.DeleteFunc(side, func(_ string, m *wire.Matrix) bool { return m == nil })
	return side
}

func encodeExtras(extras map[string]*mat.Dense) map[string]*wire.Array {
	encoded := map[string]*wire.Array{}
	for name, m := range extras {
		if m != nil && !m.IsEmpty() {
			encoded[name] = wire.NewArray(m)
		}
	}
	return encoded
}

func decodeExtras(encoded map[string]*wire.Array) map[string]*mat.Dense {
	extras := map[string]*mat.Dense{}
	for name, array := range encoded {
		extras[name] = array.Dense()
	}
	return extras
}

func decodeEstimate(r *wire.FitResponse) (Estimate, error) {
	coefficients, errCoefficients := r.Coefficients.Dense()
	standardErrors, errStandardErrors := r.StandardErrors.Dense()
	return Estimate{
		Permutation:     r.Permutation.Ints(),
		Coefficients:    coefficients,
		Iterations:      int(r.Iterations),
		Converged:       r.Converged,
		Warnings:        r.Warnings,
		MovedShare:      r.MovedShare,
		InPlace:         r.InPlace,
		LinkProbability: r.LinkProbability,
		StandardErrors:  standardErrors,
		Extras:          r.Extras,
		Method:          r.Method,
		Trace:           r.Traces(),
		Doubts:          r.Doubts,

		ColumnPermutations: wire.Permutations(r.ColumnPermutations),
	}, errors.Join(errCoefficients, errStandardErrors)
}

func decodeProblem(request *wire.FitRequest) (Problem, error) {
	x, errX := request.X.Dense()
	y, errY := request.Y.Dense()
	b, errB := request.Truth.GetB().Dense()
	problem := Problem{X: x, Y: y, Seed: request.Seed}
	if truth := request.Truth; truth != nil {
		problem.Truth = Truth{B: b, Permutation: truth.Permutation.Ints(), Sigma: truth.Sigma}
		problem.Truth.ColumnPermutations = wire.Permutations(truth.ColumnPermutations)
		if truth.H != nil {
			problem.Truth.H = new(int(*truth.H))
		}
	}
	inputs, errInputs := decodeInputs(request.Inputs)
	problem.Inputs = inputs
	return problem, errors.Join(errX, errY, errB, errInputs)
}

func decodeInputs(encoded map[string]*wire.Matrix) (map[string]*mat.Dense, error) {
	if len(encoded) == 0 {
		return nil, nil
	}
	inputs := map[string]*mat.Dense{}
	for name, matrix := range encoded {
		decoded, err := matrix.Dense()
		if err != nil {
			return nil, err
		}
		inputs[name] = decoded
	}
	return inputs, nil
}
