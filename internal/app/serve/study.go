package serve

import (
	"context"
	"encoding/csv"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/pipe"
)

// textColumns are text even where they look like numbers.
var textColumns = []string{"estimator", "metric", "versus", "grid"}

// command runs a command line with the request's flags and arrays, and returns what it printed.
func (c *call) command(ctx context.Context, args ...string) (string, error) {
	var printed strings.Builder
	c.app.Stdout = &printed
	c.app.Given = c.request.arrays()
	err := c.Execute(ctx, c.app, slices.Concat(c.request.Texts("flags"), args))
	return printed.String(), err
}

// onStudy is command for those that take any study file, and any arrays as their data.
func (c *call) onStudy(ctx context.Context, name string, args ...string) (string, error) {
	if c.request.matrix("X") != nil {
		args = append(args, "--data="+linked.ArraysName)
	}
	if name != "" {
		args = append([]string{name}, args...)
	}
	if file := c.request.setting("study"); file.IsSet() {
		args = append(args, "--", file.Text)
	}
	return c.command(ctx, args...)
}

func (c *call) compare(ctx context.Context) error {
	name := ""
	if c.request.setting("study").IsSet() {
		name = "run"
	}
	printed, err := c.onStudy(ctx, name, "--format="+doc.CSV)
	return errors.Join(err, c.addTable(printed))
}

func (c *call) check(ctx context.Context) error {
	printed, err := c.onStudy(ctx, "check")
	c.add(pipe.TextField("text", printed))
	return err
}

func (c *call) draw(ctx context.Context) error {
	_, err := c.onStudy(ctx, "replay")
	return err
}

// Drawn implements app.Client.
func (c *call) Drawn(d *data.Dataset) {
	c.add(
		matrix("X", d.X), matrix("Y", d.Y), matrix("B", d.B), wholes("permutation", d.Permutation),
		number("sigma", &d.Sigma), whole("h", d.H), whole("seed", int(d.EstimatorSeed)),
		wholes("blocks", d.Blocks), flags("trusted", d.Trusted), matrix("scores", d.Scores),
	)
	if d.File != nil {
		c.add(texts("x_names", d.File.XNames), texts("y_names", d.File.YNames))
	}
}

// addTable sends the columns of CSV with their types, since R does not read every number back exactly.
func (c *call) addTable(text string) error {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || records == nil {
		return err
	}
	var names []string
	for j, heading := range records[0] {
		var cells []string
		for _, record := range records[1:] {
			cells = append(cells, record[j])
		}
		names = append(names, heading)
		c.add(typed("column."+strconv.Itoa(j), cells, slices.Contains(textColumns, heading)))
	}
	c.add(texts("columns", names))
	return nil
}

// typed gives whole numbers, other numbers or text. An empty cell among numbers is NaN.
func typed(name string, cells []string, isText bool) pipe.Field {
	kind := pipe.Whole
	values := make([]float64, len(cells))
	for i, cell := range cells {
		value, err := strconv.ParseFloat(cell, 64)
		switch {
		case cell == "":
			value = math.NaN()
		case err != nil || isText:
			for i, cell := range cells {
				cells[i] = cell
			}
			return texts(name, cells)
		}
		if _, err := strconv.Atoi(cell); err != nil {
			kind = pipe.Float
		}
		values[i] = value
	}
	return pipe.NumberField(name, kind, []int{len(values)}, values...)
}
