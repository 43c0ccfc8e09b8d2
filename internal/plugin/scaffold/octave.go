package scaffold

import (
	"slices"
	"strings"
	"unicode"
)

// takenInOctave has the keywords, and the names that the templates use or that Octave needs to run them.
var takenInOctave = strings.Fields(`break case catch classdef continue do else elseif end for function global if
	otherwise parfor persistent return spmd switch try until while
	all assert disp isequal min norm randn size sort sum zeros B X Inf answer permutation`)

// octaveName makes a name fit for a function, which Octave calls by its file's name.
func octaveName(name string) string {
	name = strings.ReplaceAll(name, "-", "_")
	if unicode.IsDigit(rune(name[0])) || slices.Contains(takenInOctave, name) {
		return "fit_" + name
	}
	return name
}
