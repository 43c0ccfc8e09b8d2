package serve

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/app/results"
	"github.com/unshuffle/unshuffle/internal/app/run"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// open fills a request from the client's, whose arrays stand in for a data file.
func (c *call) open(r *bench.Request, options []setting.Option) error {
	r.File, r.Given = c.request.Text("study"), c.request.arrays()
	nameArrays(r.Data, r.Given)
	return c.request.set(options)
}

func nameArrays(grid study.Grid, given *linked.Arrays) {
	if given != nil {
		grid[data.FileAxis] = setting.List("data", linked.ArraysName)
	}
}

func (c *call) compare(ctx context.Context) error {
	var r run.Request
	options := slices.DeleteFunc(r.Options(c.app.Defaults), func(o setting.Option) bool { return o.Name == "dry_run" })
	if err := c.open(&r.Request, options); err != nil {
		return err
	}
	c.app.Show = func(output doc.Output) error {
		c.addFrame(output.Frame())
		return output.WriteNotes(c.app.Stderr)
	}
	return run.Compare(ctx, c.app, r)
}

func (c *call) check(ctx context.Context) error {
	var r run.CheckRequest
	if err := c.open(&r.Request, r.Options(c.app.Defaults)); err != nil {
		return err
	}
	var verdicts strings.Builder
	c.app.Show = func(output doc.Output) error { return output.Write(&verdicts, nil, doc.Table) }
	err := run.Check(ctx, c.app, r)
	c.add(pipe.TextField("text", verdicts.String()))
	return err
}

func (c *call) draw(ctx context.Context) error {
	r := results.ReplayRequest{Given: c.request.arrays()}
	if err := c.request.set(r.TrialOptions()); err != nil {
		return err
	}
	nameArrays(r.Data, r.Given)
	d, err := results.Draw(ctx, c.app, r)
	if err != nil {
		return err
	}
	c.add(
		matrix("X", d.X), matrix("Y", d.Y), matrix("B", d.B), links(d.Permutation, d.ColumnPermutations),
		number("sigma", &d.Sigma), whole("h", d.H), whole("seed", int(d.EstimatorSeed)),
	)
	for _, role := range data.Roles {
		c.add(roleField(role, d.Side[role.Name]))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Extras)) {
		c.add(pipe.ArrayField("extras."+name, d.Extras[name]))
	}
	if d.File != nil {
		c.add(texts("x_names", d.File.XNames), texts("y_names", d.File.YNames))
	}
	return nil
}

// roles tells the client how to send each.
func (c *call) roles(context.Context) error {
	var names, contents, gaps []string
	for _, role := range data.Roles {
		names = append(names, role.Name)
		contents = append(contents, string(role.Holds))
		gaps = append(gaps, string(role.Gaps))
	}
	c.add(texts("names", names), texts("contents", contents), texts("gaps", gaps))
	return nil
}

func (c *call) addFrame(frame *doc.Frame) {
	for j := range frame.Names {
		values := make([]any, len(frame.Rows))
		for i, row := range frame.Rows {
			values[i] = row[j]
		}
		c.add(frameColumn("column."+strconv.Itoa(j), values))
	}
	c.add(texts("columns", frame.Names))
}
