package store

import (
	"errors"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Cell is how files hold a cell.
type Cell struct {
	Fields
	// Axes has the settings that have no field. Only format 2 has any.
	Axes map[string]string `json:"axes,omitempty"`
}

// Fields is the axes of format 1. It never gains a field.
type Fields struct {
	N          int        `json:"n"`
	P          int        `json:"p"`
	M          int        `json:"m"`
	H          int        `json:"h"`
	SNR        data.Ratio `json:"snr"`
	Design     string     `json:"design"`
	DesignDF   float64    `json:"design_df,omitempty"`
	Rho        float64    `json:"rho,omitempty"`
	B          string     `json:"b"`
	StableRank float64    `json:"stable_rank,omitempty"`
	Noise      string     `json:"noise"`
	NoiseDF    float64    `json:"noise_df,omitempty"`
	Block      int        `json:"block,omitempty"`
	File       string     `json:"file,omitempty"`
}

// NewCell encodes c.
func NewCell(c data.Cell) Cell {
	stored := Cell{Fields: Fields{
		N: c.N, P: c.P, M: c.M, H: c.H, SNR: c.SNR,
		Design: c.Value(data.Design), DesignDF: c.Number(data.DesignDF), Rho: c.Number(data.Rho),
		B: c.Value(data.B), StableRank: c.Number(data.StableRank),
		Noise: c.Value(data.Noise), NoiseDF: c.Number(data.NoiseDF),
		Block: c.Count(data.Block), File: c.File(),
	}}
	held := stored.cell()
	for _, s := range c.Settings() {
		if held.Text(s.Axis) == s.Value {
			continue
		}
		if stored.Axes == nil {
			stored.Axes = map[string]string{}
		}
		stored.Axes[s.Axis] = s.Value
	}
	return stored
}

func (c Cell) cell() data.Cell {
	cell := data.Cell{N: c.N, P: c.P, M: c.M, H: c.H, SNR: c.SNR}.With(data.FileAxis, c.File)
	for name, kind := range map[string]string{data.Design: c.Design, data.B: c.B, data.Noise: c.Noise} {
		if kind != data.Find(name).Default {
			cell = cell.With(name, kind)
		}
	}
	if c.Block > 0 {
		cell = cell.With(data.Block, strconv.Itoa(c.Block))
	}
	for name, v := range map[string]float64{
		data.DesignDF: c.DesignDF, data.Rho: c.Rho, data.StableRank: c.StableRank, data.NoiseDF: c.NoiseDF,
	} {
		if data.Find(name).AppliesTo(cell) {
			cell = cell.With(name, setting.FormatNumber(v))
		}
	}
	for name, text := range c.Axes {
		cell = cell.With(name, text)
	}
	return cell
}

func (c Cell) check() error {
	described := c.File != "" || c.Design != "" && c.B != "" && c.Noise != ""
	// One of the further axes may stand in for any field but the sizes.
	complete := c.SNR > 0 && described || c.Axes != nil
	if c.N < 1 || c.P < 1 || c.M < 1 || c.H < 0 || c.H > c.N || !complete {
		return errors.New("the cell is incomplete or not valid")
	}
	return nil
}

// format is the lowest that can hold the cell. A reader of format 1 would take any other for a plain one.
func (c Cell) format() int {
	if c.Axes != nil {
		return Format
	}
	return PlainFormat
}
