package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Spec is an estimator as a user names it.
type Spec struct {
	// Plugin is a name or a path. A path may end in #NAME to pick one of several estimators.
	Plugin string
	Params []Param
	// Label replaces the usual label, which is the spec as typed.
	Label string
	// Dir is the folder that a relative path starts from; "" is the current one.
	Dir         string
	Interpreter Interpreter
	// Builtin means the built-in of this name, whatever is installed.
	Builtin bool
	// Origin begins an error about this spec, as in "study.yaml:7".
	Origin string
	// Tune, if set, is shared by the specs among which each cell chooses one.
	Tune *Tune
}

// Tune says how one of several specs is chosen, and what its row is called.
type Tune struct {
	Label  string
	Metric setting.Value
	Trials int
}

// Param is one parameter's value.
type Param struct{ Name, Value string }

var paramStart = regexp.MustCompile(`:[\pL_][\pL\d_.-]*=`)

// Parse reads PLUGIN[:NAME=VALUE]... A colon that begins no such pair is text.
func Parse(text string) Spec {
	spec := Spec{Plugin: text}
	starts := paramStart.FindAllStringIndex(text, -1)
	for i, start := range starts {
		end := len(text)
		if i == 0 {
			spec.Plugin = text[:start[0]]
		}
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		spec.Params = append(spec.Params, Param{text[start[0]+1 : start[1]-1], text[start[1]:end]})
	}
	return spec
}

// ParseList reads a flag's comma list. An unset value gives nil.
func ParseList(list setting.Value) (specs []Spec, err error) {
	for _, item := range list.Items() {
		if item.Text == "" {
			return nil, fmt.Errorf("%s has an empty name; compare list shows the names", item.Origin)
		}
		spec := Parse(item.Text)
		spec.Origin = item.Origin
		specs = append(specs, spec)
	}
	return specs, nil
}

// StoredParams lists the parameters of an identity, in order of name.
func StoredParams(e plugin.Identity) (params []Param) {
	var values map[string]string
	_ = json.Unmarshal([]byte(e.Params), &values) // An identity's are valid.
	for _, name := range slices.Sorted(maps.Keys(values)) {
		params = append(params, Param{name, values[name]})
	}
	return params
}

// String is the inverse of Parse.
func (s Spec) String() string {
	var text strings.Builder
	text.WriteString(s.Plugin)
	for _, p := range s.Params {
		fmt.Fprintf(&text, ":%s=%s", p.Name, p.Value)
	}
	return text.String()
}

// RowLabel is the label under which its results are reported.
func (s Spec) RowLabel() string {
	if s.Tune != nil {
		return s.Tune.Label
	}
	return cmp.Or(s.Label, s.String())
}

// fill returns the value of every declared parameter.
func fill(declared []*wire.Parameter, given []Param) (map[string]string, error) {
	values := map[string]string{}
	names := []string{}
	for _, p := range declared {
		values[p.Name] = canonical(p.Default, p.Default)
		names = append(names, p.Name)
	}
	seen := map[string]bool{}
	for _, p := range given {
		standard, ok := values[p.Name]
		if !ok {
			return nil, suggest.Unknown("parameter", p.Name, names)
		}
		if seen[p.Name] {
			return nil, fmt.Errorf("parameter %q is given twice", p.Name)
		}
		values[p.Name] = canonical(p.Value, standard)
		seen[p.Name] = true
	}
	return values, nil
}

// keyedParams is the parameters as an identity has them.
func keyedParams(values map[string]string, declared []*wire.Parameter, added []string) string {
	keyed := maps.Clone(values)
	for _, p := range declared {
		if slices.Contains(added, p.Name) && values[p.Name] == canonical(p.Default, p.Default) {
			delete(keyed, p.Name)
		}
	}
	text, _ := json.Marshal(keyed) // Texts always encode.
	return string(text)
}

// canonical gives a numeric parameter one spelling, so that c=4 and c=4.0 share
// their records.
func canonical(value, standard string) string {
	if _, err := strconv.ParseFloat(standard, 64); err != nil {
		return value
	}
	value = setting.PlainNumber(value)
	v, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil || !(math.Abs(v) < 1e15): // larger whole numbers could be rounded
		return value
	case v == math.Trunc(v):
		return strconv.FormatInt(int64(v), 10)
	default:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
}
