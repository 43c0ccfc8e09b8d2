package study

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/system"
)

func (n node) estimators() ([]catalog.Spec, error) {
	return readList(n, maxEstimators, "estimators", node.estimator)
}

// estimator reads a name, or expands {name, label, params} into every combination of params.
func (n node) estimator() (specs []catalog.Spec, err error) {
	set := map[string]setting.Value{}
	var params *node
	keys := append([]string{"name", "params", "label", tuneKey, tuneTrialsKey}, interpreterKeys()...)
	if n.Kind != yaml.MappingNode {
		set["name"], err = n.value()
	} else if set, params, err = n.scalars(keys, "params"); err != nil {
		err = fmt.Errorf("%w (as in {name: twostage, params: {c: [1, 2]}})", err)
	}
	if err != nil {
		return nil, err
	}
	name := set["name"]
	spec := catalog.Parse(name.Text)
	spec.Label = set["label"].Text
	spec.Dir = filepath.Dir(n.file)
	spec.Origin = name.Place + ":"
	spec.Interpreter, err = ownInterpreter(set)
	if err == nil {
		spec, err = withTuning(spec, set)
	}
	switch {
	case err != nil:
		return nil, err
	case !name.IsSet():
		return nil, n.errorf("an estimator needs a name: a built-in or a path")
	case strings.Contains(spec.Plugin, ",") && !system.IsPath(spec.Plugin):
		return nil, name.Errorf("write a list in brackets, as in [onestep, altmin]")
	case params == nil:
		return []catalog.Spec{spec}, n.checkParameters(len(spec.Params))
	default:
		return params.combinations(spec)
	}
}

func (n node) checkParameters(count int) error {
	if count > maxParameters {
		return n.errorf("this estimator has %d parameters, and the limit is %d; compare list NAME shows those it takes",
			count, maxParameters)
	}
	return nil
}

// combinations adds each choice of the params to base. The last one varies fastest.
func (n node) combinations(base catalog.Spec) (specs []catalog.Spec, err error) {
	fields, err := n.fields(nil)
	if err := cmp.Or(err, n.checkParameters(len(base.Params)+len(fields))); err != nil {
		return nil, err
	}
	params := Grid{}
	var names []string
	count := 1
	for _, field := range fields {
		params[field.key], err = field.values(false)
		if err != nil {
			return nil, err
		}
		names = append(names, field.key)
		count *= len(params[field.key])
		if count > maxEstimators {
			return nil, field.tooMany(count, maxEstimators, "estimators")
		}
	}
	for choice := range params.combinations(names) {
		spec := base
		spec.Params = slices.Clone(base.Params)
		for _, name := range names {
			spec.Params = append(spec.Params, catalog.Param{Name: name, Value: choice[name].Text})
			if spec.Label != "" && len(params[name]) > 1 {
				spec.Label += ":" + name + "=" + choice[name].Text
			}
		}
		if err := n.spend(len(spec.String()) + len(spec.Label)); err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}
