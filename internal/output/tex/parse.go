package tex

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// longestFormula is in bytes, and bounds the depth of nesting too.
const longestFormula = 500

var (
	tokenPattern = regexp.MustCompile(`(?s)\\[a-zA-Z]+|\\.|.`)
	letter       = regexp.MustCompile(`^[a-zA-Z0-9]$`)
	// words is what \text may hold, since TeX reads other characters as commands or sets them as other signs.
	words = regexp.MustCompile(`^[a-zA-Z0-9 .,:;!?()\[\]+=/*-]*$`)
)

// parser has the tokens that are still to be read.
type parser struct{ tokens []string }

// style is what a group hands down to its parts.
type style struct {
	alphabet
	script bool
}

// atom is a part of a formula that can take scripts.
type atom struct {
	Box
	class
}

// typeset accepts only what LaTeX, with amsmath and amssymb, also sets.
func typeset(source string) (Box, error) {
	if strings.TrimSpace(source) == "" {
		return Box{}, errors.New(`there is nothing between two $ signs; write $x$ for maths, and \$ for a dollar`)
	}
	if len(source) > longestFormula {
		return Box{}, fmt.Errorf("a formula may have at most %d characters", longestFormula)
	}
	p := parser{tokenPattern.FindAllString(source, -1)}
	return p.list(style{alphabet: italic}, "")
}

