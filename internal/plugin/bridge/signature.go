package bridge

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// signature is what a script's function takes by name.
type signature struct {
	inputs     []*plugin.Input // of fit
	axes       []string        // of generate
	parameters []parameter
	// optional has the inputs without a default whose absence the function tests for, as with R's missing.
	optional []*plugin.Input
}

// parameter has its default's type: none, flag, whole, float, text, optional or other.
type parameter struct{ name, typeName, standard string }

// newSignature sorts the arguments of a kind's function. Those without a default must ask for what it is offered.
func newSignature(kind string, names, types, defaults []string) (s signature, err error) {
	offered := map[string][]string{wire.KindEstimator: inputArguments(), wire.KindGenerator: data.GeneratorAxes}[kind]
	for i, name := range names {
		input := inputNamed(plugin.Inputs(), name)
		switch {
		case name == "seed":
		case kind == wire.KindGenerator && slices.Contains(offered, name) && hasNoDefault(types[i]):
			s.axes = append(s.axes, name)
		case kind == wire.KindEstimator && input != nil && asksFor(input, types[i]):
			s.inputs = append(s.inputs, input)
			if types[i] == "optional" {
				s.optional = append(s.optional, input)
			}
		case types[i] == "required":
			return s, fmt.Errorf("%s's argument %s has no default; give it one to make it a parameter, or ask for %s",
				functions[kind], name, strings.Join(append([]string{"seed"}, offered...), ", "))
		default:
			s.parameters = append(s.parameters, parameter{name, types[i], defaults[i]})
		}
	}
	return s, nil
}

func inputArguments() []string {
	return group.Keys(plugin.Inputs(), func(input *plugin.Input) string { return input.Argument })
}

// asksFor keeps an argument with a real default a parameter, so that a bandwidth h=0.5 is never
// handed the truth. Side information has everyday names, such as weights, so there even None does.
func asksFor(input *plugin.Input, typeName string) bool {
	return hasNoDefault(typeName) || typeName == "none" && input.Truth
}

func hasNoDefault(typeName string) bool { return typeName == "required" || typeName == "optional" }

func inputNamed(inputs []*plugin.Input, argument string) *plugin.Input {
	for _, input := range inputs {
		if input.Argument == argument {
			return input
		}
	}
	return nil
}

func (s signature) declared() (declared []*wire.Parameter) {
	for _, p := range s.parameters {
		declared = append(declared, &wire.Parameter{Name: p.name, Default: p.standard})
	}
	return declared
}

// ask makes the description ask for fit's inputs. If INFO lists its needs, only those truths are wanted.
func (s signature) ask(info *wire.Info, declared pipe.Message) error {
	needs, listed := declared.Find("needs")
	for _, name := range needs.Texts {
		if inputNamed(s.inputs, name) == nil {
			return fmt.Errorf("INFO needs %q, but fit has no such argument for truth; the names are %s",
				name, strings.Join(inputArguments(), ", "))
		}
	}
	for _, input := range s.optional {
		if input.Truth && !listed {
			return fmt.Errorf("fit tests whether %[1]s is missing, but an argument of that name is told the truth; "+
				"give it a default to make it a parameter, or list it under needs in INFO to be told the truth",
				input.Argument)
		}
	}
	var truths []string
	for _, input := range s.inputs {
		if !input.Truth {
			info.Uses = append(info.Uses, input.Name)
		} else if !listed || slices.Contains(needs.Texts, input.Argument) {
			truths = append(truths, input.Name)
		}
	}
	info.Needs = plugin.NewTold(truths...).Needs()
	for _, name := range declared.Texts("uses") {
		if err := s.use(info, name); err != nil {
			return err
		}
	}
	return nil
}

// use takes a name under uses in INFO: a task, or side information that fit has an argument for.
func (s signature) use(info *wire.Info, name string) error {
	known := plugin.TaskNames()
	for _, input := range plugin.Inputs() {
		if !input.Truth {
			known = append(known, input.Argument)
		}
	}
	isParameter := func(p parameter) bool { return p.name == name }
	switch {
	case slices.Contains(plugin.TaskNames(), name):
		info.Uses = append(info.Uses, name)
	case !slices.Contains(known, name):
		return fmt.Errorf("INFO uses an %w", suggest.Unknown("task or input", name, known))
	case slices.ContainsFunc(s.parameters, isParameter):
		// The argument is side information after all, and its default serves when that is not told.
		info.Parameters = slices.DeleteFunc(info.Parameters, func(p *wire.Parameter) bool { return p.Name == name })
		info.Uses = append(info.Uses, inputNamed(plugin.Inputs(), name).Name)
	case inputNamed(s.inputs, name) == nil:
		return fmt.Errorf("INFO uses %q, but fit has no such argument; add one", name)
	}
	return nil
}

// arguments leaves out the parameters that are at their default.
func (s signature) arguments(values map[string]string) (fields []pipe.Field, err error) {
	for _, p := range s.parameters {
		if text, ok := values[p.name]; ok && !p.isDefault(text) {
			f, err := p.parse(text)
			if err != nil {
				return nil, err
			}
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// isDefault takes any language's word for an empty default.
func (p parameter) isDefault(text string) bool {
	isEmpty := p.standard == "none" && p.typeName != "text"
	return text == p.standard || isEmpty && slices.Contains([]string{"none", "null", "[]"}, strings.ToLower(text))
}

func isTrueOrFalse(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

func (p parameter) parse(text string) (pipe.Field, error) {
	number, err := strconv.ParseFloat(text, 64)
	isNumber := err == nil && !math.IsNaN(number)
	// As text, false would count as true. Only a script whose default is such a text expects one.
	expectsWord := p.typeName == "text" && isTrueOrFalse(p.standard)
	switch {
	case isTrueOrFalse(text) && !expectsWord:
		return pipe.FlagField(p.name, strings.EqualFold(text, "true")), nil
	case p.typeName == "flag":
		on, err := strconv.ParseBool(text)
		if err != nil {
			return pipe.Field{}, fmt.Errorf("%s is %q; use true or false", p.name, text)
		}
		return pipe.FlagField(p.name, on), nil
	case p.typeName == "text":
		return pipe.TextField(p.name, text), nil
	case isNumber && p.typeName != "float" && number == math.Trunc(number) && math.Abs(number) <= 1<<53:
		return pipe.NumberField(p.name, pipe.Whole, nil, number), nil
	case isNumber:
		return pipe.NumberField(p.name, pipe.Float, nil, number), nil
	case p.typeName == "whole" || p.typeName == "float":
		return pipe.Field{}, fmt.Errorf("%s is %q; use a number", p.name, text)
	default:
		return pipe.TextField(p.name, text), nil
	}
}
