package study

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// pair is one key of a mapping with its value.
type pair struct {
	name       string // the key in its usual spelling
	key, value node
}

// mapping is the pairs of a YAML mapping, with those that it takes from others by <<.
type mapping struct {
	pairs []pair
	// complete is false while the mappings that it merges are being read.
	complete bool
}

// mappingID tells apart the readings of a mapping that aliases put in places with different keys.
type mappingID struct {
	raw   *yaml.Node
	known string
}

// fields returns a mapping's values in order. Unless known is nil, it lists the
// keys that are allowed, in any letter case.
func (n node) fields(known []string) ([]node, error) {
	if n.Kind != yaml.MappingNode {
		return nil, n.errorf("%s must be a mapping of key: value, with a space after each colon", n.key)
	}
	pairs, err := n.pairs(known)
	if err != nil {
		return nil, err
	}
	fields := make([]node, len(pairs))
	for i, p := range pairs {
		fields[i] = n.child(p.name, p.value.Node)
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

// pairs reads each mapping once, or nested merges would take exponential time.
func (n node) pairs(known []string) ([]pair, error) {
	id := mappingID{raw: n.Node, known: strings.Join(known, ",")}
	m := n.mappings[id]
	if m == nil {
		m = &mapping{}
		n.mappings[id] = m
		pairs, err := n.mergedPairs(known)
		if err != nil {
			return nil, err
		}
		*m = mapping{pairs: pairs, complete: true}
	}
	if !m.complete {
		return nil, n.errorf("this mapping merges itself; remove the << that leads back to it")
	}
	size := separatorBytes
	for _, p := range m.pairs {
		size += len(p.name) + separatorBytes
	}
	return m.pairs, n.spend(size)
}

// mergedPairs follows YAML's rule for <<: the mapping's own keys win, then those of the
// earlier mappings in the list. A key stands where it first appears.
func (n node) mergedPairs(known []string) ([]pair, error) {
	own, err := n.ownPairs(known)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	places := map[string]int{}
	add := func(p pair, overrides bool) {
		place, present := places[p.name]
		if !present {
			places[p.name] = len(pairs)
			pairs = append(pairs, p)
		} else if overrides {
			pairs[place] = p
		}
	}
	for _, p := range own {
		if !p.key.isMerge() {
			add(p, true)
			continue
		}
		inherited, err := p.value.inheritedPairs(known)
		if err != nil {
			return nil, err
		}
		for _, other := range inherited {
			add(other, false)
		}
	}
	return pairs, nil
}

func (n node) isMerge() bool { return n.Tag == "!!merge" && n.Value == "<<" }

// ownPairs returns the pairs as they are written, any << among them.
func (n node) ownPairs(known []string) ([]pair, error) {
	var pairs []pair
	lines := map[string]int{}
	for raw := range slices.Chunk(n.Content, 2) {
		key := n.child("", raw[0])
		name := setting.UsualSpelling(key.Value, known)
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, key.errorf("a key must be a single word, not a list or a mapping")
		case known != nil && !key.isMerge() && !isKnown(name, known):
			return nil, key.errorf("%w", suggest.Unknown("key", name, known))
		case lines[name] > 0:
			return nil, key.errorf("%.80q is already set on line %d", name, lines[name])
		}
		lines[name] = key.Line
		pairs = append(pairs, pair{name: name, key: key, value: n.child(name, raw[1])})
	}
	return pairs, nil
}

// inheritedPairs reads the value of a <<.
func (n node) inheritedPairs(known []string) ([]pair, error) {
	sources := []*yaml.Node{n.Node}
	if n.Kind == yaml.SequenceNode {
		sources = n.Content
	}
	var inherited []pair
	for _, raw := range sources {
		source := n.child(n.key, raw)
		if source.Kind != yaml.MappingNode {
			return nil, n.errorf("<< takes a mapping or a list of mappings, as in <<: *base or <<: [*a, *b]")
		}
		pairs, err := source.pairs(known)
		if err != nil {
			return nil, err
		}
		inherited = append(inherited, pairs...)
	}
	return inherited, nil
}

// isKnown allows any parameter of a generator wherever a generator may stand.
func isKnown(key string, known []string) bool {
	return slices.Contains(known, key) || data.IsParameter(key) && slices.Contains(known, data.GeneratorAxis)
}
