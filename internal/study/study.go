// Package study turns flags or a study file into cells, estimators and settings.
package study

import (
	"fmt"
	"maps"
	"runtime"
	"strconv"
	"time"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
)

const (
	maxRecords  = 20_000_000
	maxParallel = 1024
	// maxSeed survives readers of JSON that hold numbers as floats.
	maxSeed = 1<<53 - 1
	// precisionTrials bounds a run to a precision unless trials is given.
	precisionTrials = "2500"
)

// DefaultOptions holds the settings that a study leaves out.
var DefaultOptions = map[string]string{"seed": "1", "trials": "100", "threads": "1", "timeout": "5m", "alpha": "0.01"}

// Spec is a study as written, before it is checked.
type Spec struct {
	// Path and Text are the study file's, if there is one.
	Path, Text string
	Grids      []Grid
	Estimators []catalog.Spec
	Claims     []Claim
	Figures    []Figure
	Options    map[string]Value
}

// Study is a checked Spec.
type Study struct {
	Cells   []synth.Cell
	Seed    uint64
	Trials  int
	Workers int
	Threads int
	Timeout time.Duration
	// Precision is the half-width to which recovery is wanted, or 0.
	Precision float64
	// Versus names the estimator to compare the others with; its Text may be "".
	Versus Value
	Claims []Claim
	// Alpha bounds the chance of any wrong verdict on the claims.
	Alpha float64
	// Files are the data files of the cells, with how they were read and what that noted.
	Files    synth.Files
	Readings map[string]Reading
	Notes    []string

	sizes map[synth.Cell]string // p, m, h and block as they were written
}

// Override returns the spec with whatever flags set in place of its own. Flags
// make one grid, whose axes replace those of every grid.
func (s Spec) Override(flags Spec) Spec {
	merged := s
	merged.Grids = nil
	merged.Options = map[string]Value{}
	maps.Copy(merged.Options, s.Options)
	maps.Copy(merged.Options, flags.Options)
	if flags.Estimators != nil {
		merged.Estimators = flags.Estimators
	}
	if len(s.Grids) == 0 {
		merged.Grids = flags.Grids
	}
	for _, own := range s.Grids {
		grid := maps.Clone(own)
		// Another kind from a flag leaves the file's refinement nothing to refine.
		for _, r := range refinements {
			if kinds := flags.Grids[0][r.kindAxis]; kinds != nil && !includes(kinds, r.kind) {
				delete(grid, r.axis)
			}
		}
		maps.Copy(grid, flags.Grids[0])
		merged.Grids = append(merged.Grids, grid)
	}
	return merged
}

// Resolve checks every value and expands the grids.
func (s Spec) Resolve() (*Study, error) {
	study, err := s.settings()
	if err != nil {
		return nil, err
	}
	return study, study.expand(s.Grids)
}

func (s Spec) settings() (*Study, error) {
	study := &Study{Versus: s.Options["versus"], Claims: s.Claims}
	alpha := s.option("alpha", DefaultOptions["alpha"])
	study.Alpha = alpha.Float()
	if !(study.Alpha >= 1e-9 && study.Alpha < 0.5) {
		return nil, alpha.Errorf("use a chance from 1e-9 to below 0.5, such as 0.01")
	}
	seed, err := s.option("seed", DefaultOptions["seed"]).Int(0, maxSeed)
	if err != nil {
		return nil, err
	}
	study.Seed = uint64(seed)
	trials := DefaultOptions["trials"]
	if v, ok := s.Options["precision"]; ok {
		trials = precisionTrials
		study.Precision = v.Float()
		if !(study.Precision > 0 && study.Precision < 0.5) {
			return nil, v.Errorf("use a half-width above 0 and below 0.5, such as 0.02")
		}
	}
	study.Trials, err = s.option("trials", trials).Int(1, maxRecords)
	if err != nil {
		return nil, err
	}
	study.Threads, err = s.option("threads", DefaultOptions["threads"]).Int(1, maxParallel)
	if err != nil {
		return nil, err
	}
	workers := strconv.Itoa(max(1, runtime.GOMAXPROCS(0)/study.Threads))
	study.Workers, err = s.option("workers", workers).Int(1, maxParallel)
	if err != nil {
		return nil, err
	}
	study.Timeout, err = s.Timeout()
	return study, err
}

// Timeout is the longest time for one fit.
func (s Spec) Timeout() (time.Duration, error) {
	written := s.option("timeout", DefaultOptions["timeout"])
	timeout, err := time.ParseDuration(written.Text)
	if err != nil || timeout <= 0 {
		return 0, written.Errorf("use a time with its unit, such as 30s or 5m")
	}
	return timeout, nil
}

func (s Spec) option(name, standard string) Value {
	if v, ok := s.Options[name]; ok {
		return v
	}
	return Value{standard, "the default " + name}
}

// CheckSize refuses a study whose records, with so many estimators, would not fit in memory.
func (s *Study) CheckSize(estimators int) error {
	if records := len(s.Cells) * estimators * s.Trials; records > maxRecords {
		return fmt.Errorf("cells × estimators × trials is %d, and the limit is %d; split the study", records, maxRecords)
	}
	return nil
}
