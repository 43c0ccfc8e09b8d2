package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/system"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// explain names the spec that failed. A comma among parameters often means that a list of values was wanted.
func (c Catalog) explain(err error, specs []Spec, at int) error {
	spec := specs[at]
	err = fmt.Errorf("%s %.300s: %w", spec.Origin, spec, err)
	if at > 0 && specs[at-1].Params != nil && c.mayBeValue(spec) {
		before := specs[at-1]
		last := before.Params[len(before.Params)-1]
		if !isValue(spec.Plugin) {
			return fmt.Errorf("%w (for another value of %s, name the %s again)", err, last.Name, wire.Noun(c.Kind))
		}
		advice := before.advise(last.Name, last.Value, spec.Plugin)
		return fmt.Errorf("%s %.100s,%.20s: %s", spec.Origin, before, spec, advice)
	}
	for _, p := range spec.Params {
		values := strings.Split(strings.Trim(p.Value, "[]"), ",")
		if p.Value != values[0] && isValue(values[0]) {
			return fmt.Errorf("%w; %s", err, spec.advise(p.Name, values[0], append(values, "...")[1]))
		}
	}
	return err
}

// mayBeValue is true of a bare word that names no plugin.
func (c Catalog) mayBeValue(spec Spec) bool {
	_, _, err := c.locate(spec)
	return err != nil && !system.IsPath(spec.Plugin)
}

func isValue(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil || strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// advise says how to give a parameter two values.
func (s Spec) advise(name, first, second string) string {
	with := func(value string) Spec {
		others := slices.DeleteFunc(slices.Clone(s.Params), func(p Param) bool { return p.Name == name })
		return Spec{Plugin: s.Plugin, Params: append(others, Param{name, value})}
	}
	return fmt.Sprintf("a parameter takes one value; for several write %.100s,%.100s, "+
		"or in a study file {name: %.100s, params: {%s: [%.20s, %.20s]}}",
		with(first), with(second), s.Plugin, name, first, second)
}
