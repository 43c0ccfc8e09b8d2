package bridge

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/wire"
)

var truthNames = []string{"B", "permutation", "sigma", "h"}

// signature is what a script's fit takes after X and Y.
type signature struct {
	truth      []string
	parameters []parameter
}

// parameter has its default's type: none, flag, whole, float, text or other.
type parameter struct{ name, typeName, standard string }

// newSignature sorts fit's arguments. One with a real default is a parameter
// whatever its name, so that a bandwidth h=0.5 is never handed the truth.
func newSignature(names, types, defaults []string) (s signature, err error) {
	for i, name := range names {
		switch required := types[i] == "required"; {
		case name == "seed":
		case slices.Contains(truthNames, name) && (required || types[i] == "none"):
			s.truth = append(s.truth, name)
		case required:
			return s, fmt.Errorf("fit's argument %s has no default; give it one to make it a parameter, or ask for seed, %s", name, strings.Join(truthNames, ", "))
		default:
			s.parameters = append(s.parameters, parameter{name, types[i], defaults[i]})
		}
	}
	return s, nil
}

func (s signature) declared() (declared []*wire.Parameter) {
	for _, p := range s.parameters {
		declared = append(declared, &wire.Parameter{Name: p.name, Default: p.standard})
	}
	return declared
}

func (s signature) needs(wanted []string) (*wire.Needs, error) {
	for _, name := range wanted {
		if !slices.Contains(s.truth, name) {
			return nil, fmt.Errorf("INFO needs %q, but fit has no such argument for truth; the names are %s", name, strings.Join(truthNames, ", "))
		}
	}
	has := func(name string) bool { return slices.Contains(wanted, name) }
	return &wire.Needs{B: has("B"), Permutation: has("permutation"), Sigma: has("sigma"), H: has("h")}, nil
}

// arguments leaves out the parameters that are at their default.
func (s signature) arguments(values map[string]string) (fields []field, err error) {
	for _, p := range s.parameters {
		if text, ok := values[p.name]; ok && text != p.standard {
			f, err := p.parse(text)
			if err != nil {
				return nil, err
			}
			fields = append(fields, f)
		}
	}
	return fields, nil
}

func (p parameter) parse(text string) (field, error) {
	number, err := strconv.ParseFloat(text, 64)
	isNumber := err == nil && !math.IsNaN(number)
	switch {
	case p.typeName == "flag":
		on, err := strconv.ParseBool(text)
		if err != nil {
			return field{}, fmt.Errorf("%s is %q; use true or false", p.name, text)
		}
		return numberField(p.name, kindFlag, nil, map[bool]float64{true: 1}[on]), nil
	case p.typeName == "text":
		return textField(p.name, text), nil
	case isNumber && p.typeName != "float" && number == math.Trunc(number) && math.Abs(number) <= 1<<53:
		return numberField(p.name, kindWhole, nil, number), nil
	case isNumber:
		return numberField(p.name, kindFloat, nil, number), nil
	case p.typeName == "whole" || p.typeName == "float":
		return field{}, fmt.Errorf("%s is %q; use a number", p.name, text)
	default:
		return textField(p.name, text), nil
	}
}
