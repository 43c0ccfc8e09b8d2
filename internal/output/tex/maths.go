// Package tex finds the maths that an author wrote between $ signs, and sets it as outlines.
//
// It knows the part of TeX that labels use, and refuses the rest. Start at [Maths], which tells an
// author's texts from all others. gonum's own TeX handler is of no use here: it has no subscripts.
package tex

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// Maths is the formulas in some texts that an author wrote. A nil one has none.
//
// Those texts reach a table or a figure among others, from data files and plugins. [Maths.Mark] finds
// them there, and puts one private character for each formula, so that no line breaks within it.
type Maths struct {
	formulas []Formula
	marker   *strings.Replacer
	faults   []Fault
}

// Formula is what stood between two $ signs.
type Formula struct {
	Source string
	Box
}

// Fault is an author's text whose maths cannot be set.
type Fault struct {
	text  setting.Value
	cause error
}

func (f Fault) Error() string { return f.text.Errorf("%w", f.cause).Error() }

// The marks are the characters of Unicode's last plane for private use.
const firstMark, lastMark = 0x100000, 0x10FFFD

var (
	// dollarOrEscape also matches escaped characters, so that \$ is not taken for a $.
	dollarOrEscape = regexp.MustCompile(`\\.|\$`)
	command        = regexp.MustCompile(`\\[a-zA-Z]`)
)

// Read keeps any faults until [Maths.Check], since a text that is never shown does no harm.
func Read(texts ...setting.Value) *Maths {
	texts = slices.DeleteFunc(slices.Clone(texts), func(v setting.Value) bool { return !strings.Contains(v.Text, "$") })
	if len(texts) == 0 {
		return nil
	}
	// One text may begin with another, and the longer must win.
	slices.SortStableFunc(texts, func(a, b setting.Value) int { return cmp.Compare(len(b.Text), len(a.Text)) })
	m := &Maths{}
	var pairs []string
	for _, v := range texts {
		if marked, err := m.add(v.Text); err != nil {
			m.faults = append(m.faults, Fault{v, err})
		} else {
			pairs = append(pairs, v.Text, marked)
		}
	}
	m.marker = strings.NewReplacer(pairs...)
	return m
}

// add returns the text with a mark for each formula. A single $, as in a price, is text.
func (m *Maths) add(text string) (string, error) {
	parts := splitAtDollars(text)
	if len(parts)%2 == 0 {
		if len(parts) > 2 || command.MatchString(text) {
			return "", errors.New(`a $ is not closed; write \$ for the sign itself`)
		}
		parts = []string{text}
	}
	for i, part := range parts {
		if i%2 == 0 {
			parts[i] = strings.ReplaceAll(part, `\$`, "$")
			continue
		}
		box, err := typeset(part)
		if err != nil {
			return "", err
		}
		if firstMark+len(m.formulas) > lastMark {
			return "", fmt.Errorf("there are over %d formulas", len(m.formulas))
		}
		parts[i] = string(rune(firstMark + len(m.formulas)))
		m.formulas = append(m.formulas, Formula{part, box})
	}
	return strings.Join(parts, ""), nil
}

func splitAtDollars(text string) (parts []string) {
	start := 0
	for _, match := range dollarOrEscape.FindAllStringIndex(text, -1) {
		if text[match[0]] == '$' {
			parts = append(parts, text[start:match[0]])
			start = match[1]
		}
	}
	return append(parts, text[start:])
}

// Check returns a [Fault] if any of the texts to be shown holds maths that cannot be set.
func (m *Maths) Check(shown ...string) error {
	if m == nil {
		return nil
	}
	for _, fault := range m.faults {
		holds := func(text string) bool { return strings.Contains(m.Mark(text), fault.text.Text) }
		if slices.ContainsFunc(shown, holds) {
			return fault
		}
	}
	return nil
}

// Mark puts a mark for each formula, wherever one of the author's texts stands whole.
func (m *Maths) Mark(text string) string {
	if m == nil {
		return text
	}
	unmarked := strings.Map(func(r rune) rune {
		if _, taken := m.Formula(r); taken {
			return '\uFFFD'
		}
		return r
	}, text)
	return m.marker.Replace(unmarked)
}

// Formula returns the one that a mark stands for.
func (m *Maths) Formula(mark rune) (Formula, bool) {
	if m == nil || mark < firstMark || int(mark-firstMark) >= len(m.formulas) {
		return Formula{}, false
	}
	return m.formulas[mark-firstMark], true
}

// Check returns a [Fault] if any of an author's texts holds maths that cannot be set.
func Check(texts ...setting.Value) error {
	if m := Read(texts...); m != nil && m.faults != nil {
		return m.faults[0]
	}
	return nil
}
