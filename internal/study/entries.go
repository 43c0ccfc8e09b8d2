package study

import (
	"regexp"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
)

var entryPattern = regexp.MustCompile(`[^;\s]+`)

// parseEntries reads the entries of b, which may be in any of YAML's spellings.
func parseEntries(text string) (*mat.Dense, error) {
	if strings.ContainsAny(text, "xob") { // Only a base prefix needs respelling.
		text = entryPattern.ReplaceAllStringFunc(text, catalog.PlainNumber)
	}
	return synth.ParseEntries(text)
}

// entries is a b that is given by its entries, in their usual spelling.
type entries struct {
	text       string
	rows, cols int
}

// entriesCache lets the cells of a grid share one reading of each b, and one copy of its text.
type entriesCache map[string]entries

func (cache entriesCache) get(text string) (entries, error) {
	if known, ok := cache[text]; ok {
		return known, nil
	}
	b, err := parseEntries(text)
	if err != nil {
		return entries{}, err
	}
	rows, cols := b.Dims()
	cache[text] = entries{synth.FormatEntries(b), rows, cols}
	return cache[text], nil
}
