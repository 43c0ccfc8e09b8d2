package plugin

import (
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Task is a kind of problem beyond the paper's. An estimator that was not written for it might answer
// wrongly without failing, so only estimators that declare the task get such problems.
type Task struct {
	// Name declares it, in a Go plugin's Uses or under uses in a script's INFO.
	Name string
	// Reason says why an estimator that does not declare it is not applicable.
	Reason string
	Posed  func(*data.Problem) bool
}

// Tasks lists them all.
var Tasks = []Task{
	{
		Name: framework.Unmatched, Reason: "Y has fewer rows than X",
		Posed: func(p *data.Problem) bool { return p.Y.RawMatrix().Rows < p.X.RawMatrix().Rows },
	},
	{
		Name: framework.Wide, Reason: "X has more columns than rows",
		Posed: func(p *data.Problem) bool { return p.X.RawMatrix().Cols > p.X.RawMatrix().Rows },
	},
	{Name: framework.Foreign, Reason: "some rows of Y have no partner in X", Posed: (*data.Problem).HasForeign},
	{
		Name: framework.Surplus, Reason: "Y has more rows than X",
		Posed: func(p *data.Problem) bool { return p.Y.RawMatrix().Rows > p.X.RawMatrix().Rows },
	},
	namedTask(framework.Repeated, "several rows of Y may have one partner"),
	namedTask(framework.Columnwise, "each column of Y has its own permutation"),
	familyTask(framework.Binomial), familyTask(framework.Poisson),
	familyTask(framework.Gamma), familyTask(framework.Cox),
	inputTask(framework.Event, "some times may be censored"), inputTask(framework.Offset, "the model has an offset"),
}

// namedTask is one that only a generator poses.
func namedTask(name, reason string) Task {
	return Task{name, reason, func(p *data.Problem) bool { return p.Poses(name) }}
}

func familyTask(name string) Task {
	return Task{name, "the family is " + name, func(p *data.Problem) bool { return p.Family() == name }}
}

// inputTask is for an input that is part of the model, so that an estimator may not pass over it.
func inputTask(name, reason string) Task {
	return Task{name, reason, func(p *data.Problem) bool { return p.Has(name) }}
}

// Undeclared says why an estimator cannot be given the problem, or returns "".
func Undeclared(info *wire.Info, problem *data.Problem) string {
	for _, task := range Tasks {
		posed := task.Posed(problem) || problem.Poses(task.Name)
		if posed && !slices.Contains(info.GetUses(), task.Name) {
			return task.Reason + `, and it does not declare that it uses "` + task.Name + `"`
		}
	}
	if info.GetNeeds().GetSigma() && math.IsNaN(problem.Sigma) {
		return "it needs sigma, which the generator does not return"
	}
	return ""
}

// TaskNames lists the tasks' names.
func TaskNames() (names []string) {
	for _, task := range Tasks {
		names = append(names, task.Name)
	}
	return names
}
