package bridge

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/plugin"
)

var (
	octaveNextFunction = regexp.MustCompile(`(?m)^[ \t]*function\b`)
	octaveIdentifier   = regexp.MustCompile(`\b[A-Za-z_]\w*`)
	// octaveNargin has any comparison with a number that follows.
	octaveNargin = regexp.MustCompile(`\bnargin\b(?:\s*\(\s*\))?\s*(?:([<>]=?|[=~!]=)\s*(\d+))?`)
)

// checkOwnDefaults refuses an argument that is named like a truth and may get a default from the code.
// Octave and MATLAB have none in the function line, so such an argument looks like one that asks.
func (h *octaveHeader) checkOwnDefaults(body string) error {
	// A later function has arguments, and a nargin, of its own.
	body = octaveNextFunction.Split(body, 2)[0]
	body = octaveContinuation.ReplaceAllString(body, " ")
	body = octaveComment.ReplaceAllString(body, "")
	for i, name := range h.arguments {
		input := inputNamed(plugin.Inputs(), name)
		if input == nil || !input.Truth || h.defaults[name] != "" || h.needs(name) {
			continue
		}
		const beforeArguments = 2 // X and Y
		if countsArgumentsUpTo(body, beforeArguments+i+1) || testsOrSets(body, name) {
			return fmt.Errorf("the function seems to give %[1]s a default of its own, as with nargin, "+
				"but an argument of that name is told the truth; below the function line, write %q "+
				"to make it a parameter, or %q to be told the truth",
				name, "% param "+name+" = VALUE", "% needs: "+name)
		}
	}
	return nil
}

func (h *octaveHeader) needs(name string) bool { return slices.Contains(h.info["needs"], name) }

// countsArgumentsUpTo reports whether the code allows for a call that stops short of this argument.
func countsArgumentsUpTo(code string, position int) bool {
	for _, match := range octaveNargin.FindAllStringSubmatch(code, -1) {
		count, err := strconv.Atoi(match[2])
		if match[1] == "<=" || match[1] == ">" {
			count++
		}
		isEquality := slices.Contains([]string{"==", "~=", "!="}, match[1])
		onlyAboutXAndY := count <= 2 && !isEquality
		if err != nil || count <= position && !onlyAboutXAndY {
			return true
		}
	}
	return false
}

// testsOrSets reports whether the code asks if the argument is there, or sets it without regard to its value.
// An arguments block sets a default in that way too.
func testsOrSets(code, name string) bool {
	tests := regexp.MustCompile(`\b(isempty\s*\(\s*` + name + `\s*\)|exist\s*\(\s*['"]` + name + `['"])`)
	const sizeClassAndChecks = `(?:[ \t]*\([\d: ]+,[\d:, ]+\))?` +
		`(?:[ \t]+(?:double|single|logical|u?int\d+))?[ \t]*(?:\{.*\})?`
	sets := regexp.MustCompile(`(?m)(?:^|[\s,;)])` + name + sizeClassAndChecks + `[ \t]*=([^=][^;\n]*)`)
	mentions := regexp.MustCompile(`(^|[^\w.])` + name + `\b`)
	ignoresValue := func(match []string) bool { return !mentions.MatchString(match[1]) }
	return tests.MatchString(code) || slices.ContainsFunc(sets.FindAllStringSubmatch(code, -1), ignoresValue)
}

// checkScope refuses a default that names an argument. It is evaluated once, outside the function,
// where a name such as eps or gamma would mean something else.
func checkScope(name, expression string, arguments []string) error {
	if octaveText.MatchString(expression) {
		return nil
	}
	for _, word := range octaveIdentifier.FindAllString(expression, -1) {
		if word != name && slices.Contains(arguments, word) {
			return fmt.Errorf("the default of %s uses the argument %s, which it cannot see; "+
				"make the default [], and compute the value in the function", name, word)
		}
	}
	return nil
}
