package sheet

import (
	"errors"
	"html"
	"strings"
)

var errBrokenXML = errors.New("its XML is broken or cut short")

// scanner visits the opening tags of an XML document, and ignores namespaces. It stands in for
// encoding/xml, which allocates for every token and so would take many seconds to reach MaxBytes.
type scanner struct {
	rest string
	err  error

	name, attributes string
	// depth is 1 at the root, and section names the root's child that holds the current element.
	depth   int
	section string
	// isEmpty says that the current element closes itself.
	isEmpty bool
}

// next moves to the next element inside the one at the given depth, or reports false at the end of
// that one. Depth 0 is the whole document.
func (x *scanner) next(within int) bool {
	if x.isEmpty {
		x.isEmpty = false
		x.depth--
	}
	for x.err == nil && x.depth >= within {
		start := strings.IndexByte(x.rest, '<')
		if start < 0 {
			if x.depth > 0 || x.name == "" {
				x.err = errBrokenXML
			}
			return false
		}
		x.rest = x.rest[start:]
		if _, ok := x.cutAside(); ok {
			continue
		}
		if !strings.HasPrefix(x.rest, "</") {
			x.open()
			return x.err == nil
		}
		x.cutThrough(">")
		x.depth--
	}
	if x.depth < 0 {
		x.err = errBrokenXML
	}
	return false
}

// cutAside passes over a comment, an instruction or a CDATA section, and returns the last one's text.
func (x *scanner) cutAside() (text string, ok bool) {
	switch {
	case len(x.rest) < 2 || x.rest[1] != '!' && x.rest[1] != '?':
		return "", false
	case strings.HasPrefix(x.rest, "<![CDATA["):
		return strings.TrimPrefix(x.cutThrough("]]>"), "<![CDATA["), true
	case strings.HasPrefix(x.rest, "<!--"):
		x.rest = x.rest[len("<!--"):]
		x.cutThrough("-->")
	case x.rest[1] == '?':
		x.cutThrough("?>")
	default: // A workbook may not have a document type.
		x.err = errBrokenXML
	}
	return "", true
}

func (x *scanner) cutThrough(end string) string {
	before, after, found := strings.Cut(x.rest, end)
	if !found {
		x.err = errBrokenXML
	}
	x.rest = after
	return before
}

func (x *scanner) open() {
	end := tagEnd(x.rest)
	if end < 0 {
		x.err = errBrokenXML
		return
	}
	tag, isEmpty := strings.CutSuffix(x.rest[1:end], "/")
	x.rest = x.rest[end+1:]
	x.isEmpty = isEmpty
	nameStart := 0
	nameEnd := 0
	for ; nameEnd < len(tag) && tag[nameEnd] > ' '; nameEnd++ {
		if tag[nameEnd] == ':' {
			nameStart = nameEnd + 1
		}
	}
	x.name = tag[nameStart:nameEnd]
	x.attributes = tag[nameEnd:]
	x.depth++
	if x.depth == 2 {
		x.section = x.name
	}
}

// tagEnd finds the first > outside quotes.
func tagEnd(text string) int {
	var quote byte
	for i := range len(text) {
		c := text[i]
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return i
		}
	}
	return -1
}

// text reads the characters that follow the current tag.
func (x *scanner) text() string {
	if x.isEmpty {
		return ""
	}
	var pieces joiner
	for x.err == nil {
		end := max(0, strings.IndexByte(x.rest, '<'))
		if end > maxTextBytes {
			x.err = errTextTooLong
			break
		}
		pieces.add(html.UnescapeString(x.rest[:end]))
		x.rest = x.rest[end:]
		literal, ok := x.cutAside()
		if !ok {
			break
		}
		pieces.add(literal)
	}
	return pieces.text
}

// attribute returns "" if the current element lacks it.
func (x *scanner) attribute(name string) string {
	for rest := x.attributes; rest != ""; {
		key, quoted, _ := strings.Cut(rest, "=")
		quoted = strings.TrimSpace(quoted)
		if quoted == "" {
			break
		}
		var value string
		value, rest, _ = strings.Cut(quoted[1:], quoted[:1])
		prefix, ok := strings.CutSuffix(strings.TrimSpace(key), name)
		if ok && (prefix == "" || strings.HasSuffix(prefix, ":") && prefix != "xmlns:") {
			return html.UnescapeString(value)
		}
	}
	return ""
}

func (x *scanner) isTrue(name string) bool {
	value := x.attribute(name)
	return value == "1" || value == "true"
}

func (x *scanner) isFalse(name string) bool {
	value := x.attribute(name)
	return value == "0" || value == "false"
}

// joiner concatenates, and copies nothing in the usual case of one piece.
type joiner struct {
	text   string
	joined *strings.Builder
}

func (j *joiner) add(piece string) {
	if j.text == "" {
		j.text = piece
		return
	}
	if j.joined == nil {
		j.joined = &strings.Builder{}
		j.joined.WriteString(j.text)
	}
	j.joined.WriteString(piece)
	j.text = j.joined.String()
}
