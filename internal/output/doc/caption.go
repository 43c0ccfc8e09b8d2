package doc

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/unshuffle/unshuffle/internal/output/tex"
)

// Captions are what an author sets around tables. Any may be left out.
type Captions struct {
	Caption, Label string
	// NotesApart keeps the notes out of the document. They may qualify its numbers, so they become remarks.
	NotesApart bool
	Maths      *tex.Maths
}

func (c Captions) write(out, remarks io.Writer, d Document, format string) error {
	d = d.captioned(c.Caption, c.Label)
	for i := range d {
		d[i].maths = c.Maths
	}
	if !c.NotesApart {
		return d.Write(out, format)
	}
	return errors.Join(d.withoutNotes().Write(out, format), d.NotesOnly().Write(remarks, Table))
}

// captioned gives the tables a caption and a label. A lone table's own title
// becomes a note. Several tables keep theirs after the caption, and the later labels end in -2, -3 and so on.
func (d Document) captioned(caption, label string) Document {
	d = slices.Clone(d)
	var tables []*Section
	for i := range d {
		if len(d[i].Header) > 0 {
			tables = append(tables, &d[i])
		}
	}
	for i, s := range tables {
		s.label = label
		if label != "" && i > 0 {
			s.label = fmt.Sprintf("%s-%d", label, i+1)
		}
		s.authored = caption != ""
		switch {
		case caption == "":
		case s.Title == "":
			s.Title = caption
		case len(tables) > 1:
			s.Title = caption + " [" + s.Title + "]"
		default:
			s.Notes = slices.Concat([]Note{{Text: s.Title + "."}}, s.Notes)
			s.Title = caption
		}
	}
	return d
}

// withoutNotes also drops the sections that have nothing else.
func (d Document) withoutNotes() (bare Document) {
	for _, s := range d {
		if len(s.Header) > 0 {
			s.Notes = nil
			bare = append(bare, s)
		}
	}
	return bare
}
