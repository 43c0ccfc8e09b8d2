// Package store keeps records in a folder, with one append-only file for each writer.
//
// Outcomes go in through the [Writer] that [Create] returns, and [Read] gives them back as [Results]. Start
// reading at [Line], which is one record. No other package knows the formats, past or present.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// The versions of the files. An annotation changes neither.
const (
	PlainFormat = 1
	Format      = 2
)

const (
	recordsSuffix = ".jsonl"
	runSuffix     = ".run.json"
)

// Estimator is how files name an estimator.
type Estimator struct {
	Label       string          `json:"estimator"`
	Name        string          `json:"name"`
	Params      json.RawMessage `json:"params"`
	Fingerprint string          `json:"fingerprint"`
	Told        []string        `json:"told"`
}

// NewEstimator encodes e.
func NewEstimator(e plugin.Estimator) Estimator {
	return Estimator{e.Label, e.Name, json.RawMessage(e.Params), e.Fingerprint, e.Told.Names()}
}

// decode spells the parameters in one way, however the file was reformatted.
func (e Estimator) decode() (plugin.Estimator, error) {
	var values map[string]string
	err := json.Unmarshal(e.Params, &values)
	if err != nil || values == nil || e.Label == "" || e.Name == "" || e.Fingerprint == "" || e.Told == nil {
		return plugin.Estimator{}, errors.New("the estimator, name, params, fingerprint or told is missing")
	}
	params, err := json.Marshal(values)
	identity := plugin.Identity{Name: e.Name, Params: string(params), Fingerprint: e.Fingerprint}
	return plugin.Estimator{Identity: identity, Label: e.Label, Told: plugin.NewTold(e.Told...)}, err
}

// Line is one record, flat and complete in itself.
type Line struct {
	Format    int     `json:"format"`
	Run       string  `json:"run,omitempty"`
	Generator int     `json:"generator"`
	Seed      *uint64 `json:"seed"`
	// Tuning marks a trial that only serves to choose parameters. Its seed says so too.
	Tuning bool `json:"tuning,omitempty"`
	Cell
	Trial *int `json:"trial"`
	// Drawn is the signature of a generator's dataset.
	Drawn float64 `json:"drawn,omitempty"`
	Estimator
	Status       string   `json:"status"`
	Recovery     *float64 `json:"recovery"`
	WrongRows    *float64 `json:"wrong_rows"`
	PermDistance *float64 `json:"perm_distance"`
	BError       *float64 `json:"b_error"`
	FitError     *float64 `json:"fit_error"`
	Seconds      *float64 `json:"seconds"`
	// Metrics has those without a field above.
	Metrics map[string]float64 `json:"metrics,omitempty"`
	// Scores has an entry for each scorer that has seen the answer, by ID.
	Scores     map[string]Scores `json:"scores,omitempty"`
	Trace      map[string][]step `json:"trace,omitempty"`
	Kept       *record.Kept      `json:"estimate,omitempty"`
	Iterations int32             `json:"iterations"`
	Capped     bool              `json:"capped"`
	record.Machine
	plugin.Detail
	Checksum string `json:"checksum,omitempty"`
}

// coreFields has the line's fields for the first metrics of the table, in its order.
func (l *Line) coreFields() [6]**float64 {
	return [...]**float64{&l.Recovery, &l.WrongRows, &l.PermDistance, &l.BError, &l.FitError, &l.Seconds}
}

// NewLine encodes a record.
func NewLine(source record.Source, e plugin.Estimator, o record.Outcome) *Line {
	cell := NewCell(source.Cell)
	l := &Line{
		Format: cell.format(), Generator: source.Generator, Seed: &source.Seed, Cell: cell,
		Trial: &o.Trial, Estimator: NewEstimator(e),
		Status: record.StatusNames[o.Status], Iterations: o.Iterations, Capped: o.Capped, Machine: o.Machine.Value(),
		Kept: o.Kept, Drawn: o.Drawn, Trace: encodeTrace(o.Trace), Tuning: source.ForTuning(),
	}
	if o.Status == record.Failed && !metric.Recovery.GivenTo(e) {
		o.Values.Set(metric.Recovery, 0) // The mean of the column is then the rate.
	}
	for i, field := range l.coreFields() {
		if v := o.Values.Get(metric.Table[i]); !math.IsNaN(v) {
			*field = &v
		}
	}
	l.setNamedValues(&o.Values)
	if o.Detail != nil {
		l.Detail = *o.Detail
	}
	return l
}

// outcome decodes all but the machine, the detail and the metrics that have no field.
func (l *Line) outcome() (record.Outcome, error) {
	status := slices.Index(record.StatusNames, l.Status)
	if status < 0 || l.Seed == nil || l.Trial == nil || *l.Trial < 0 || l.Generator < 1 || l.CPU == "" {
		return record.Outcome{}, errors.New("the generator, seed, trial, status or cpu is missing or not valid")
	}
	o := record.Outcome{
		Trial: *l.Trial, Status: record.Status(status), Values: metric.NoValues(),
		Iterations: l.Iterations, Capped: l.Capped, Kept: l.Kept, Drawn: l.Drawn, Trace: decodeTrace(l.Trace),
	}
	if o.Status != record.OK {
		return o, nil
	}
	for i, field := range l.coreFields() {
		if *field == nil {
			continue
		}
		m, v := metric.Table[i], **field
		if v < m.Low || v > m.High {
			return o, fmt.Errorf("%v is %v", m, v)
		}
		o.Values.Set(m, v)
	}
	return o, l.checkMetrics()
}

// checkMetrics finds damage in a line that has no checksum.
func (l *Line) checkMetrics() error {
	hasPermutation := l.Recovery != nil
	hasWrongRows := l.WrongRows != nil
	hasDistance := l.PermDistance != nil
	permutationWhole := hasPermutation == hasWrongRows && hasWrongRows == hasDistance
	if l.Seconds == nil || !permutationWhole || (l.BError != nil) != (l.FitError != nil) {
		return errors.New("a metric is missing")
	}
	if hasPermutation && *l.Recovery != 1-math.Ceil(*l.WrongRows) {
		return fmt.Errorf("recovery is %v but wrong_rows is %v", *l.Recovery, *l.WrongRows)
	}
	return nil
}

// errNewer is no damage, so its message gives other advice.
var errNewer = errors.New("a newer compare wrote this; upgrade to read it")

// checkFormat takes the error from decoding. A newer format may be the cause of that, so it comes first.
func checkFormat(format int, err error) error {
	switch {
	case format > Format:
		return fmt.Errorf("format %d: %w", format, errNewer)
	case err == nil && format < 1:
		return errors.New("it has no format version")
	default:
		return err
	}
}
