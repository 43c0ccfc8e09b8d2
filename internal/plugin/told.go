package plugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/wire"
)

// Told is the names of the inputs that an estimator gets, with spaces between. It may have
// names that are not in the table, as a newer binary's records do.
type Told string

// NewTold joins names.
func NewTold(names ...string) Told { return Told(strings.Join(names, " ")) }

// Asked is the inputs of the table that a description asks for.
func Asked(info *wire.Info) Told {
	var names []string
	for _, in := range Inputs {
		if in.askedIn(info) {
			names = append(names, in.Name)
		}
	}
	return NewTold(names...)
}

// Names is never nil, so that JSON has a list.
func (t Told) Names() []string { return append([]string{}, strings.Fields(string(t))...) }

// Has reports whether the input is among them.
func (t Told) Has(in *Input) bool {
	for name := range strings.FieldsSeq(string(t)) {
		if name == in.Name {
			return true
		}
	}
	return false
}

// AnyTruth reports whether it has anything that a user's own file cannot supply.
func (t Told) AnyTruth() bool {
	return slices.ContainsFunc(Inputs, func(in *Input) bool { return in.Truth && t.Has(in) })
}

// Symbols abbreviates the inputs for a table, with "-" for none.
func (t Told) Symbols() string {
	symbols := t.Names()
	for i, name := range symbols {
		if in := FindInput(name); in != nil {
			symbols[i] = in.Symbol
		}
	}
	return cmp.Or(strings.Join(symbols, ","), "-")
}
