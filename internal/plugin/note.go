package plugin

// Note is something that a user should know of an answer. Code goes by its kind, never by its text.
type Note struct {
	Kind NoteKind
	Text string
}

// NoteKind says how much a note matters. The packages know these words.
type NoteKind string

// The kinds.
const (
	// Doubt is a reason not to trust the answer.
	Doubt NoteKind = "doubt"
	// Warning is a limit of an answer that may still be used.
	Warning NoteKind = "warning"
	// Remark only describes.
	Remark NoteKind = "remark"
)

// Notes gives each text the kind.
func (k NoteKind) Notes(texts ...string) (notes []Note) {
	for _, text := range texts {
		notes = append(notes, Note{k, text})
	}
	return notes
}
