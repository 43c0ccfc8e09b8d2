package plugin

import (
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
	// Truth is part of the answer. Anything else is side information, which travels by name and has the
	// fields below.
	Truth bool

	Form Form
	// Value returns nil if the problem has none.
	Value func(*data.Problem) *mat.Dense
	// Offered, if set, says in which cells estimators can have it.
	Offered func(data.Cell) bool
}

// Form says how a script gets an input.
type Form int

// The forms. A vector is a matrix of one column, and a single value has one entry.
const (
	Matrix Form = iota
	Numbers
	Flags
	// Rows is a vector of row or block numbers, which start where the script's language starts.
	Rows
	Number
)

// Blocks is the one input that a problem may have and still keep from estimators.
var Blocks = &Input{
	Name: framework.Blocks, Argument: "blocks", Symbol: "blocks", Form: Rows,
	Value:   func(p *data.Problem) *mat.Dense { return wire.Column(p.Blocks) },
	Offered: data.Cell.TellsBlocks,
}

// Inputs is in the order of the "told" column. New ones go last.
var Inputs = []*Input{
	B, Permutation, Sigma, H,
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

// In reports whether the problem has the input.
func (in *Input) In(p *data.Problem) bool {
	if in.Truth {
		return known(p)[in]
	}
	return in.Value(p) != nil
}

// Send puts the inputs in a request, as far as the problem has them.
func (t Told) Send(request *wire.FitRequest, problem *data.Problem) {
	request.Truth = t.truthOf(problem)
	request.Inputs = map[string]*wire.Matrix{}
	for _, in := range Inputs {
		if !in.Truth && t.Has(in) && in.In(problem) {
			request.Inputs[in.Name] = wire.NewMatrix(in.Value(problem))
		}
	}
}

// Single is the matrix of one number.
func Single(v float64) *mat.Dense { return mat.NewDense(1, 1, []float64{v}) }
