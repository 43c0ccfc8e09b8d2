package framework

import (
	"context"
	"errors"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/internal/wire"
)

// Serve offers estimators to the host that started this process, and returns
// when the host is done. Run by hand, the process prints a hint and exits.
func Serve(estimators ...Estimator) {
	wire.Serve(&server{estimators: estimators})
}

type server struct {
	wire.UnimplementedEstimatorServer
	estimators []Estimator
}

func (s *server) List(context.Context, *wire.ListRequest) (*wire.ListResponse, error) {
	response := &wire.ListResponse{}
	for _, estimator := range s.estimators {
		info, err := describe(estimator, Params{})
		if err != nil {
			return nil, err
		}
		response.Estimators = append(response.Estimators, info)
	}
	return response, nil
}

func (s *server) Describe(_ context.Context, request *wire.DescribeRequest) (*wire.Info, error) {
	estimator, err := s.find(request.Estimator)
	if err != nil {
		return nil, err
	}
	return describe(estimator, request.Params)
}

func (s *server) Fit(ctx context.Context, request *wire.FitRequest) (*wire.FitResponse, error) {
	estimator, err := s.find(request.Estimator)
	if err != nil {
		return nil, err
	}
	problem, err := decodeProblem(request)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	start := time.Now()
	estimate, err := estimator.Fit(ctx, problem, request.Params)
	elapsed := time.Since(start)
	if err != nil {
		return &wire.FitResponse{Error: strings.ToValidUTF8(err.Error(), "?")}, nil
	}
	return &wire.FitResponse{
		Seconds:         elapsed.Seconds(),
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
	}, nil
}

func (s *server) find(name string) (Estimator, error) {
	for _, estimator := range s.estimators {
		if info, err := estimator.Describe(Params{}); err == nil && info.Name == name {
			return estimator, nil
		}
	}
	return nil, status.Errorf(codes.NotFound, "this plugin serves no estimator %q", name)
}

func describe(estimator Estimator, params Params) (*wire.Info, error) {
	info, err := estimator.Describe(params)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	needs := info.Needs
	encoded := &wire.Info{
		Name: info.Name, Summary: info.Summary, Citation: info.Citation, Revision: info.Revision, Uses: info.Uses,
		Needs: &wire.Needs{B: needs.B, Permutation: needs.Permutation, Sigma: needs.Sigma, H: needs.H},
	}
	for _, p := range info.Parameters {
		parameter := &wire.Parameter{Name: p.Name, Default: p.Default, Summary: p.Summary}
		encoded.Parameters = append(encoded.Parameters, parameter)
	}
	return encoded, nil
}

func decodeProblem(request *wire.FitRequest) (Problem, error) {
	x, errX := request.X.Dense()
	y, errY := request.Y.Dense()
	b, errB := request.Truth.GetB().Dense()
	problem := Problem{X: x, Y: y, Seed: request.Seed}
	if truth := request.Truth; truth != nil {
		problem.Truth = Truth{B: b, Permutation: truth.Permutation.Ints(), Sigma: truth.Sigma}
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
