package study

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/data/sheet"
	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// ReadingKeys say how to read a data file. In a grid each has one value.
var ReadingKeys = []string{
	"x", "y", "text", "missing", "keep", "decimal", "delimiter", "header", "sheet", "encoding", "formulas",
}

// Reading is a data file's path, under "file", and its ReadingKeys.
type Reading map[string]Value

// Source checks the settings.
func (r Reading) Source() (s linked.Source, err error) {
	s = linked.Source{File: r["file"].Text, X: r["x"].Text, Y: r["y"].Text, Text: r["text"].Text}
	s.Sheet = r["sheet"].Text
	s.Missing = r.words("missing")
	s.Keep = r.words("keep")
	s.Decimal = map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}[r["decimal"].Text]
	s.Delimiter = parseDelimiter(r["delimiter"].Text)
	s.Encoding, _ = htmlindex.Get(r["encoding"].Text)
	s.SavedFormulas = r["formulas"].Text == "saved"
	s.Header = parseHeader(r["header"])
	for _, setting := range []struct {
		key     string
		isValid bool
		advice  string
	}{
		{"decimal", s.Decimal != 0, "point or comma"},
		{"delimiter", s.Delimiter != 0, "comma, semicolon, tab, space or one character"},
		{"header", s.Header != 0, "the number of a line, or none"},
		{"encoding", s.Encoding != nil, "a name such as windows-1252, latin2, macintosh, shift_jis or utf-16le"},
		{"formulas", s.SavedFormulas, "saved, or leave it out"},
	} {
		if r[setting.key].IsSet() && !setting.isValid {
			return s, r[setting.key].Errorf("use %s", setting.advice)
		}
	}
	return s, nil
}

func (r Reading) words(key string) (words []string) {
	if !r[key].IsSet() {
		return nil
	}
	for _, word := range List(r[key].Origin, r[key].Text) {
		words = append(words, word.Text)
	}
	return words
}

// parseDelimiter returns 0 for text that names none.
func parseDelimiter(text string) rune {
	character, size := utf8.DecodeRuneInString(text)
	if size == len(text) && character != utf8.RuneError && !strings.ContainsAny(text, "\"\r\n") {
		return character
	}
	return map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "space": ' '}[text]
}

// parseHeader returns 0 for a value that names no line.
func parseHeader(v Value) int {
	if v.Text == "none" {
		return sheet.NoHeader
	}
	line, err := v.Int(1, maxSize)
	if err != nil {
		return 0
	}
	return line
}

// addFileCells adds the cells of a grid that names files.
func (s *Study) addFileCells(g Grid) error {
	for _, axis := range synth.Axes {
		if g[axis] != nil && !slices.Contains([]string{"file", "h", "block"}, axis) {
			return g[axis][0].Errorf("a data file settles this; only h and block go with it")
		}
	}
	for _, path := range g["file"] {
		reading := Reading{"file": path}
		for _, key := range ReadingKeys {
			if g[key] != nil {
				reading[key] = g[key][0]
			}
		}
		file, err := s.load(reading)
		if err != nil {
			return err
		}
		full, _ := Grid{"h": g["h"], "block": g["block"], "snr": {{}}}.completed()
		err = full.each(point{}, 0, func(p point) error {
			cell := file.Cell()
			err := p.setMoves(&cell)
			s.add(cell, p)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Study) load(reading Reading) (*synth.File, error) {
	for name, own := range s.Readings {
		if maps.EqualFunc(own, reading, func(a, b Value) bool { return a.Text == b.Text }) {
			return s.Files[name], nil
		}
	}
	source, err := reading.Source()
	if err != nil {
		return nil, err
	}
	data, err := linked.Load(source)
	if err != nil {
		if origin := reading["file"].Origin; !strings.HasPrefix(origin, "--") {
			err = fmt.Errorf("%s: %w (in a study file, a flag is a key beside file)", strings.TrimSuffix(origin, ": file"), err)
		}
		return nil, err
	}
	file := synth.NewFile(filepath.Base(source.File), data.Hash, data.X, data.Y, data.XUnits.Scale, data.YUnits.Scale)
	s.Files[file.Name] = file
	s.Readings[file.Name] = reading
	s.Notes = append(s.Notes, data.Notes...)
	return file, nil
}

func (g Grid) checkNoReading() error {
	for _, key := range ReadingKeys {
		if g[key] != nil {
			return g[key][0].Errorf("this applies to a data file; name one with --data, or with file in a study")
		}
	}
	return nil
}

// joined reads a list as one value, spelled as its flag would be.
func (n node) joined() ([]Value, error) {
	values, err := n.values(false)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, v := range values {
		if n.Content != nil && strings.Contains(v.Text, ",") {
			v.Text = `"` + strings.ReplaceAll(v.Text, `"`, `""`) + `"`
		}
		texts = append(texts, v.Text)
	}
	return []Value{{strings.Join(texts, ","), values[0].Origin}}, nil
}