// peek passes over spaces, and returns "" at the end.
func (p *parser) peek() string {
	for len(p.tokens) > 0 && p.tokens[0] == " " {
		p.tokens = p.tokens[1:]
	}
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) next() string {
	token := p.peek()
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

// list sets atoms side by side, and takes the token that ends them.
func (p *parser) list(s style, end string) (row Box, err error) {
	previous := opening
	for p.peek() != end {
		if p.peek() == "" {
			return row, fmt.Errorf("the maths lacks a closing %s", end)
		}
		a, err := p.scriptedAtom(s)
		if err != nil {
			return row, err
		}
		if a.class == blank {
			row.Width += a.Width
			continue
		}
		// A sign without an operand on each side, as in -1, has no space around it.
		if a.class == binary && (previous != ordinary && previous != closing || p.peek() == end) {
			a.class = ordinary
		}
		row = row.with(a.Box, row.Width+unit*space(previous, a.class, s.script), 0)
		previous = a.class
	}
	p.next()
	return row, nil
}

func (p *parser) scriptedAtom(s style) (a atom, err error) {
	atScript := func() bool { return slices.Contains([]string{"^", "_", "'"}, p.peek()) }
	if !atScript() {
		if a, err = p.atom(s); err != nil || !atScript() {
			return a, err
		}
	}
	scripts := map[string]Box{}
	for atScript() {
		p.expandPrimes()
		sign := p.next()
		if _, twice := scripts[sign]; twice {
			return a, fmt.Errorf("one symbol has two %s; group them with braces", sign)
		}
		if scripts[sign], err = p.argument(style{s.alphabet, true}, sign); err != nil {
			return a, err
		}
	}
	if a.class == blank {
		a.class = ordinary
	}
	a.Box = scripted(a.Box, scripts["_"], scripts["^"])
	return a, nil
}

// expandPrimes rewrites any ' that come next as a superscript, as TeX does.
func (p *parser) expandPrimes() {
	var primes []string
	for len(p.tokens) > 0 && p.tokens[0] == "'" {
		primes, p.tokens = append(primes, `\prime`), p.tokens[1:]
	}
	if primes != nil {
		p.tokens = slices.Concat([]string{"^", "{"}, primes, []string{"}"}, p.tokens)
	}
}

// argument is a group, one symbol, or a change of alphabet as in x_\mathrm{F}.
func (p *parser) argument(s style, of string) (Box, error) {
	token := p.peek()
	_, isSymbol := symbols[token]
	isSymbol = isSymbol && !slices.Contains(composed, token)
	_, isAlphabet := alphabets[token]
	isScript := of == "^" || of == "_"
	styles := isAlphabet && strings.HasPrefix(token, `\math`) || token == `\text`
	if token != "{" && !isSymbol && !letter.MatchString(token) && (!isScript || !styles) {
		return Box{}, fmt.Errorf("%s needs one symbol after it; put anything more in braces", of)
	}
	a, err := p.atom(s)
	return a.Box, err
}

func (p *parser) atom(s style) (a atom, err error) {
	token := p.next()
	if known, ok := symbols[token]; ok {
		a.class = known.class
		a.Box, err = glyph(s.styled(known.character))
		return a, err
	}
	if width, ok := spaces[token]; ok {
		return atom{Box{Width: width * unit}, blank}, nil
	}
	if slices.Contains(functions, token) {
		a.class = function
		a.Box, err = word(token[1:])
		return a, err
	}
	if token == `\operatorname` {
		a.class = function
	}
	a.Box, err = p.compound(s, token)
	return a, err
}

// compound sets a letter, a group, or a command with its arguments.
func (p *parser) compound(s style, token string) (Box, error) {
	if letters, ok := alphabets[token]; ok {
		return p.argument(style{letters, s.script}, token)
	}
	if character, ok := accents[token]; ok {
		base, errBase := p.argument(s, token)
		mark, errMark := glyph(character)
		return accented(base, mark), cmp.Or(errBase, errMark)
	}
	switch token {
	case "{":
		return p.list(s, "}")
	case `\frac`, `\tfrac`:
		s.script = true
		above, errAbove := p.argument(s, token)
		below, errBelow := p.argument(s, token)
		return fraction(above, below), cmp.Or(errAbove, errBelow)
	case `\sqrt`:
		if p.peek() == "[" {
			return Box{}, errors.New(`\sqrt takes no [index]; write a power, as in x^{1/3}`)
		}
		inner, err := p.argument(s, token)
		return root(inner), err
	case `\overline`:
		inner, err := p.argument(s, token)
		return overlined(inner), err
	case `\left`:
		return p.delimited(s)
	case `\text`, `\textrm`:
		return p.text(token)
	}
	r := []rune(token)[0]
	switch {
	case !letter.MatchString(token):
		return Box{}, unsupported(token)
	case s.capitalsOnly && !unicode.IsUpper(r):
		return Box{}, fmt.Errorf(`\mathcal and \mathbb have only capital letters, and no %s`, token)
	default:
		return glyph(s.styled(r))
	}
}

// delimited reads what follows a \left. The brackets keep their usual size.
func (p *parser) delimited(s style) (Box, error) {
	left, errLeft := p.delimiter()
	inner, errInner := p.list(s, `\right`)
	right, errRight := p.delimiter()
	return left.with(inner, left.Width, 0).with(right, left.Width+inner.Width, 0), cmp.Or(errLeft, errInner, errRight)
}

func (p *parser) delimiter() (Box, error) {
	token := p.next()
	if token == "." {
		return Box{}, nil
	}
	if r := symbols[token].character; strings.ContainsRune("()[]{}⟨⟩⌊⌋⌈⌉|‖", r) {
		return glyph(r)
	}
	return Box{}, errors.New(`\left and \right each need a bracket after them`)
}

func (p *parser) text(name string) (Box, error) {
	opened := p.next() == "{"
	end := slices.Index(p.tokens, "}")
	if !opened || end < 0 || !words.MatchString(strings.Join(p.tokens[:end], "")) {
		return Box{}, fmt.Errorf("%s takes plain words in braces; put anything else outside the $ signs", name)
	}
	text := strings.Join(p.tokens[:end], "")
	p.tokens = p.tokens[end+1:]
	return word(text)
}

func word(text string) (row Box, err error) {
	for _, r := range text {
		b, err := glyph(r)
		if err != nil {
			return row, err
		}
		row = row.with(b, row.Width, 0)
	}
	return row, nil
}

func unsupported(token string) error {
	switch {
	case token == "}" || token == `\right`:
		return fmt.Errorf("the maths has a %s that closes nothing", token)
	case command.MatchString(token):
		return fmt.Errorf("%s is not among the TeX commands that labels may use; docs/figures.md lists them", token)
	case strings.ContainsAny(token, "%#&"):
		return fmt.Errorf(`write \%s for %[1]s between $ signs`, token)
	default:
		return fmt.Errorf(`%q cannot stand between $ signs; use a TeX command, or put it outside them`, token)
	}
}
