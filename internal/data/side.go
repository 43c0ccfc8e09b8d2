package data

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Side is what an analyst may know without knowing the answer, by the name under which estimators get it.
// A [Role] has a row for each row of X, and a single value is 1×1. Copies share it, so it is never changed.
type Side map[string]*mat.Dense

// With returns a copy that has this value, or none for nil.
func (s Side) With(name string, value *mat.Dense) Side {
	own := Side{}
	maps.Copy(own, s)
	own[name] = value
	if value == nil {
		delete(own, name)
	}
	return own
}

// WithNumber is With for a single value.
func (s Side) WithNumber(name string, value float64) Side {
	return s.With(name, mat.NewDense(1, 1, []float64{value}))
}

// Has reports whether it has a value of this name.
func (s Side) Has(name string) bool { return s[name] != nil }

// Numbers returns a role's one column, or nil.
func (s Side) Numbers(name string) []float64 { return framework.Problem{Inputs: s}.Numbers(name) }

// Blocks are numbered from 0, in the order of their first rows. They may be nil.
func (s Side) Blocks() []int { return framework.Problem{Inputs: s}.Blocks() }

// Clusters are numbered as blocks are. They may be nil.
func (s Side) Clusters() []int { return framework.Problem{Inputs: s}.Clusters() }

// Trusted may be nil.
func (s Side) Trusted() []bool { return framework.Problem{Inputs: s}.Trusted() }

// Names lists the roles that it has, as the axis Gives does.
func (s Side) Names() string {
	var names []string
	for _, role := range Roles {
		if s.Has(role.Name) {
			names = append(names, role.Name)
		}
	}
	return strings.Join(names, " ")
}

// In adds the cell's consecutive blocks, if it has any.
func (s Side) In(c Cell) Side {
	size := c.Count(Block)
	if size == 0 {
		return s
	}
	blocks := make([]int, c.N)
	for row := range blocks {
		blocks[row] = row / size
	}
	return s.With(framework.Blocks, wire.Column(blocks))
}

// Partition has the groups of rows that may change places.
func (s Side) Partition() *assign.Partition { return framework.Problem{Inputs: s}.Partition() }

// Breach describes the first link that leaves its block or moves a trusted row, or returns "".
func (s Side) Breach(perm []int) string {
	trusted, blocks := s.Trusted(), s.Blocks()
	for i, j := range perm {
		switch {
		case i == j, j == framework.NoPartner:
		case trusted != nil && (trusted[i] || trusted[j]):
			return fmt.Sprintf("links row %d of Y to row %d of X (counting from 0), though one is trusted", i, j)
		case blocks != nil && blocks[i] != blocks[j]:
			return fmt.Sprintf("links row %d of Y to row %d of X (counting from 0), which is in another block", i, j)
		}
	}
	return ""
}

// CheckMoves says why the cell's h rows cannot move as it asks, or returns nil.
func (s Side) CheckMoves(c Cell) error {
	if c.Value(Shuffle) == Uniform {
		if untrusted := c.N - int(floats.Sum(s.Numbers(framework.Trusted))); c.H > untrusted {
			return fmt.Errorf("%d rows cannot move, since only %d are not trusted", c.H, untrusted)
		}
		return nil
	}
	movable, largest := 0, 0
	for _, rows := range s.In(c).Partition().Parts(c.N) {
		if len(rows) > 1 {
			movable += len(rows)
		}
		largest = max(largest, len(rows))
	}
	switch {
	case c.H > movable:
		return fmt.Errorf("%d rows cannot move, since only %d have another to change places with; "+
			"lower h, or make the shuffle uniform", c.H, movable)
	case c.H%2 == 1 && largest == 2:
		return fmt.Errorf("%d rows cannot move, since they change places only in pairs; use an even h", c.H)
	}
	return nil
}

// Numbered gives equal keys equal numbers, from 0, in the order of their first appearance.
func Numbered[K comparable](keys []K) []int {
	numberOf := map[K]int{}
	numbers := make([]int, len(keys))
	for i, key := range keys {
		number, seen := numberOf[key]
		if !seen {
			number = len(numberOf)
			numberOf[key] = number
		}
		numbers[i] = number
	}
	return numbers
}

// Gives reports whether the cell's generator returns the side information of this name.
func (c Cell) Gives(name string) bool { return slices.Contains(strings.Fields(c.Text(Gives)), name) }

// HasBlocks reports whether its rows move within blocks, wherever those come from.
func (c Cell) HasBlocks() bool {
	return c.Text(Block) != "" || c.Text(BlockBy) != "" || c.Gives(framework.Blocks)
}

// TellsBlocks reports whether estimators may have them.
func (c Cell) TellsBlocks() bool { return c.Text(Tell) == framework.Blocks }

// readTell knows that a cell without blocks has nothing to tell.
func readTell(v setting.Value, c Cell) (string, error) {
	word, err := v.OneOf(Nothing, framework.Blocks)
	if err == nil && !c.HasBlocks() {
		return Nothing, nil
	}
	return word, err
}

func checkTrusted(c Cell, written Written) error {
	count := c.Count(Trusted)
	switch {
	case c.Gives(framework.Trusted):
		return written[Trusted].Errorf("the generator says which rows are trusted; leave this out")
	case c.Text(Poses) != "":
		return written[Trusted].Errorf("the generator names tasks, so only it can say which rows are trusted; " +
			"leave this out")
	case count > c.N-c.H && c.Text(Shuffle) != ByGenerator:
		return written[Trusted].Errorf("with %d of %d rows moved, only %d are sure to be in place; lower this or h",
			c.H, c.N, c.N-c.H)
	case count > c.N-c.Count(Unmatched):
		return written[Trusted].Errorf("Y has only %d rows; lower this or unmatched", c.N-c.Count(Unmatched))
	}
	return nil
}
