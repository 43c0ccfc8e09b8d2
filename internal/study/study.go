// Package study turns flags or a study file into cells, estimators and settings.
//
// [Load] reads a file into a [Spec], which is still as the user wrote it. [Spec.Override] lays
// flags over it, and [Spec.Resolve] checks it and expands it into a [Study]. Start reading at [Parse] for the
// file, and at [Spec.Resolve] for the cells.
package study

import (
	"fmt"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/setting"
)

const maxRecords = 20_000_000

// Spec is a study as written, before it is checked.
type Spec struct {
	// Path and Text are the study file's, if there is one.
	Path, Text string
	Grids      []Grid
	Estimators []catalog.Spec
	Metrics    []catalog.Spec
	Claims     []Claim
	Figures    []Figure
	Tables     []Table
	Looks      []Look
	SetUp      SetUp
	// Sweep, if set, makes lines of the grids.
	Sweep *Sweep
	Settings
	// OpenGenerators must be set before a study with a generator is resolved.
	OpenGenerators GeneratorOpener
	// GeneratorEntries has the generators as the file wrote them, by their paths in the grids.
	GeneratorEntries map[string]catalog.Spec
	// Given, if set, stands in for the data file.
	Given *linked.Arrays
}

// Study is a checked Spec.
type Study struct {
	Cells   []data.Cell
	Seed    uint64
	Trials  int
	Workers int
	Host    host.Options
	// Precision is the half-width to which recovery is wanted, or 0.
	Precision float64
	// Versus names the estimator to compare the others with; its Text may be "".
	Versus setting.Value
	Claims []Claim
	// Alpha bounds the chance of any wrong verdict on the claims.
	Alpha float64
	// Files are the data files of the cells, with how they were read and what that noted.
	Files    data.Files
	Readings map[string]Reading
	Notes    []string
	// KeepEstimates stores each answer beside its record.
	KeepEstimates bool

	// Lines are what a threshold search moves along.
	Lines     []Line
	GridNames data.GridNames

	sizes            map[data.Cell]string      // as they were written, such as 0.1n
	meanings         map[string][]data.Setting // of the grids' names
	openGenerators   GeneratorOpener
	generatorEntries map[string]catalog.Spec
	given            *linked.Arrays
}

// Override returns the spec with whatever flags set in place of its own. Flags
// make one grid, whose axes replace those of every grid.
func (s Spec) Override(flags Spec) Spec {
	s.Settings = s.Settings.Override(flags.Settings)
	if flags.Estimators != nil {
		s.Estimators = flags.Estimators
	}
	// Metrics only add to a report, and the file's claims may need its own.
	s.Metrics = slices.Concat(s.Metrics, flags.Metrics)
	if len(s.Grids) == 0 {
		s.Grids = flags.Grids
		return s
	}
	s.Grids = slices.Clone(s.Grids)
	for i, grid := range s.Grids {
		s.Grids[i] = grid.override(flags.Grids[0])
	}
	return s
}

func (g Grid) override(flags Grid) Grid {
	merged := maps.Clone(g)
	// Another kind from a flag leaves the file's refinement nothing to refine.
	merged.dropOtherRefinements(flags)
	for _, axis := range data.Axes {
		if flags[axis.Rival()] != nil {
			delete(merged, axis.Name)
		}
	}
	if flags[data.GeneratorAxis] != nil {
		maps.DeleteFunc(merged, func(key string, _ []setting.Value) bool { return data.IsParameter(key) })
	}
	maps.Copy(merged, flags)
	merged.dropStaleName(g)
	return merged
}

// Resolve checks every value and expands the grids.
func (s Spec) Resolve() (*Study, error) {
	study := s.WithDefaults()
	study.Claims = s.Claims
	study.openGenerators = s.OpenGenerators
	study.generatorEntries = s.GeneratorEntries
	study.given = s.Given
	study.sizes = map[data.Cell]string{}
	study.Files = data.Files{}
	study.Readings = map[string]Reading{}
	if err := checkExtent(s.Grids); err != nil {
		return study, err
	}
	if s.Sweep != nil {
		return study, study.sweep(s.Grids, *s.Sweep)
	}
	return study, study.expand(s.Grids)
}

// Wanting adds a metric to the study's, if it is a built-in one that appears only when asked for.
func (s Spec) Wanting(name setting.Value) Spec {
	if metric.IsOptional(name.Text) {
		s.Metrics = append(slices.Clone(s.Metrics), catalog.Spec{Plugin: name.Text, Origin: name.Origin})
	}
	return s
}

// WantedMetrics adds the built-in metrics that claims, figures, tables and tunings name to those listed.
func (s Spec) WantedMetrics() []catalog.Spec {
	for _, c := range s.Claims {
		s = s.Wanting(setting.Value{Text: c.Metric.Name, Origin: c.Origin})
	}
	for _, f := range s.Figures {
		s = s.Wanting(f.Metric)
	}
	for _, t := range s.Tables {
		s = s.Wanting(t.Metric)
	}
	for _, e := range s.Estimators {
		if e.Tune != nil {
			s = s.Wanting(e.Tune.Metric)
		}
	}
	return s.Metrics
}

// Source draws the study's datasets.
func (s *Study) Source() synth.Source { return synth.Source{Seed: s.Seed, Files: s.Files} }

// CheckSize refuses a study whose records, with so many estimators, would not fit in memory.
func (s *Study) CheckSize(estimators int) error {
	if records := len(s.Cells) * estimators * s.Trials; records > maxRecords {
		return fmt.Errorf("cells × estimators × trials is %d, and the limit is %d; split the study",
			records, maxRecords)
	}
	return nil
}

// WrittenSizes has a cell's sizes as they were written. Along n, a share such as 0.1n is one value.
func (s *Study) WrittenSizes(cell data.Cell) string { return s.sizes[cell] }

// SetCells gives the study the cells of a stored run, each with its WrittenSizes.
func (s *Study) SetCells(cells []data.Cell, sizes []string) {
	s.Cells = cells
	s.sizes = map[data.Cell]string{}
	for i, written := range sizes {
		s.sizes[cells[i]] = written
	}
}
