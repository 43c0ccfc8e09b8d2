package doc

import "slices"

// digitsPerEm turns a formula's width into that of a table's text.
const digitsPerEm = 2.1

// texts lists all that LaTeX shows of the section.
func (s Section) texts() []string {
	texts := slices.Concat([]string{s.Title}, s.Header, s.Groups, slices.Concat(s.Rows...))
	for _, note := range s.Notes {
		texts = append(texts, note.Text)
	}
	return texts
}

// marked is a copy that has a mark for each of the author's formulas.
func (s Section) marked() Section {
	if s.maths == nil {
		return s
	}
	mark := s.maths.Mark
	s.Title, s.Header = mark(s.Title), mapped(s.Header, mark)
	if s.Groups != nil {
		s.Groups = mapped(s.Groups, mark)
	}
	s.Rows, s.Notes = slices.Clone(s.Rows), slices.Clone(s.Notes)
	for i, row := range s.Rows {
		s.Rows[i] = mapped(row, mark)
	}
	for i, note := range s.Notes {
		s.Notes[i].Text = mark(note.Text)
	}
	return s
}
