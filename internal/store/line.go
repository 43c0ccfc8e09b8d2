// Package store keeps records in a folder, with one append-only file for each writer.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Format is the version of the files. An annotation does not change it, but a record whose key
// depends on a new field needs a higher one, or older readers would take it for a plain record.
const Format = 1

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
func NewEstimator(e record.Estimator) Estimator {
	return Estimator{e.Label, e.Name, json.RawMessage(e.Params), e.Fingerprint, e.ToldNames()}
}

// decode spells the parameters in one way, however the file was reformatted.
func (e Estimator) decode() (record.Estimator, error) {
	var values map[string]string
	if err := json.Unmarshal(e.Params, &values); err != nil || values == nil || e.Label == "" || e.Name == "" || e.Fingerprint == "" || e.Told == nil {
		return record.Estimator{}, errors.New("the estimator, name, params, fingerprint or told is missing")
	}
	params, err := json.Marshal(values)
	told := func(name string) bool { return slices.Contains(e.Told, name) }
	return record.Estimator{
		Identity: record.Identity{Name: e.Name, Params: string(params), Fingerprint: e.Fingerprint},
		Label:    e.Label,
		Told:     framework.Needs{B: told("b"), Permutation: told("permutation"), Sigma: told("sigma"), H: told("h")},
	}, err
}

// Line is one record, flat and complete in itself.
type Line struct {
	Format    int     `json:"format"`
	Run       string  `json:"run,omitempty"`
	Generator int     `json:"generator"`
	Seed      *uint64 `json:"seed"`
	synth.Cell
	Trial *int `json:"trial"`
	Estimator
	Status       string   `json:"status"`
	Recovery     *float64 `json:"recovery"`
	WrongRows    *float64 `json:"wrong_rows"`
	PermDistance *float64 `json:"perm_distance"`
	BError       *float64 `json:"b_error"`
	FitError     *float64 `json:"fit_error"`
	Seconds      *float64 `json:"seconds"`
	Iterations   int32    `json:"iterations"`
	Capped       bool     `json:"capped"`
	record.Machine
	record.Detail
	Checksum string `json:"checksum,omitempty"`
}

func (l *Line) metrics() [record.NumMetrics]**float64 {
	return [...]**float64{&l.Recovery, &l.WrongRows, &l.PermDistance, &l.BError, &l.FitError, &l.Seconds}
}

// NewLine encodes a record.
func NewLine(source record.Source, e record.Estimator, o record.Outcome) *Line {
	l := &Line{
		Format: Format, Generator: source.Generator, Seed: &source.Seed, Cell: source.Cell, Trial: &o.Trial, Estimator: NewEstimator(e),
		Status: record.StatusNames[o.Status], Iterations: o.Iterations, Capped: o.Capped, Machine: o.Machine.Value(),
	}
	if o.Status == record.Failed && !e.Given(record.Recovery) {
		o.Values[record.Recovery] = 0 // so that the mean of the column is the rate
	}
	for m, field := range l.metrics() {
		if !math.IsNaN(o.Values[m]) {
			*field = &o.Values[m]
		}
	}
	if o.Detail != nil {
		l.Detail = *o.Detail
	}
	return l
}

// outcome decodes all but the machine and the detail.
func (l *Line) outcome() (record.Outcome, error) {
	status := slices.Index(record.StatusNames, l.Status)
	if status < 0 || l.Seed == nil || l.Trial == nil || *l.Trial < 0 || l.Generator < 1 || l.CPU == "" {
		return record.Outcome{}, errors.New("the generator, seed, trial, status or cpu is missing or not valid")
	}
	o := record.Outcome{Trial: *l.Trial, Status: record.Status(status), Values: record.NoValues(), Iterations: l.Iterations, Capped: l.Capped}
	if o.Status != record.OK {
		return o, nil
	}
	for i, field := range l.metrics() {
		if *field == nil {
			continue
		}
		o.Values[i] = **field
		if o.Values[i] < 0 || o.Values[i] > record.Metric(i).Ceiling() {
			return o, fmt.Errorf("%v is %v", record.Metric(i), o.Values[i])
		}
	}
	hasPermutation := l.Recovery != nil
	hasB := l.BError != nil
	if l.Seconds == nil || hasPermutation != (l.WrongRows != nil) || hasPermutation != (l.PermDistance != nil) || hasB != (l.FitError != nil) {
		return o, errors.New("a metric is missing")
	}
	if hasPermutation && *l.Recovery != 1-math.Ceil(*l.WrongRows) {
		return o, fmt.Errorf("recovery is %v but wrong_rows is %v", *l.Recovery, *l.WrongRows)
	}
	return o, nil
}

func checkCell(c synth.Cell) error {
	if c.N < 1 || c.P < 1 || c.M < 1 || c.H < 0 || c.H > c.N || !(c.SNR > 0) || c.File == "" && (c.Design == "" || c.B == "" || c.Noise == "") {
		return errors.New("the cell is incomplete or not valid")
	}
	return nil
}

// errNewer is no damage, so its message gives other advice.
var errNewer = errors.New("a newer compare wrote this; upgrade to read it")

func checkFormat(format int) error {
	if format > Format {
		return fmt.Errorf("format %d: %w", format, errNewer)
	}
	if format < 1 {
		return errors.New("it has no format version")
	}
	return nil
}
