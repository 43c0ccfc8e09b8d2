package data

import (
	"slices"
	"strings"
)

// GridName is what a user calls a grid of cells. It is for captions, and is no part of any key.
// The zero value is no name.
type GridName struct {
	Text string
	// For has the settings that it stands for.
	For []Setting
}

// GridNames has the name of each cell that has one.
type GridNames map[Cell]GridName

// Describe lists settings for people to read, with the name in place of those that it stands for.
func (n GridName) Describe(settings []Setting) string {
	if n.Text == "" {
		return Describe(settings)
	}
	others := slices.DeleteFunc(slices.Clone(settings), n.StandsFor)
	return strings.TrimPrefix(Describe(others)+", "+n.Text, ", ")
}

// StandsFor reports whether the name takes the setting's place.
func (n GridName) StandsFor(s Setting) bool { return slices.Contains(n.For, s) }

// Caption is Cell.String with the cell's name.
func (names GridNames) Caption(c Cell) string { return names[c].Describe(c.Settings()) }

// Shared is the name that all the cells have, or no name.
func (names GridNames) Shared(first Cell, others ...Cell) GridName {
	if slices.ContainsFunc(others, func(c Cell) bool { return names[c].Text != names[first].Text }) {
		return GridName{}
	}
	return names[first]
}
