// Package record defines one estimator's outcome on one trial, and what makes
// two outcomes the same work.
//
// Start reading at [Outcome] and [Key]. Outcomes go into a [Set] in any order, and come out in order of trial,
// as the [Series] that analyses read.
package record

import (
	"fmt"
	"math"
	"unique"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

// Source is everything that, with a trial number, decides a dataset.
type Source struct {
	Generator int
	Seed      uint64
	Cell      data.Cell
}

// Key and a trial number identify a record.
type Key struct {
	Source
	plugin.Identity
}

// Machine is what must be equal for two times to be comparable.
type Machine struct {
	CPU     string `json:"cpu"`
	Threads int    `json:"threads"`
	Workers int    `json:"workers"`
}

func (m Machine) String() string {
	return fmt.Sprintf("%s, threads %d, workers %d", m.CPU, m.Threads, m.Workers)
}

// Status says how a fit ended.
type Status uint8

// The statuses. Of two records of one trial, the earlier status is kept.
const (
	OK Status = iota
	NotApplicable
	Failed
)

// StatusNames holds each status's name in files.
var StatusNames = []string{"ok", "not_applicable", "failed"}

// Outcome is a record without its key. Millions are held at once, so it is small.
type Outcome struct {
	Trial      int
	Values     metric.Values
	Machine    unique.Handle[Machine]
	Detail     *plugin.Detail // nil when there is nothing to say
	Kept       *Kept          // nil unless the answer is stored
	Trace      Trace          // nil unless the estimator gave one
	Drawn      float64        // the signature of a generator's dataset, or 0
	Iterations int32
	Status     Status
	Capped     bool // stopped at its iteration cap
}

// Kept says where in a results folder an answer is.
type Kept struct {
	File     string `json:"file"`
	At       int64  `json:"at"`
	Bytes    int64  `json:"bytes"`
	Checksum string `json:"checksum"`
}

// Value is the outcome's score, or NaN. A share has no gaps that would flatter it: a fit that
// failed or declined counts against it.
func (o Outcome) Value(m *metric.Metric) float64 {
	v := o.Values.Get(m)
	if math.IsNaN(v) && m.Summary == metric.Share && (o.Status != OK || m.SilenceCounts) {
		return m.Worst()
	}
	return v
}
