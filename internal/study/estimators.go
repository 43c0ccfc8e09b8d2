package study

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/catalog"
)

const maxEstimators = 1000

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
		if specs = append(specs, more...); len(specs) > maxEstimators {
			return nil, item.errorf("a study may have at most %d estimators", maxEstimators)
		}
	}
	return specs, nil
}

func (n node) estimator() (catalog.Spec, error) {
	v, err := n.value()
	spec := catalog.Parse(v.Text)
	spec.Dir, spec.Origin = filepath.Dir(n.file), n.position()+":"
	if err == nil && strings.Contains(spec.Plugin, ",") && !strings.Contains(spec.Plugin, "/") {
		err = v.Errorf("write a list in brackets, as in [onestep, altmin]")
	}
	return spec, err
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
	var params []node
	if field, ok := fields["params"]; ok {
		if params, err = field.fields(nil); err != nil {
			return nil, err
		}
	}
	specs := []catalog.Spec{base}
	for _, param := range params {
		values, err := param.values(false)
		if err != nil {
			return nil, err
		}
		if len(specs)*len(values) > maxEstimators {
			return nil, param.errorf("a study may have at most %d estimators", maxEstimators)
		}
		specs = withEach(specs, param, values)
	}
	return specs, nil
}

func withEach(specs []catalog.Spec, param node, values []Value) (expanded []catalog.Spec) {
	for _, base := range specs {
		for _, v := range values {
			spec := base
			spec.Params = append(slices.Clone(base.Params), catalog.Param{Name: param.key, Value: v.Text})
			if spec.Label != "" && len(values) > 1 {
				spec.Label += ":" + param.key + "=" + v.Text
			}
			expanded = append(expanded, spec)
		}
	}
	return expanded
}
