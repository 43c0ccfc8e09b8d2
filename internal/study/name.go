package study

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// nameKey holds a grid's name among its axes.
const nameKey = "name"

// longestName leaves room for the other settings in a figure's caption.
const longestName = 60

func (n node) gridName() ([]setting.Value, error) {
	v, err := n.value()
	if err != nil {
		return nil, err
	}
	v.Text = strings.TrimSpace(v.Text)
	if i := strings.IndexFunc(v.Text, disturbsLine); i >= 0 {
		r, _ := utf8.DecodeRuneInString(v.Text[i:])
		return nil, n.errorf("a grid's name is one line of printable characters; take out the invisible %U", r)
	}
	if strings.TrimFunc(v.Text, joins) == "" || utf8.RuneCountInString(v.Text) > longestName {
		return nil, n.errorf("a grid's name is one line of 1 to %d printable characters", longestName)
	}
	return []setting.Value{v}, nil
}

// disturbsLine lets through characters that are newer than Go's tables, as some emoji are.
func disturbsLine(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !joins(r)
}

// joins is true of the invisible characters within an emoji, a regional flag or a Persian word.
func joins(r rune) bool {
	const firstTag, lastTag = 0xE0020, 0xE007F
	return unicode.Is(unicode.Join_Control, r) || firstTag <= r && r <= lastTag
}

// name refuses a name that would mean two things. A cell with two names gets neither.
func (s *Study) name(g Grid, cells []data.Cell) error {
	if g[nameKey] == nil {
		return nil
	}
	if s.GridNames == nil {
		s.GridNames = data.GridNames{}
		s.meanings = map[string][]data.Setting{}
	}
	written := g[nameKey][0]
	name := data.GridName{Text: written.Text, For: g.namedSettings(cells)}
	if earlier, ok := s.meanings[name.Text]; ok && !slices.Equal(earlier, name.For) {
		return written.Errorf("an earlier grid has this name for other settings; give each its own")
	}
	s.meanings[name.Text] = name.For
	for _, cell := range cells {
		if earlier, ok := s.GridNames[cell]; ok && earlier.Text != name.Text {
			s.GridNames[cell] = data.GridName{}
		} else {
			s.GridNames[cell] = name
		}
	}
	return nil
}

// namedSettings are the unusual ones that the file gives to all of the grid's cells.
func (g Grid) namedSettings(cells []data.Cell) (named []data.Setting) {
	for _, own := range cells[0].Settings() {
		differs := func(cell data.Cell) bool { return cell.Text(own.Axis) != own.Value }
		if nameable(own.Axis) && g.isFromFile(own.Axis) && !slices.ContainsFunc(cells, differs) {
			named = append(named, own)
		}
	}
	return named
}

// nameable is false for the sizes and the noise level, which every caption shows.
func nameable(name string) bool {
	axis := data.Find(name)
	return data.IsParameter(name) || axis != nil && !axis.Main && axis.Replaces == ""
}

// isFromFile is true of what the study file set. A kind or a refinement that it left out follows the other.
func (g Grid) isFromFile(name string) bool {
	if data.IsParameter(name) {
		name = data.GeneratorAxis
	}
	values := g[name]
	for _, axis := range data.Axes {
		if values == nil && axis.Name == name {
			values = g[axis.Refines.Axis]
		}
		if values == nil && axis.Refines.Axis == name {
			values = g[axis.Name]
		}
	}
	return values != nil && values[0].Place != ""
}

// dropStaleName takes the name away if flags have changed a setting that it stood for.
func (g Grid) dropStaleName(original Grid) {
	for key, values := range original {
		if nameable(key) && len(values) == 1 && !slices.Equal(values, g[key]) {
			delete(g, nameKey)
		}
	}
}
