package study

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// document is what the nodes of one study file share.
type document struct {
	file          string
	mappings      map[mappingID]*mapping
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

// set gives the node's value to the option of its key, if there is one.
func (n node) set(options []setting.Option) error {
	option := setting.Find(options, n.key)
	if option == nil {
		return nil
	}
	if option.Form == setting.Several {
		list, err := n.joined()
		if err != nil {
			return err
		}
		return option.Set(list[0])
	}
	v, err := n.value()
	if err != nil {
		return err
	}
	return option.Set(v)
}

// setProgram is set for a name on PATH, or a path from the file's folder.
func (n node) setProgram(options []setting.Option) error {
	option := setting.Find(options, n.key)
	if option == nil {
		return nil
	}
	v, err := n.value()
	if err == nil && strings.Contains(v.Text, "/") {
		v.Text, err = filepath.Abs(n.fromFile(v).Text)
	}
	return cmp.Or(err, option.Set(v))
}

// values reads a value, a range, or a list of either. Whole rounds ranges.
func (n node) values(whole bool) (values []setting.Value, err error) {
	items, err := n.items()
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		more := make([]setting.Value, 1)
		if item.Kind == yaml.MappingNode {
			more, err = item.spread(whole)
		} else {
			more[0], err = item.value()
		}
		if err != nil {
			return nil, err
		}
		values = append(values, more...)
		if len(values) > MaxCells {
			return nil, n.errorf("%.80s has more than %d values; list fewer", n.key, MaxCells)
		}
	}
	return values, nil
}

// joined reads a list as one value, spelled as its flag would be.
func (n node) joined() ([]setting.Value, error) {
	values, err := n.values(false)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, v := range values {
		if n.Content != nil && strings.Contains(v.Text, ",") {
			v.Text = `"` + strings.ReplaceAll(v.Text, `"`, `""`) + `"`
		}
		texts = append(texts, v.Text)
	}
	return []setting.Value{values[0].WithText(strings.Join(texts, ","))}, nil
}
