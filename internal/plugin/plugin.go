// Package plugin says who an estimator is, what it may be told, and how it can fail.
//
// [Inputs] is the one table of what it may be told: the protocol, the script bridge, the host and
// the reports all read it. The packages below this one find, start, check and scaffold plugins.
package plugin

import (
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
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
	// Told is what it asks for, until [Estimator.In] narrows that to what it gets.
	Told Told
}

// In is the estimator as these cells have it.
func (e Estimator) In(cells ...data.Cell) Estimator {
	e.Told = e.Told.In(cells...)
	return e
}

// Causes of failure.
const (
	CauseCrash   = "crash"
	CauseTimeout = "timeout"
	CauseError   = "error"
	CauseInvalid = "invalid"
)

// Detail is the text that comes with a fit.
type Detail struct {
	Cause    string   `json:"cause,omitempty"`
	Message  string   `json:"message,omitempty"` // what failed, or why the estimator does not apply
	Stderr   string   `json:"stderr,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Method   string   `json:"method,omitempty"`
}
