package study

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/system"
)

// document is what the nodes of one study file share.
type document struct {
	generatorEntries map[string]catalog.Spec

	file string
	// mappings has the fields of each that has been read, and nil for one whose merges are being read.
	mappings      map[mappingID][]node
	expandedBytes int
}

// node is a place in a study file.
type node struct {
	*yaml.Node
	*document
	key string // under which it stands
}

func (n node) child(key string, raw *yaml.Node) node {
	if raw.Kind == yaml.AliasNode {
		raw = raw.Alias
	}
	return node{raw, n.document, key}
}

func (n node) position() string { return fmt.Sprintf("%s:%d", n.file, n.Line) }

func (n node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.position(), fmt.Errorf(format, args...))
}

// items returns a list's members. Anything else is a list of one.
func (n node) items() (items []node) {
	if n.Kind != yaml.SequenceNode {
		return []node{n}
	}
	for _, raw := range n.Content {
		items = append(items, n.child(n.key, raw))
	}
	return items
}

// readList reads each item of a list. One item may stand for several results, as a range does.
// It stops as soon as they are more than the limit; what is their name in that error.
func readList[T any](n node, limit int, what string, read func(node) ([]T, error)) (all []T, err error) {
	items := n.items()
	if len(items) == 0 {
		return nil, n.errorf("%s is an empty list", n.key)
	}
	for i, item := range items {
		more, err := read(item)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
		if len(all) > limit {
			return nil, item.tooMany(len(all)+len(items[i+1:]), limit, what)
		}
	}
	return all, nil
}

// readMappings is readList for items that each give one result. Errors call an item by the noun.
func readMappings[T any](n node, limit int, noun string, read func(node) (T, error)) ([]T, error) {
	return readList(n, limit, n.key, func(item node) ([]T, error) {
		item.key = noun
		result, err := read(item)
		return []T{result}, err
	})
}

func (n node) value() (setting.Value, error) {
	if n.Kind != yaml.ScalarNode {
		return setting.Value{}, n.errorf("%s takes a single value", n.key)
	}
	if n.Tag == "!!null" {
		return setting.Value{}, n.errorf("%s has no value", n.key)
	}
	if err := n.spend(len(n.Value) + separatorBytes); err != nil {
		return setting.Value{}, err
	}
	return n.written(n.Value), nil
}

// written is a text at the node's place. The key may be the user's own, and long.
func (n node) written(text string) setting.Value {
	place := n.position()
	return setting.Value{Text: text, Origin: fmt.Sprintf("%s: %.80s", place, n.key), Place: place}
}

// set gives the node's value to the option of its key, which must be among them.
func (n node) set(options []setting.Option) error {
	option := setting.Find(options, n.key)
	read := n.value
	if option.Form == setting.Several {
		read = n.joined
	}
	v, err := read()
	if err != nil {
		return err
	}
	return option.Set(v)
}

// setProgram is set for a name on PATH, or a path from the file's folder.
func (n node) setProgram(option *setting.Option) error {
	v, err := n.value()
	if err == nil && system.IsPath(v.Text) {
		v.Text, err = filepath.Abs(n.fromFile(v).Text)
	}
	return cmp.Or(err, option.Set(v))
}

// values reads a value, a range, or a list of either. Whole rounds ranges.
func (n node) values(whole bool) ([]setting.Value, error) {
	return readList(n, MaxCells, "values", func(item node) ([]setting.Value, error) {
		if item.Kind == yaml.MappingNode {
			return item.spread(whole)
		}
		v, err := item.value()
		return []setting.Value{v}, err
	})
}

// joined reads a list as one value, spelled as its flag would be.
func (n node) joined() (setting.Value, error) {
	values, err := n.values(false)
	if err != nil {
		return setting.Value{}, err
	}
	var texts []string
	for _, v := range values {
		if n.Content != nil && strings.Contains(v.Text, ",") {
			v.Text = `"` + strings.ReplaceAll(v.Text, `"`, `""`) + `"`
		}
		texts = append(texts, v.Text)
	}
	return values[0].WithText(strings.Join(texts, ",")), nil
}
