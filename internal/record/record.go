// Package record defines one estimator's outcome on one trial, and what makes
// two outcomes the same work.
package record

import (
	"fmt"
	"math"
	"strings"
	"unique"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// Identity is everything about an estimator that decides its answers.
type Identity struct {
	Name string
	// Params is a JSON object of strings, with sorted keys and defaults filled in.
	Params      string
	Fingerprint string
}

// BuiltinPrefix begins the fingerprint of a built-in, and its revision follows.
const BuiltinPrefix = "builtin:"

// Builtin reports whether the estimator ships in the binary.
func (i Identity) Builtin() bool { return strings.HasPrefix(i.Fingerprint, BuiltinPrefix) }

// Estimator is an identity with the details that reports show.
type Estimator struct {
	Identity
	Label string
	Told  framework.Needs
}

// ToldNames lists the truth the estimator asked for.
func (e Estimator) ToldNames() []string {
	names := []string{}
	for i, told := range []bool{e.Told.B, e.Told.Permutation, e.Told.Sigma, e.Told.H} {
		if told {
			names = append(names, []string{"b", "permutation", "sigma", "h"}[i])
		}
	}
	return names
}

// Given reports whether the estimator was told what the metric measures.
func (e Estimator) Given(m Metric) bool {
	switch m {
	case Recovery, WrongRows, PermDistance:
		return e.Told.Permutation
	case BError, FitError:
		return e.Told.B
	default:
		return false
	}
}

// Source is everything that, with a trial number, decides a dataset.
type Source struct {
	Generator int
	Seed      uint64
	Cell      synth.Cell
}

// Key and a trial number identify a record.
type Key struct {
	Source
	Identity
}

// Machine is what must be equal for two times to be comparable.
type Machine struct {
	CPU     string `json:"cpu"`
	Threads int    `json:"threads"`
	Workers int    `json:"workers"`
}

func (m Machine) String() string {
	return fmt.Sprintf("%s, threads %d, workers %d", m.CPU, m.Threads, m.Workers)
}

// Status says how a fit ended.
type Status uint8

// The statuses. Of two records of one trial, the earlier status is kept.
const (
	OK Status = iota
	NotApplicable
	Failed
)

// StatusNames holds each status's name in files.
var StatusNames = []string{"ok", "not_applicable", "failed"}

// Causes of failure.
const (
	CauseCrash   = "crash"
	CauseTimeout = "timeout"
	CauseError   = "error"
	CauseInvalid = "invalid"
)

// Outcome is a record without its key. Millions are held at once, so it is small.
type Outcome struct {
	Trial      int
	Values     Values
	Machine    unique.Handle[Machine]
	Detail     *Detail // nil when there is nothing to say
	Iterations int32
	Status     Status
	Capped     bool // stopped at its iteration cap
}

// Detail is the text that comes with an outcome.
type Detail struct {
	Cause    string   `json:"cause,omitempty"`
	Message  string   `json:"message,omitempty"` // what failed, or why the estimator does not apply
	Stderr   string   `json:"stderr,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Value is the outcome's score. A fit that gave no permutation, for whatever
// reason, did not recover it; the other metrics are then NaN.
func (o Outcome) Value(m Metric) float64 {
	if m == Recovery && math.IsNaN(o.Values[m]) {
		return 0
	}
	return o.Values[m]
}
