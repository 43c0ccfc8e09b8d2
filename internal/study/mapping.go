package study

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// mappingID tells apart the readings of a mapping that aliases put in places with different keys.
type mappingID struct {
	raw   *yaml.Node
	known string
}

// fields returns a mapping's values in order, each under the usual spelling of its key. Unless known is nil,
// it lists the keys that are allowed, in any letter case.
func (n node) fields(known []string) (fields []node, err error) {
	if n.Kind != yaml.MappingNode {
		return nil, n.errorf("%s must be a mapping of key: value, with a space after each colon", n.key)
	}
	// Each mapping is read once, or nested merges would take exponential time.
	id := mappingID{raw: n.Node, known: strings.Join(known, ",")}
	fields, begun := n.mappings[id]
	if begun && fields == nil {
		return nil, n.errorf("this mapping merges itself; remove the << that leads back to it")
	}
	if !begun {
		n.mappings[id] = nil
		fields, err = n.mergedFields(known)
		if err != nil {
			return nil, err
		}
		n.mappings[id] = fields
	}
	size := separatorBytes
	for _, field := range fields {
		size += len(field.key) + separatorBytes
	}
	return fields, n.spend(size)
}

// mergedFields follows YAML's rule for <<: the mapping's own keys win, then those of the
// earlier mappings in the list. A key stands where it first appears.
func (n node) mergedFields(known []string) (_ []node, err error) {
	fields := []node{}
	places := map[string]int{}
	lines := map[string]int{}
	for raw := range slices.Chunk(n.Content, 2) {
		key := n.child("", raw[0])
		name := setting.UsualSpelling(key.Value, known)
		isMerge := key.Tag == "!!merge" && key.Value == "<<"
		found := []node{n.child(name, raw[1])}
		switch {
		case key.Kind != yaml.ScalarNode:
			err = key.errorf("a key must be a single word, not a list or a mapping")
		case known != nil && !isMerge && !isKnown(name, known):
			err = key.errorf("%w", suggest.Unknown("key", name, known))
		case lines[name] > 0:
			err = key.errorf("%.80q is already set on line %d", name, lines[name])
		case isMerge:
			found, err = found[0].inheritedFields(known)
		}
		if err != nil {
			return nil, err
		}
		lines[name] = key.Line
		for _, field := range found {
			if place, present := places[field.key]; !present {
				places[field.key] = len(fields)
				fields = append(fields, field)
			} else if !isMerge {
				fields[place] = field
			}
		}
	}
	return fields, nil
}

// inheritedFields reads the value of a <<.
func (n node) inheritedFields(known []string) ([]node, error) {
	return flatMap(n.items(), func(source node) ([]node, error) {
		if source.Kind != yaml.MappingNode {
			return nil, n.errorf("<< takes a mapping or a list of mappings, as in <<: *base or <<: [*a, *b]")
		}
		return source.fields(known)
	})
}

// scalars reads a mapping whose values are single, but for that of one key, which it returns unread.
func (n node) scalars(known []string, nestedKey string) (values map[string]setting.Value, nested *node, err error) {
	fields, err := n.fields(known)
	values = map[string]setting.Value{}
	for _, field := range fields {
		if field.key == nestedKey {
			nested = &field
		} else if err == nil {
			values[field.key], err = field.value()
		}
	}
	return values, nested, err
}

// isKnown allows any parameter of a generator wherever a generator may stand.
func isKnown(key string, known []string) bool {
	return slices.Contains(known, key) || data.IsParameter(key) && slices.Contains(known, data.GeneratorAxis)
}
