package study

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// Grid lists values by axis. Its cells are all their combinations.
type Grid map[string][]Value

// DefaultData holds the values of axes that a grid leaves out.
var DefaultData = map[string]string{
	"n": "500", "p": "50", "m": "20", "h": "0.25n", "snr": "2,3,5",
	"design": synth.Gaussian, "design_df": "5", "rho": "0.5",
	"b": synth.Diagonal, "stable_rank": "1", "noise": synth.Gaussian, "noise_df": "5", "block": "0",
}

// refinements are the axes that apply to one kind of X, B or noise.
var refinements = []struct{ axis, kindAxis, kind string }{
	{"design_df", "design", synth.StudentT},
	{"rho", "design", synth.Correlated},
	{"stable_rank", "b", synth.StableRank},
	{"noise_df", "noise", synth.StudentT},
}

// expand adds the grids' cells in order.
func (s *Study) expand(grids []Grid) error {
	if err := checkExtent(grids); err != nil {
		return err
	}
	s.sizes = map[synth.Cell]string{}
	s.Files = synth.Files{}
	s.Readings = map[string]Reading{}
	for _, grid := range grids {
		add := s.addCells
		if grid["file"] != nil {
			add = s.addFileCells
		}
		if err := add(grid.respelled()); err != nil {
			return err
		}
	}
	return nil
}

// checkExtent counts the cells and their text without making any.
func checkExtent(grids []Grid) error {
	var cells, bytes float64
	for _, grid := range grids {
		full, err := grid.completed()
		if err != nil {
			return err
		}
		count := 1.0
		meanBytes := 0.0
		for _, values := range full {
			count *= float64(len(values))
			for _, v := range values {
				meanBytes += float64(len(v.Text)) / float64(len(values))
			}
		}
		cells += count
		bytes += count * meanBytes
	}
	if cells > MaxCells {
		return fmt.Errorf("the grid has %.0f cells, and the limit is %d; list fewer values", cells, MaxCells)
	}
	if bytes > maxCellBytes {
		return fmt.Errorf("the values of the %.0f cells take %.0f MiB when written out, and the limit is %d MiB; "+
			"use fewer cells or a smaller b", cells, math.Ceil(bytes/(1<<20)), maxCellBytes>>20)
	}
	return nil
}

func (s *Study) addCells(g Grid) error {
	if err := g.checkNoReading(); err != nil {
		return err
	}
	full, _ := g.completed()
	parsed := entriesCache{}
	return full.each(point{}, 0, func(p point) error {
		cell, err := p.cell(parsed)
		s.add(cell, p)
		return err
	})
}

// add lists a repeated cell once.
func (s *Study) add(cell synth.Cell, p point) {
	if s.sizes[cell] == "" {
		s.sizes[cell] = fmt.Sprintf("p %s, m %s, h %s, block %s", p["p"].Text, p["m"].Text, p["h"].Text, p["block"].Text)
		s.Cells = append(s.Cells, cell)
	}
}

// completed fills in the axes that are left out. A refinement implies its kind.
func (g Grid) completed() (Grid, error) {
	full := Grid{}
	maps.Copy(full, g)
	for _, r := range refinements {
		if g[r.axis] == nil {
			continue
		}
		first := g[r.axis][0]
		if g[r.kindAxis] == nil {
			full[r.kindAxis] = append(full[r.kindAxis], Value{r.kind, first.Origin})
		} else if !includes(g[r.kindAxis], r.kind) {
			return nil, first.Errorf("this applies only when %s is %s", r.kindAxis, r.kind)
		}
	}
	defaults := maps.Clone(DefaultData)
	for _, v := range g["b"] {
		if b, err := parseEntries(v.Text); err == nil {
			defaults["p"] = strconv.Itoa(b.RawMatrix().Rows)
			defaults["m"] = strconv.Itoa(b.RawMatrix().Cols)
		}
	}
	for axis, text := range defaults {
		if full[axis] == nil {
			full[axis] = List("the default "+axis, text)
		}
	}
	return full, nil
}

// includes reports whether a fixed word is among the values, in any letter case.
func includes(values []Value, word string) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return strings.EqualFold(v.Text, word) })
}

// order makes SNR vary fastest, so that neighbouring cells share their draws.
var order = append(slices.DeleteFunc(slices.Clone(synth.Axes), func(axis string) bool { return axis == "snr" || axis == "file" }), "snr")

func (g Grid) each(p point, depth int, visit func(point) error) error {
	if depth == len(order) {
		return visit(p)
	}
	for _, v := range g[order[depth]] {
		p[order[depth]] = v
		if err := g.each(p, depth+1, visit); err != nil {
			return err
		}
	}
	return nil
}
