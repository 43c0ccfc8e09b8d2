package study

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/data/sheet"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Reading says how to read a data file.
type Reading struct {
	// Raw is true or false.
	Raw                                                   setting.Value
	File                                                  setting.Value
	X, Y, Text, BlockBy, Missing, Keep                    setting.Value
	Decimal, Delimiter, Header, Sheet, Encoding, Formulas setting.Value
}

// ReadingKey is one setting of a Reading: a flag, and a key beside file in a study.
type ReadingKey struct {
	Name, Help string
	Value      *setting.Value
}

// RawKey is the one key whose flag takes no value.
const RawKey = "raw"

// Keys lists all its settings but the file.
func (r *Reading) Keys() []ReadingKey {
	return []ReadingKey{
		{"x", "the data file's predictor `columns`: names, numbers from 1, or ranges such as 2-62", &r.X},
		{"y", "its response `columns`", &r.Y},
		{"text", "predictor `columns` that are categories, though they hold numbers", &r.Text},
		{data.BlockBy, "`columns` whose equal values make the blocks, within which alone rows move", &r.BlockBy},
		{"missing", "`words` that mean no value, besides NA and an empty cell", &r.Missing},
		{"keep", "`words`, such as NA, that are categories and not missing values", &r.Keep},
		{"decimal", "the decimal `mark`: point or comma (default: as the numbers show)", &r.Decimal},
		{"delimiter", "the `character` between cells, or tab or space (default: as the rows show)", &r.Delimiter},
		{"header", "the `line` with the names, or none (default: the first full row)", &r.Header},
		{"sheet", "`name` of the workbook's sheet", &r.Sheet},
		{"encoding", "`name` of a text file's encoding, such as windows-1252 (default: UTF-8)", &r.Encoding},
		{"formulas", "`saved` accepts the saved values of a workbook that needs recalculating", &r.Formulas},
		{RawKey, "pass the numbers untouched: no centring, scaling or intercept", &r.Raw},
	}
}

func readingKeys() (names []string) {
	for _, key := range new(Reading).Keys() {
		names = append(names, key.Name)
	}
	return names
}

// Texts has the file and the settings that were given, as results store them.
func (r Reading) Texts() map[string]string {
	texts := map[string]string{data.FileAxis: r.File.Text}
	for _, key := range r.Keys() {
		if key.Value.IsSet() {
			texts[key.Name] = key.Value.Text
		}
	}
	return texts
}

// Source checks the settings.
func (r Reading) Source() (linked.Source, error) {
	s := linked.Source{File: r.File.Text, X: r.X.Text, Y: r.Y.Text, Text: r.Text.Text, BlockBy: r.BlockBy.Text}
	s.Sheet = r.Sheet.Text
	s.Missing = words(r.Missing)
	s.Keep = words(r.Keep)
	s.Decimal = map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}[strings.ToLower(r.Decimal.Text)]
	s.Delimiter = parseDelimiter(r.Delimiter.Text)
	s.Encoding, _ = htmlindex.Get(r.Encoding.Text)
	s.SavedFormulas = strings.EqualFold(r.Formulas.Text, "saved")
	s.Header = parseHeader(r.Header)
	var errRaw error
	s.Raw, errRaw = strconv.ParseBool(r.Raw.Text)
	for _, check := range []struct {
		written setting.Value
		isValid bool
		advice  string
	}{
		{r.Decimal, s.Decimal != 0, "point or comma"},
		{r.Delimiter, s.Delimiter != 0, "comma, semicolon, tab, space or one character"},
		{r.Header, s.Header != 0, "the number of a line, or none"},
		{r.Encoding, s.Encoding != nil, "a name such as windows-1252, latin2, macintosh, shift_jis or utf-16le"},
		{r.Formulas, s.SavedFormulas, "saved, or leave it out"},
		{r.Raw, errRaw == nil, "true or false"},
	} {
		if check.written.IsSet() && !check.isValid {
			return s, check.written.Errorf("use %s", check.advice)
		}
	}
	return s, nil
}

func words(list setting.Value) (texts []string) {
	for _, word := range list.Items() {
		texts = append(texts, word.Text)
	}
	return texts
}

// parseDelimiter returns 0 for text that names none.
func parseDelimiter(text string) rune {
	character, size := utf8.DecodeRuneInString(text)
	if size == len(text) && character != utf8.RuneError && !strings.ContainsAny(text, "\"\r\n") {
		return character
	}
	return map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "space": ' '}[strings.ToLower(text)]
}

// parseHeader returns 0 for a value that names no line.
func parseHeader(v setting.Value) int {
	if strings.EqualFold(v.Text, "none") {
		return sheet.NoHeader
	}
	line, err := v.Int(1, setting.MaxSize)
	if err != nil {
		return 0
	}
	return line
}
