package study

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/data/sheet"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Reading has the settings by which a data file is read, as they were written. The file's own is under
// data.FileAxis.
type Reading map[string]setting.Value

// ReadingOptions lists the settings that put a file's columns in a source, but for the roles'.
func ReadingOptions(s *linked.Source) []setting.Option {
	return []setting.Option{
		setting.Text(&s.X, "x",
			"the data file's predictor `columns`: names, numbers from 1, or ranges such as 2-62").As(setting.Several),
		setting.Text(&s.Y, "y", "its response `columns`").As(setting.Several),
		setting.Text(&s.Text, "text",
			"predictor `columns` that are categories, though they hold numbers").As(setting.Several),
		setting.Parsed(&s.Missing, words, "missing", "",
			"`words` that mean no value, besides NA and an empty cell").As(setting.Several),
		setting.Parsed(&s.Keep, words, "keep", "",
			"`words`, such as NA, that are categories and not missing values").As(setting.Several),
		setting.Parsed(&s.Decimal, parseDecimal, "decimal", "",
			"the decimal `mark`: point or comma (default: as the numbers show)"),
		setting.Parsed(&s.Delimiter, parseDelimiter, "delimiter", "",
			"the `character` between cells, or tab or space (default: as the rows show)"),
		setting.Parsed(&s.Header, parseHeader, "header", "",
			"the `line` with the names, or none (default: the first full row)"),
		setting.Text(&s.Sheet, "sheet", "`name` of the workbook's sheet"),
		setting.Parsed(&s.Encoding, parseEncoding, "encoding", "",
			"`name` of a text file's encoding, such as windows-1252 (default: UTF-8)"),
		setting.Parsed(&s.SavedFormulas, parseFormulas, "formulas", "",
			"`saved` accepts the saved values of a workbook that needs recalculating"),
		setting.Toggle(&s.Raw, "raw", "pass the numbers untouched: no centring, scaling or intercept"),
	}
}

// RoleOption names the columns of a role.
func RoleOption(s *linked.Source, role *data.Role) setting.Option {
	option := setting.Option{Name: role.Option(), Help: role.Help, Set: func(v setting.Value) error {
		if s.Side == nil {
			s.Side = map[string]string{}
		}
		s.Side[role.Name] = v.Text
		return nil
	}}
	if role.Several() {
		option.Form = setting.Several
	}
	return option
}

// studyOptions adds the one role that a study can take from a file.
func studyOptions(s *linked.Source) []setting.Option {
	return append(ReadingOptions(s), RoleOption(s, data.FindRole(framework.Blocks)))
}

// ReadingOptions keeps them in the grid as they are written, since results store them so.
func (g Grid) ReadingOptions() []setting.Option {
	options := studyOptions(&linked.Source{})
	for i, option := range options {
		options[i].Set = func(v setting.Value) error {
			g[option.Name] = []setting.Value{v}
			return nil
		}
	}
	return setting.Under(setting.FileGroup, options...)
}

// reading has the grid's settings for one of its files.
func (g Grid) reading(file setting.Value) Reading {
	r := Reading{data.FileAxis: file}
	for _, name := range setting.Names(g.ReadingOptions()) {
		if g[name] != nil {
			r[name] = g[name][0]
		}
	}
	return r
}

// File is the path.
func (r Reading) File() string { return r[data.FileAxis].Text }

// Texts has the file and the settings that were given, as results store them.
func (r Reading) Texts() map[string]string {
	texts := map[string]string{}
	for name, v := range r {
		texts[name] = v.Text
	}
	return texts
}

func (r Reading) source() (s linked.Source, err error) {
	s.File = r.File()
	for _, option := range studyOptions(&s) {
		if v, ok := r[option.Name]; ok {
			err = cmp.Or(err, option.Set(v))
		}
	}
	return s, err
}

func words(list setting.Value) ([]string, error) { return texts(list.Items()), nil }

func texts(values []setting.Value) (all []string) {
	for _, v := range values {
		all = append(all, v.Text)
	}
	return all
}

// choose returns the value of a word, in any letter case.
func choose[T any](v setting.Value, choices map[string]T, advice string) (T, error) {
	value, ok := choices[strings.ToLower(v.Text)]
	if !ok {
		return value, v.Errorf("use %s", advice)
	}
	return value, nil
}

func parseDecimal(v setting.Value) (byte, error) {
	return choose(v, map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}, "point or comma")
}

func parseFormulas(v setting.Value) (bool, error) {
	return choose(v, map[string]bool{"saved": true}, "saved, or leave it out")
}

func parseDelimiter(v setting.Value) (rune, error) {
	character, size := utf8.DecodeRuneInString(v.Text)
	if size == len(v.Text) && character != utf8.RuneError && !strings.ContainsAny(v.Text, "\"\r\n") {
		return character, nil
	}
	names := map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "space": ' '}
	return choose(v, names, "comma, semicolon, tab, space or one character")
}

func parseHeader(v setting.Value) (int, error) {
	if line, err := v.Int(1, setting.MaxSize); err == nil {
		return line, nil
	}
	return choose(v, map[string]int{"none": sheet.NoHeader}, "the number of a line, or none")
}

func parseEncoding(v setting.Value) (encoding.Encoding, error) {
	found, err := htmlindex.Get(v.Text)
	if err != nil {
		return nil, v.Errorf("use a name such as windows-1252, latin2, macintosh, shift_jis or utf-16le")
	}
	return found, nil
}
