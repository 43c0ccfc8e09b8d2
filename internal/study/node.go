package study

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/suggest"
)

// node is a place in a study file.
type node struct {
	*yaml.Node
	file string
	key  string // under which it stands
}

func (n node) child(key string, raw *yaml.Node) node {
	if raw.Kind == yaml.AliasNode {
		raw = raw.Alias
	}
	return node{raw, n.file, key}
}

func (n node) position() string { return fmt.Sprintf("%s:%d", n.file, n.Line) }

func (n node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.position(), fmt.Errorf(format, args...))
}

// fields returns a mapping's values in order. Unless known is nil, it lists the
// keys that are allowed.
func (n node) fields(known []string) ([]node, error) {
	if n.Kind != yaml.MappingNode {
		return nil, n.errorf("%s must be a mapping of key: value, with a space after each colon", n.key)
	}
	var fields []node
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := n.child("", pair[0])
		switch {
		case key.Tag == "!!merge":
			return nil, key.errorf("merging with << is not supported; repeat the keys, or refer to single values with *name")
		case known != nil && !slices.Contains(known, key.Value):
			return nil, key.errorf("%w", suggest.Unknown("key", key.Value, known))
		case seen[key.Value] > 0:
			return nil, key.errorf("%q is already set on line %d", key.Value, seen[key.Value])
		}
		seen[key.Value] = key.Line
		fields = append(fields, n.child(key.Value, pair[1]))
	}
	return fields, nil
}

// keyed is fields by key.
func (n node) keyed(known ...string) (map[string]node, error) {
	fields, err := n.fields(known)
	byKey := map[string]node{}
	for _, field := range fields {
		byKey[field.key] = field
	}
	return byKey, err
}

// items returns a list's members. Anything else is a list of one.
func (n node) items() ([]node, error) {
	if n.Kind != yaml.SequenceNode {
		return []node{n}, nil
	}
	if len(n.Content) == 0 {
		return nil, n.errorf("%s is an empty list", n.key)
	}
	items := make([]node, len(n.Content))
	for i, raw := range n.Content {
		items[i] = n.child(n.key, raw)
	}
	return items, nil
}

func (n node) value() (Value, error) {
	if n.Kind != yaml.ScalarNode {
		return Value{}, n.errorf("%s takes a single value", n.key)
	}
	if n.Tag == "!!null" {
		return Value{}, n.errorf("%s has no value", n.key)
	}
	return Value{n.Value, n.position() + ": " + n.key}, nil
}

// program reads a name on PATH, or a path from the file's folder.
func (n node) program() (Value, error) {
	v, err := n.value()
	if err == nil && strings.Contains(v.Text, "/") && !filepath.IsAbs(v.Text) {
		v.Text, err = filepath.Abs(filepath.Join(filepath.Dir(n.file), v.Text))
	}
	return v, err
}

// values reads a value, a range, or a list of either. Whole rounds ranges.
func (n node) values(whole bool) (values []Value, err error) {
	items, err := n.items()
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		more := make([]Value, 1)
		if item.Kind == yaml.MappingNode {
			more, err = item.spread(whole)
		} else {
			more[0], err = item.value()
		}
		if err != nil {
			return nil, err
		}
		if values = append(values, more...); len(values) > MaxCells {
			return nil, n.errorf("%s has more than %d values", n.key, MaxCells)
		}
	}
	return values, nil
}
