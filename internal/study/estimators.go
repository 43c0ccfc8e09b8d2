package study

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
)

func (n node) estimators() (specs []catalog.Spec, err error) {
	items, err := n.items()
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		more := make([]catalog.Spec, 1)
		if item.Kind == yaml.MappingNode {
			more, err = item.estimatorGrid()
		} else {
			more[0], err = item.estimator()
		}
		if err != nil {
			return nil, err
		}
		specs = append(specs, more...)
		if len(specs) > maxEstimators {
			return nil, item.tooManyEstimators()
		}
	}
	return specs, nil
}

func (n node) tooManyEstimators() error {
	return n.errorf("a study may have at most %d estimators; split it", maxEstimators)
}

func (n node) checkParameters(count int) error {
	if count > maxParameters {
		return n.errorf("this estimator has %d parameters, and the limit is %d; compare list NAME shows those it takes",
			count, maxParameters)
	}
	return nil
}

func (n node) estimator() (catalog.Spec, error) {
	v, err := n.value()
	if err != nil {
		return catalog.Spec{}, err
	}
	spec := catalog.Parse(v.Text)
	spec.Dir = filepath.Dir(n.file)
	spec.Origin = n.position() + ":"
	if strings.Contains(spec.Plugin, ",") && !strings.Contains(spec.Plugin, "/") {
		return spec, v.Errorf("write a list in brackets, as in [onestep, altmin]")
	}
	return spec, n.checkParameters(len(spec.Params))
}

// estimatorGrid expands {name, label, params} into every combination of params.
func (n node) estimatorGrid() ([]catalog.Spec, error) {
	fields, err := n.keyed("name", "params", "label")
	if err != nil {
		return nil, fmt.Errorf("%w (as in {name: twostage, params: {c: [1, 2]}})", err)
	}
	if fields["name"].Node == nil {
		return nil, n.errorf("an estimator needs a name: a built-in or a path")
	}
	base, err := fields["name"].estimator()
	if err != nil {
		return nil, err
	}
	if field, ok := fields["label"]; ok {
		label, err := field.value()
		if err != nil {
			return nil, err
		}
		base.Label = label.Text
	}
	params, ok := fields["params"]
	if !ok {
		return []catalog.Spec{base}, nil
	}
	return params.combinations(base)
}

// parameter is one key of params with its values.
type parameter struct {
	name   string
	values []setting.Value
}

// combinations adds each choice of the params to base. The last one varies fastest.
func (n node) combinations(base catalog.Spec) ([]catalog.Spec, error) {
	fields, err := n.fields(nil)
	if err != nil {
		return nil, err
	}
	if err := n.checkParameters(len(base.Params) + len(fields)); err != nil {
		return nil, err
	}
	var params []parameter
	count := 1
	for _, field := range fields {
		values, err := field.values(false)
		if err != nil {
			return nil, err
		}
		count *= len(values)
		if count > maxEstimators {
			return nil, field.tooManyEstimators()
		}
		params = append(params, parameter{field.key, values})
	}
	specs := make([]catalog.Spec, count)
	for i := range specs {
		specs[i] = combination(base, params, i, count)
		if err := n.spend(len(specs[i].String()) + len(specs[i].Label)); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

// combination returns the one at this index, of so many in all.
func combination(spec catalog.Spec, params []parameter, index, count int) catalog.Spec {
	spec.Params = slices.Clone(spec.Params)
	period := count
	for _, p := range params {
		period /= len(p.values)
		text := p.values[index/period%len(p.values)].Text
		spec.Params = append(spec.Params, catalog.Param{Name: p.name, Value: text})
		if spec.Label != "" && len(p.values) > 1 {
			spec.Label += ":" + p.name + "=" + text
		}
	}
	return spec
}
