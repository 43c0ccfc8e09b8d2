package plugin

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Input is something besides X and Y that an estimator may ask for.
type Input struct {
	// Name is its name in records and in a Go plugin's Uses, Argument in a script's fit, and
	// Symbol in the "told" column.
	Name, Argument, Symbol string
	// Truth is part of the answer, which a user's own file cannot supply. Anything else is side
	// information.
	Truth bool
	Form  Form
	// Value returns nil if the problem has none.
	Value func(*data.Problem) *mat.Dense
	// Offered, if set, says in which cells estimators can have it.
	Offered func(data.Cell) bool

	// field is set for the inputs of the first release, which have fields of their own in the
	// protocol. The others travel by name.
	field *field
}

// Form says how a script gets an input.
type Form int

// The forms. A vector is a matrix of one column, and a single value has one entry.
const (
	Matrix Form = iota
	Numbers
	Counts
	Flags
	// Rows is a vector of row or block numbers, which start where the script's language starts.
	Rows
	Number
	Count
)

// The inputs that give away what a metric measures.
var (
	B = &Input{
		Name: "b", Argument: "B", Symbol: "B", Truth: true, Form: Matrix, field: bField,
		Value: func(p *data.Problem) *mat.Dense { return p.B },
	}
	Permutation = &Input{
		Name: "permutation", Argument: "permutation", Symbol: "Π", Truth: true, Form: Rows, field: permutationField,
		Value: func(p *data.Problem) *mat.Dense { return wire.Column(p.Permutation) },
	}
)

// Blocks is the one input that a problem may have and still keep from estimators.
var Blocks = &Input{
	Name: framework.Blocks, Argument: "blocks", Symbol: "blocks", Form: Rows,
	Value:   func(p *data.Problem) *mat.Dense { return wire.Column(p.Blocks) },
	Offered: data.Cell.TellsBlocks,
}

// Inputs is in the order of the "told" column. New ones go last.
var Inputs = []*Input{
	B,
	Permutation,
	{
		Name: "sigma", Argument: "sigma", Symbol: "σ", Truth: true, Form: Number, field: sigmaField,
		Value: func(p *data.Problem) *mat.Dense {
			if math.IsNaN(p.Sigma) {
				return nil
			}
			return Single(p.Sigma)
		},
	},
	{
		Name: "h", Argument: "h", Symbol: "h", Truth: true, Form: Count, field: hField,
		Value: func(p *data.Problem) *mat.Dense { return Single(float64(p.H)) },
	},
	Blocks,
	{
		Name: framework.Trusted, Argument: "trusted", Symbol: "trusted", Form: Flags,
		Value:   func(p *data.Problem) *mat.Dense { return wire.FlagColumn(p.Trusted) },
		Offered: func(c data.Cell) bool { return c.Text(data.Trusted) != "" || c.Gives(framework.Trusted) },
	},
	{
		Name: framework.LinkScores, Argument: "scores", Symbol: "scores", Form: Matrix,
		Value:   func(p *data.Problem) *mat.Dense { return p.Scores },
		Offered: func(c data.Cell) bool { return c.Gives(framework.LinkScores) },
	},
	ofAnalysis(framework.MaxShare, Number, func(p *data.Problem) *mat.Dense { return singleOrNone(p.MaxShare) }),
	ofAnalysis(framework.Share, Number, func(p *data.Problem) *mat.Dense { return singleOrNone(p.Share) }),
	ofAnalysis(framework.Covariates, Matrix, func(p *data.Problem) *mat.Dense { return p.Covariates }),
	ofAnalysis(framework.Level, Number, func(p *data.Problem) *mat.Dense { return singleOrNone(p.Level) }),
	ofAnalysis(framework.Probability, Numbers, func(p *data.Problem) *mat.Dense { return columnOrNone(p.Probability) }),
	ofAnalysis(framework.Audit, Numbers, func(p *data.Problem) *mat.Dense { return columnOrNone(p.Audit) }),
	ofAnalysis(framework.Cluster, Rows, func(p *data.Problem) *mat.Dense { return wire.Column(p.Cluster) }),
	ofAnalysis(framework.Weights, Numbers, func(p *data.Problem) *mat.Dense { return columnOrNone(p.Weights) }),
	ofAnalysis(framework.Intercept, Number, func(p *data.Problem) *mat.Dense {
		if !p.Intercept {
			return nil
		}
		return Single(1)
	}),
}

// ofAnalysis is an input that no study offers.
func ofAnalysis(name string, form Form, value func(*data.Problem) *mat.Dense) *Input {
	never := func(data.Cell) bool { return false }
	return &Input{Name: name, Argument: name, Symbol: name, Form: form, Value: value, Offered: never}
}

func columnOrNone(values []float64) *mat.Dense {
	if values == nil {
		return nil
	}
	return mat.NewDense(len(values), 1, values)
}

func singleOrNone(v *float64) *mat.Dense {
	if v == nil {
		return nil
	}
	return Single(*v)
}

// FindInput returns nil for a name that is not in the table.
func FindInput(name string) *Input {
	i := slices.IndexFunc(Inputs, func(in *Input) bool { return in.Name == name })
	if i < 0 {
		return nil
	}
	return Inputs[i]
}

// Withheld reports whether the problem has the input only for metrics.
func (in *Input) Withheld(p *data.Problem) bool { return in == Blocks && p.HidesBlocks }

// Released reports whether the first release had the input.
func (in *Input) Released() bool { return in.field != nil }

// AskIn makes an estimator's description ask for the input.
func (in *Input) AskIn(info *wire.Info) {
	if !in.Released() {
		info.Uses = append(info.Uses, in.Name)
		return
	}
	if info.Needs == nil {
		info.Needs = &wire.Needs{}
	}
	*in.field.need(info.Needs) = true
}

func (in *Input) askedIn(info *wire.Info) bool {
	return slices.Contains(info.Uses, in.Name) || in.Released() && info.Needs != nil && *in.field.need(info.Needs)
}

// Send adds the problem's value to a request, if it has one.
func (in *Input) Send(request *wire.FitRequest, problem *data.Problem) {
	value := in.Value(problem)
	switch {
	case value == nil:
	case in.Released():
		in.field.put(request.Truth, value)
	case request.Inputs == nil:
		request.Inputs = map[string]*wire.Matrix{in.Name: wire.NewMatrix(value)}
	default:
		request.Inputs[in.Name] = wire.NewMatrix(value)
	}
}

// Receive returns nil unless the request has the input.
func (in *Input) Receive(request *wire.FitRequest) *wire.Matrix {
	if in.Released() {
		return in.field.take(request.GetTruth())
	}
	return request.Inputs[in.Name]
}

// Single is the matrix of one number.
func Single(v float64) *mat.Dense { return mat.NewDense(1, 1, []float64{v}) }
