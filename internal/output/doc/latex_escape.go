package doc

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// escape spells any text so that the engine compiles it and no character is lost.
func (e latexEngine) escape(text string) string {
	var out strings.Builder
	letters := letterPattern.FindAllString(Printable(text), -1)
	for i, letter := range letters {
		spelled, ok := spellLatex(letter)
		if !ok {
			spelled = e.spellForeign(letter)
		}
		out.WriteString(spelled)
		if i+1 < len(letters) && isDash(letter) && isDash(letters[i+1]) {
			out.WriteString("{}") // TeX would join them into one longer dash.
		}
	}
	return out.String()
}

func isDash(letter string) bool { return letter == "-" || letter == "–" || letter == "—" }

// letterPattern matches a character with the combining marks that follow it.
var letterPattern = regexp.MustCompile(`.\p{Mn}*`)

func isKnownToLatex(r rune) bool {
	_, ok := spellLatex(string(r))
	return ok || strings.ContainsRune(latexT1, r)
}

// spellLatex reports false for a letter that LaTeX's own commands cannot set.
func spellLatex(letter string) (string, bool) {
	runes := []rune(norm.NFC.String(letter))
	if len(runes) > 1 {
		return spellAccented(letter)
	}
	r := runes[0]
	if command, ok := latexText[r]; ok {
		return command, true
	}
	if command, ok := latexMath[r]; ok {
		return "$" + command + "$", true
	}
	switch {
	case r < utf8.RuneSelf:
		return string(r), true
	case strings.ContainsRune(superscripts, r):
		return `\textsuperscript{` + latexEngine{}.escape(norm.NFKC.String(letter)) + "}", true
	case strings.ContainsRune(subscripts, r):
		return `\textsubscript{` + latexEngine{}.escape(norm.NFKC.String(letter)) + "}", true
	}
	return spellAccented(letter)
}

// spellAccented sets a Latin letter with an accent above, below or both, or a Greek one with accents above.
func spellAccented(letter string) (string, bool) {
	runes := []rune(norm.NFD.String(letter))
	var above, below []latexAccent
	for _, mark := range runes[1:] {
		accent, ok := latexAccents[mark]
		switch {
		case !ok:
			return "", false
		case accent.below:
			below = append(below, accent)
		default:
			above = append(above, accent)
		}
	}
	base := runes[0]
	if unicode.Is(unicode.Greek, base) && below == nil {
		return accentedGreek(base, above)
	}
	if base >= utf8.RuneSelf || !unicode.IsLetter(base) || len(above) > 1 || len(below) > 1 {
		return "", false
	}
	spelled := string(base)
	if above != nil && (base == 'i' || base == 'j') {
		spelled = `\` + spelled // The accent takes the place of the dot.
	}
	for _, accent := range append(above, below...) {
		spelled = `\` + accent.text + "{" + spelled + "}"
	}
	return spelled, true
}

func accentedGreek(base rune, accents []latexAccent) (string, bool) {
	spelled, ok := latexMath[base]
	if !ok || len(accents) > 2 {
		return "", false
	}
	for _, accent := range accents {
		if accent.math == "" {
			return "", false
		}
		spelled = `\` + accent.math + "{" + spelled + "}"
	}
	return "$" + spelled + "$", true
}

// spellForeign spells a formula's mark, or a letter that LaTeX has no command for. Under pdfLaTeX that
// shows as its code, unless the document's packages can set it.
func (e latexEngine) spellForeign(letter string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(letter) {
		spelled, known := spellLatex(string(r))
		formula, isFormula := e.maths.Formula(r)
		switch {
		case isFormula:
			out.WriteString("$" + formula.Source + "$")
		case known && (!e.native || r < utf8.RuneSelf): // A mark may sit on a special character.
			out.WriteString(spelled)
		case e.native:
			out.WriteRune(r)
		case strings.ContainsRune(latexT1, r):
			fmt.Fprintf(&out, `{\fontencoding{T1}\selectfont %c}`, r)
		default:
			fmt.Fprintf(&out, `\ifcsname u8:\detokenize{%c}\endcsname %c\else{[}U+%04X]\fi{}`, r, r, r)
		}
	}
	return out.String()
}
