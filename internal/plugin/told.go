package plugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Told is the names of the inputs that an estimator gets, with spaces between. It may have
// names that are not in the table, as a newer binary's records do.
type Told string

// NewTold joins names.
func NewTold(names ...string) Told { return Told(strings.Join(names, " ")) }

// Asked is the inputs of the table that a description asks for.
func Asked(info *wire.Info) Told {
	needs := needed(info.Needs)
	return Everything().without(func(in *Input) bool {
		return !needs[in] && (in.Truth || !slices.Contains(info.Uses, in.Name))
	})
}

// Everything is all the inputs of the table.
func Everything() Told {
	return NewTold(group.Keys(Inputs(), func(in *Input) string { return in.Name })...)
}

// On leaves out the blocks if the problem has them only for metrics.
func (t Told) On(p *data.Problem) Told {
	return t.without(func(in *Input) bool { return in.Name == framework.Blocks && p.HidesBlocks })
}

// In leaves out the side information that none of the cells offers.
func (t Told) In(cells ...data.Cell) Told {
	return t.without(func(in *Input) bool {
		return !in.Truth && (in.Offered == nil || !slices.ContainsFunc(cells, in.Offered))
	})
}

// Side has only the side information.
func (t Told) Side() Told { return t.without(func(in *Input) bool { return in.Truth }) }

func (t Told) without(unwanted func(*Input) bool) Told {
	return NewTold(slices.DeleteFunc(t.Names(), func(name string) bool {
		in := FindInput(name)
		return in != nil && unwanted(in)
	})...)
}

// With adds the names that it lacks, and keeps the table's order.
func (t Told) With(more []string) Told {
	names := group.Distinct(append(t.Names(), more...))
	rank := func(name string) uint { return uint(slices.Index(Inputs(), FindInput(name))) } // Unknown ones go last.
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return NewTold(names...)
}

// Names is never nil, so that JSON has a list.
func (t Told) Names() []string { return append([]string{}, strings.Fields(string(t))...) }

// Has reports whether the input is among them.
func (t Told) Has(in *Input) bool { return t.Lists(in.Name) }

// Lists is Has by name.
func (t Told) Lists(name string) bool {
	for own := range strings.FieldsSeq(string(t)) {
		if own == name {
			return true
		}
	}
	return false
}

// AnyTruth reports whether it has anything that a user's own file cannot supply.
func (t Told) AnyTruth() bool {
	return slices.ContainsFunc(Inputs(), func(in *Input) bool { return in.Truth && t.Has(in) })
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
