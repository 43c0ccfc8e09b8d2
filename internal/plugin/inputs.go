package plugin

import (
	"slices"
	"sync"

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
	// Offered says in which cells of a study estimators can have it. If it is nil, in none.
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
	// FamilyName is text for a script, and the name's number in framework.Families on the way.
	FamilyName
)

// Inputs lists the truth, the roles, and what else a fit to a file tells, in the order of the "told" column.
var Inputs = sync.OnceValue(func() []*Input {
	inputs := []*Input{B, Permutation, Sigma, H}
	add := func(name string, form Form, offered func(data.Cell) bool) {
		inputs = append(inputs, &Input{Name: name, Argument: name, Symbol: name, Form: form, Offered: offered})
	}
	for _, role := range data.Roles {
		add(role.Name, formOf(role), role.Offered)
	}
	add(framework.Covariates, Matrix, nil)
	for _, name := range []string{framework.MaxShare, framework.Share, framework.Level, framework.Intercept} {
		add(name, Number, nil)
	}
	add(framework.Family, FamilyName, nil)
	return inputs
})

func formOf(role *data.Role) Form {
	switch {
	case role.Holds == data.Labels:
		return Rows
	case role.Holds == data.Predictors:
		return Matrix
	case role.Name == framework.Trusted: // Other truths may have gaps, for which flags have no room.
		return Flags
	default:
		return Numbers
	}
}

// FindInput returns nil for a name that is not in the table.
func FindInput(name string) *Input {
	i := slices.IndexFunc(Inputs(), func(in *Input) bool { return in.Name == name })
	if i < 0 {
		return nil
	}
	return Inputs()[i]
}

// In reports whether the problem has the input.
func (in *Input) In(p *data.Problem) bool { return known(p)[in] || p.Has(in.Name) }

// Send puts the inputs in a request, as far as the problem has them.
func (t Told) Send(request *wire.FitRequest, problem *data.Problem) {
	request.Truth = t.truthOf(problem)
	request.Inputs = map[string]*wire.Matrix{}
	for name, value := range problem.Side {
		if t.Lists(name) || name == framework.Family { // It comes with the task.
			request.Inputs[name] = wire.NewMatrix(value)
		}
	}
}
