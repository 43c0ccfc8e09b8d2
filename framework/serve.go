package framework

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/internal/system"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Serve offers estimators to the host that started this process, and returns
// when the host is done. Run by hand, the process prints a hint and exits.
func Serve(estimators ...Estimator) { ServeAll(Plugins{Estimators: estimators}) }

// Plugins is all that one program serves.
type Plugins struct {
	Estimators []Estimator
	Generators []Generator
	Metrics    []Metric
}

// ServeAll is [Serve] for any kinds of plugin.
func ServeAll(plugins Plugins) {
	served := map[string][]describer{
		wire.KindEstimator: describers(plugins.Estimators),
		wire.KindGenerator: describers(plugins.Generators),
		wire.KindMetric:    describers(plugins.Metrics),
	}
	wire.Serve(&server{served: served})
}

// describer is what the kinds have in common.
type describer interface {
	Describe(params Params) (Info, error)
}

func describers[T describer](plugins []T) (all []describer) {
	for _, p := range plugins {
		all = append(all, p)
	}
	return all
}

type server struct {
	wire.UnimplementedEstimatorServer
	served map[string][]describer // by kind
}

func (s *server) List(_ context.Context, request *wire.ListRequest) (*wire.ListResponse, error) {
	response := &wire.ListResponse{}
	for _, p := range s.served[request.Kind] {
		info, err := describe(p, request.Kind, Params{})
		if err != nil {
			return nil, err
		}
		response.Estimators = append(response.Estimators, info)
	}
	return response, nil
}

func (s *server) Describe(_ context.Context, request *wire.DescribeRequest) (*wire.Info, error) {
	p, err := s.find(request.Kind, request.Estimator)
	if err != nil {
		return nil, err
	}
	return describe(p, request.Kind, request.Params)
}

func (s *server) Fit(ctx context.Context, request *wire.FitRequest) (*wire.FitResponse, error) {
	estimator, err := s.find(wire.KindEstimator, request.Estimator)
	if err != nil {
		return nil, err
	}
	problem, err := decodeProblem(request)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	elapsed := system.Stopwatch()
	estimate, err := estimator.(Estimator).Fit(ctx, problem, request.Params)
	seconds := elapsed().Seconds()
	if err != nil {
		return &wire.FitResponse{Error: encodeError(err)}, nil
	}
	response := encodeEstimate(estimate)
	response.Seconds = seconds
	return response, nil
}

func (s *server) Generate(ctx context.Context, request *wire.GenerateRequest) (*wire.GenerateResponse, error) {
	generator, err := s.find(wire.KindGenerator, request.Generator)
	if err != nil {
		return nil, err
	}
	axes := request.Axes
	setting := Setting{
		Seed: request.Seed, N: int(axes["n"]), P: int(axes["p"]), M: int(axes["m"]), H: int(axes["h"]),
		SNR: axes["snr"], Sigma: axes["sigma"],
	}
	draw, err := generator.(Generator).Generate(ctx, setting, request.Params)
	if err != nil {
		return &wire.GenerateResponse{Error: encodeError(err)}, nil
	}
	return &wire.GenerateResponse{
		X: wire.NewMatrix(draw.X), Y: wire.NewMatrix(draw.Y), B: wire.NewMatrix(draw.B),
		Sigma: draw.Sigma, Permutation: wire.NewPermutation(draw.Permutation), Inputs: encodeSide(draw),
		ColumnPermutations: wire.NewPermutations(draw.ColumnPermutations),
		Tasks:              draw.Tasks, Extras: encodeExtras(draw.Extras),
	}, nil
}

func (s *server) Score(ctx context.Context, request *wire.ScoreRequest) (*wire.ScoreResponse, error) {
	metric, err := s.find(wire.KindMetric, request.Problem.Estimator)
	if err != nil {
		return nil, err
	}
	problem, errProblem := decodeProblem(request.Problem)
	estimate, errEstimate := decodeEstimate(request.Estimate)
	if err := errors.Join(errProblem, errEstimate); err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	problem.Truth.Extras = decodeExtras(request.Extras)
	scores, err := metric.(Metric).Score(ctx, problem, estimate, request.Problem.Params)
	if err != nil {
		return &wire.ScoreResponse{Error: encodeError(err)}, nil
	}
	return &wire.ScoreResponse{Means: scores.Means, Shares: scores.Shares}, nil
}

func (s *server) find(kind, name string) (describer, error) {
	for _, p := range s.served[kind] {
		if info, err := p.Describe(Params{}); err == nil && info.Name == name {
			return p, nil
		}
	}
	return nil, status.Errorf(codes.NotFound, "this plugin serves no %s %q", wire.Noun(kind), name)
}

func describe(p describer, kind string, params Params) (*wire.Info, error) {
	info, err := p.Describe(params)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return encodeInfo(info, kind), nil
}
