package study

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
)

var yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// Load reads a study file. Errors give the file and line.
func Load(path string) (Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return Spec{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return Spec{}, err
	}
	if len(text) > maxFileBytes {
		return Spec{}, fmt.Errorf("%s: a study file may have at most 1 MiB", path)
	}
	return Parse(path, text)
}

// Parse reads the text of the study file at path.
func Parse(path string, text []byte) (Spec, error) {
	spec := Spec{Path: path}
	root, err := rootNode(path, text)
	if err != nil {
		return spec, err
	}
	parts := []string{"data", "estimators", "metrics", "claims", "figures", "tables", "looks", setUpKey}
	options, interpreters := spec.Options(), spec.InterpreterOptions()
	fields, err := root.fields(slices.Concat(parts, setting.Names(options), setting.Names(interpreters)))
	if err != nil {
		return spec, err
	}
	for _, field := range fields {
		switch field.key {
		case "data":
			spec.Grids, err = field.grids()
		case "estimators":
			spec.Estimators, err = field.estimators()
		case "metrics":
			spec.Metrics, err = field.untuned()
		case "claims":
			spec.Claims, err = readMappings(field, maxClaims, "a claim", node.claim)
		case "figures":
			spec.Figures, err = readMappings(field, maxFigures, "a figure", node.figure)
		case "tables":
			spec.Tables, err = readMappings(field, maxFigures, "a table", node.table)
		case "looks":
			spec.Looks, err = field.looks()
		case setUpKey:
			spec.SetUp, err = field.setUp()
		default:
			if program := setting.Find(interpreters, field.key); program != nil {
				err = field.setProgram(program)
			} else {
				err = field.set(options)
			}
		}
		if err != nil {
			return spec, err
		}
	}
	spec.GeneratorEntries = root.generatorEntries
	spec.respellBesideNames()
	spec.Text, err = storedText(text)
	return spec, err
}

// storedText is the study as it was written, in UTF-8 and with plain line ends. Writing out
// the parsed tree instead would move its lines, and take a thousand times its size in memory.
func storedText(text []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return lineEnds.Replace(string(decoded)), err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func rootNode(path string, text []byte) (root node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	shared := &document{file: path, mappings: map[mappingID][]node{}, generatorEntries: map[string]catalog.Spec{}}
	for {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF) && root.Node == nil:
			return root, fmt.Errorf("%s:1: the study is empty", path)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return root, syntaxError(path, text, err)
		case next.Content[0].Tag == "!!null":
		case root.Node != nil:
			return root, fmt.Errorf("%s:%d: a second document starts here; for several grids, give data a list",
				path, next.Line)
		default:
			root = node{next.Content[0], shared, "a study"}
		}
	}
}

func syntaxError(path string, text []byte, err error) error {
	message := err.Error()
	if match := yamlError.FindStringSubmatch(message); match != nil {
		message = message[len(match[0]):]
		if match[1] != "" {
			path += ":" + match[1]
		}
	}
	if bytes.Contains(text, []byte("\n\t")) {
		message += "; indent with spaces, not tabs"
	}
	return fmt.Errorf("%s: not valid YAML: %s", path, message)
}

// grids stops early where the cells are sure to be too many: each further value makes at least one.
func (n node) grids() ([]Grid, error) {
	cells := 0
	return readMappings(n, MaxCells, n.key, func(item node) (Grid, error) {
		grid, err := item.grid(nameKey)
		cells++
		for _, values := range grid {
			cells += len(values) - 1
		}
		if cells > MaxCells {
			return nil, item.errorf("the study has more than the limit of %d cells; split it", MaxCells)
		}
		return grid, err
	})
}

func (n node) grid(otherKeys ...string) (Grid, error) {
	writable := data.Names(func(axis *data.Axis) bool { return axis.Type != data.Found })
	fields, err := n.fields(slices.Concat(writable, setting.Names(Grid{}.ReadingOptions()), otherKeys))
	if err != nil {
		return nil, err
	}
	grid := Grid{}
	for _, field := range fields {
		axis := data.Find(field.key)
		switch {
		case axis != nil && axis.Type != data.Found:
			grid[field.key], err = field.axisValues(axis)
		case data.IsParameter(field.key):
			grid[field.key], err = field.values(false)
		case field.key == nameKey:
			grid[field.key], err = field.gridName()
		default:
			grid[field.key] = make([]setting.Value, 1)
			grid[field.key][0], err = field.joined()
		}
		if err != nil {
			return nil, err
		}
	}
	return grid, nil
}

func (n node) axisValues(axis *data.Axis) ([]setting.Value, error) {
	if axis.Type == data.Plugin {
		return n.generators()
	}
	items := n.items()
	if axis.Type == data.Matrix && len(items) > 0 && items[0].Kind == yaml.SequenceNode {
		return n.matrix()
	}
	values, err := n.values(axis.Whole())
	if err != nil {
		return nil, err
	}
	if axis.Type == data.Path {
		for i, path := range values {
			values[i] = n.fromFile(path)
		}
	} else if strings.Contains(values[0].Text, ",") {
		return nil, values[0].Errorf("write a list in brackets, as in [2, 3], and decimals with a point")
	}
	return values, nil
}

// matrix reads a list of rows as one value.
func (n node) matrix() ([]setting.Value, error) {
	var rows []string
	for _, item := range n.items() {
		entries, err := item.values(false)
		if err != nil {
			return nil, err
		}
		rows = append(rows, strings.Join(texts(entries), " "))
	}
	return []setting.Value{n.written(strings.Join(rows, "; "))}, nil
}
