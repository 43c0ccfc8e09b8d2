package data

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// Fields is the axes of the first release, as its JSON has them. It never gains a field.
type Fields struct {
	N          int     `json:"n"`
	P          int     `json:"p"`
	M          int     `json:"m"`
	H          int     `json:"h"`
	SNR        Ratio   `json:"snr"`
	Design     string  `json:"design"`
	DesignDF   float64 `json:"design_df,omitempty"`
	Rho        float64 `json:"rho,omitempty"`
	B          string  `json:"b"`
	StableRank float64 `json:"stable_rank,omitempty"`
	Noise      string  `json:"noise"`
	NoiseDF    float64 `json:"noise_df,omitempty"`
	Block      int     `json:"block,omitempty"`
	File       string  `json:"file,omitempty"`
}

// Fields leaves out the cell's later axes.
func (c Cell) Fields() Fields {
	return Fields{
		N: c.N, P: c.P, M: c.M, H: c.H, SNR: c.SNR,
		Design: c.Text(Design), DesignDF: c.Number(DesignDF), Rho: c.Number(Rho),
		B: c.Text(B), StableRank: c.Number(StableRank),
		Noise: c.Text(Noise), NoiseDF: c.Number(NoiseDF),
		Block: c.Count(Block), File: c.File(),
	}
}

// Cell is the inverse of [Cell.Fields] and [Cell.Later] together.
func (f Fields) Cell(later map[string]string) Cell {
	c := Cell{N: f.N, P: f.P, M: f.M, H: f.H, SNR: f.SNR}
	c = c.With(Design, f.Design).With(B, f.B).With(Noise, f.Noise).With(FileAxis, f.File)
	if f.Block > 0 {
		c = c.With(Block, strconv.Itoa(f.Block))
	}
	numbers := map[string]float64{DesignDF: f.DesignDF, Rho: f.Rho, StableRank: f.StableRank, NoiseDF: f.NoiseDF}
	for name, v := range numbers {
		if Find(name).AppliesTo(c) {
			c = c.With(name, setting.FormatNumber(v))
		}
	}
	for name, text := range later {
		c = c.With(name, text)
	}
	return c
}

// Later has the cell's values that Fields has no room for. It is nil if there are none.
func (c Cell) Later() (later map[string]string) {
	for s := range c.eachOther() {
		if axis := Find(s.Axis); axis != nil && axis.Era != Later {
			continue
		}
		if later == nil {
			later = map[string]string{}
		}
		later[s.Axis] = s.Value
	}
	return later
}

// Released lists the axes that have a column in every CSV.
func Released() []string { return Names(func(a *Axis) bool { return a.Era != Later }) }

// LaterColumns lists the other axes that any of the cells uses, the known ones first.
func LaterColumns(cells []Cell) []string {
	used := map[string]bool{}
	var unknown []string
	for _, c := range cells {
		for name := range c.Later() {
			if !used[name] && Find(name) == nil {
				unknown = append(unknown, name)
			}
			used[name] = true
		}
	}
	slices.Sort(unknown)
	return append(Names(func(a *Axis) bool { return used[a.Name] }), unknown...)
}

// WithLater encodes an object that has the cell's Fields, and adds the cell's later axes to it.
func (c Cell) WithLater(object any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return nil, err
	}
	text.Truncate(text.Len() - len("}\n"))
	for _, name := range LaterColumns([]Cell{c}) {
		var value any = c.Text(name)
		if number, err := strconv.ParseFloat(c.Text(name), 64); err == nil && math.Abs(number) <= math.MaxFloat64 {
			value = number
		}
		field, _ := json.Marshal(map[string]any{name: value}) // Text and finite numbers always encode.
		text.WriteByte(',')
		text.Write(field[1 : len(field)-1])
	}
	return append(text.Bytes(), '}'), nil
}

// MarshalJSON writes every axis as a field of one flat object.
func (c Cell) MarshalJSON() ([]byte, error) { return c.WithLater(c.Fields()) }
