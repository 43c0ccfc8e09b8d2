package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

var (
	octaveName         = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	octaveBlockComment = regexp.MustCompile(`(?ms)^[ \t]*[%#]\{\s*$.*?^[ \t]*[%#]\}[ \t\r]*$`)
	octaveComment      = regexp.MustCompile(`[%#].*`)
	octaveContinuation = regexp.MustCompile(`\.\.\..*\n`)
	// octaveHead has the comments above, the outputs, the arguments, and the comments below.
	octaveHead = regexp.MustCompile(`^((?:\s*[%#].*\n)*)\s*function\b((?:[^=(\n]|\.\.\..*\n)*)=` +
		`(?:[\w \t]|\.\.\..*\n)+\(((?:\.\.\..*\n|[%#].*\n|[^)])*)\)[ \t;,]*((?:\s*[%#].*\n)*)`)
	octaveParam = regexp.MustCompile(`(?m)^[ \t]*[%#]+[ \t]*param[ \t]+(\w+)[ \t]*=(.*)$`)
	octaveInfo  = regexp.MustCompile(`(?m)^[ \t]*[%#]+[ \t]*(name|summary|citation|sources|uses|needs):(.*)$`)
	// octaveValue ends where a remark begins, outside quotes.
	octaveValue = regexp.MustCompile(`^(?:'[^']*'|"(?:[^"\\]|\\.)*"|[^%#])*`)
	octaveText  = regexp.MustCompile(`^(?:'((?:[^']|'')*)'|"((?:[^"\\]|\\.)*)")$`)
)

// octaveHeader is what a function line and the comments around it declare.
type octaveHeader struct {
	arguments []string          // after X and Y
	defaults  map[string]string // as expressions
	info      map[string][]string
}

func parseOctaveHeader(source string) (octaveHeader, error) {
	source = strings.TrimPrefix(source, "\ufeff")
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	source = strings.ToValidUTF8(source, "?")
	code := octaveBlockComment.ReplaceAllString(source, "") + "\n"
	head := octaveHead.FindStringSubmatch(code)
	if head == nil {
		return octaveHeader{}, errors.New("the file must begin with a function, as in: function r = mine(X, Y)")
	}
	comments := head[1] + head[4]
	header := octaveHeader{defaults: map[string]string{}, info: parseOctaveInfo(comments)}
	if err := header.readArguments(head[3]); err != nil {
		return header, err
	}
	if err := header.readDefaults(comments); err != nil {
		return header, err
	}
	return header, cmp.Or(header.checkStrayParams(source), header.checkOwnDefaults(code[len(head[0]):]))
}

// checkStrayParams keeps a bandwidth h, whose default is in the wrong place, from being handed the truth.
func (h *octaveHeader) checkStrayParams(source string) error {
	for _, match := range octaveParam.FindAllStringSubmatch(source, -1) {
		if name := match[1]; slices.Contains(h.arguments, name) && h.defaults[name] == "" {
			return fmt.Errorf("the param %s needs a value, in a comment directly below the function line", name)
		}
	}
	return nil
}

func (h *octaveHeader) readArguments(list string) error {
	list = octaveContinuation.ReplaceAllString(list, " ")
	list = octaveComment.ReplaceAllString(list, "")
	var names []string
	for name := range strings.SplitSeq(list, ",") {
		names = append(names, strings.TrimSpace(name))
	}
	if names[len(names)-1] == "varargin" {
		names = names[:len(names)-1]
	}
	if len(names) < 2 {
		return errors.New("the function must take X and Y as its first two arguments")
	}
	h.arguments = names[2:]
	for _, name := range h.arguments {
		if !octaveName.MatchString(name) {
			return fmt.Errorf("the argument %q must be a plain name; a default goes in a comment: %s",
				name, "% param NAME = VALUE")
		}
	}
	return nil
}

func (h *octaveHeader) readDefaults(comments string) error {
	for _, match := range octaveParam.FindAllStringSubmatch(comments, -1) {
		name := match[1]
		value := strings.Trim(octaveValue.FindString(match[2]), " \t;")
		switch {
		case !slices.Contains(h.arguments, name):
			return fmt.Errorf("the param %s is no argument of the function; add it after X and Y", name)
		case h.defaults[name] != "":
			return fmt.Errorf("the param %s is declared twice; keep one", name)
		case name == "seed":
			return errors.New("seed is given afresh in each trial and can be no param; remove that line")
		}
		if err := checkScope(name, value, h.arguments); err != nil {
			return err
		}
		h.defaults[name] = value
	}
	for _, name := range h.arguments {
		if h.defaults[name] == "" && name != "seed" && inputNamed(plugin.Inputs(), name) == nil {
			return fmt.Errorf("the argument %s has no default; write %q below the function line, or ask for seed, %s",
				name, "% param "+name+" = VALUE", strings.Join(inputArguments(), ", "))
		}
	}
	return nil
}

func parseOctaveInfo(comments string) map[string][]string {
	info := map[string][]string{}
	for _, match := range octaveInfo.FindAllStringSubmatch(comments, -1) {
		key, items := match[1], match[2:]
		if key == "sources" || key == "uses" || key == "needs" {
			items = strings.Split(match[2], ",")
		}
		for _, item := range items {
			if item = strings.TrimSpace(item); item != "" {
				info[key] = append(info[key], item)
			}
		}
	}
	return info
}

// describe is the script's INFO. A needs line only settles doubts, so a truth without a default is needed too.
func (h *octaveHeader) describe() pipe.Message {
	needs := slices.Clone(h.info["needs"])
	for _, name := range h.arguments {
		if h.defaults[name] == "" && inputNamed(plugin.Inputs(), name) != nil {
			needs = append(needs, name)
		}
	}
	info := pipe.Message{listField("needs", needs)}
	for _, key := range []string{"name", "summary", "citation", "sources", "uses"} {
		info = append(info, listField(key, h.info[key]))
	}
	return info
}

// columns has each argument's name, type and default as the other drivers give them, and the default for Octave.
func (h *octaveHeader) columns() (names, types, defaults, expressions []string) {
	for _, name := range h.arguments {
		expression := h.defaults[name]
		typeName, standard := classifyOctave(expression)
		// A param line makes a parameter, though an empty default asks for the truth in other languages.
		if typeName == "none" && !h.needs(name) {
			typeName = "other"
		}
		types = append(types, typeName)
		defaults = append(defaults, standard)
		expressions = append(expressions, cmp.Or(expression, "[]"))
	}
	return h.arguments, types, defaults, expressions
}

func classifyOctave(expression string) (typeName, standard string) {
	_, errNumber := strconv.ParseFloat(expression, 64)
	text := octaveText.FindStringSubmatch(expression)
	switch {
	case expression == "":
		return "required", ""
	case expression == "[]":
		return "none", "none"
	case expression == "true" || expression == "false":
		return "flag", expression
	case errNumber == nil:
		return "float", expression
	case text != nil:
		return "text", strings.ReplaceAll(text[1], "''", "'") + text[2]
	default:
		// Text in place of a default such as 1/3 would be taken for its character codes.
		return "float", "default"
	}
}
