package synth

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kinds of X, B and noise.
const (
	Gaussian   = "gaussian"
	Rademacher = "rademacher"
	StudentT   = "t"
	Correlated = "correlated"
	Diagonal   = "diagonal"
	StableRank = "stable-rank"
)

// Cell is one setting of the data parameters. A parameter that its kind does not
// use is zero, so equal settings are equal values.
type Cell struct {
	N   int   `json:"n"`
	P   int   `json:"p"`
	M   int   `json:"m"`
	H   int   `json:"h"`
	SNR Ratio `json:"snr"`

	Design   string  `json:"design"`
	DesignDF float64 `json:"design_df,omitempty"`
	Rho      float64 `json:"rho,omitempty"`
	// B is a kind, or entries as in "1 0; 0 1".
	B          string  `json:"b"`
	StableRank float64 `json:"stable_rank,omitempty"`
	Noise      string  `json:"noise"`
	NoiseDF    float64 `json:"noise_df,omitempty"`
	// Block confines rows to runs of this many; 0 lets them move anywhere.
	Block int `json:"block,omitempty"`
	// File names a [File], which takes the place of Design, B and Noise.
	File string `json:"file,omitempty"`
}

// PaperCell is a cell of the paper's model.
func PaperCell(n, p, m, h int, snr float64) Cell {
	return Cell{N: n, P: p, M: m, H: h, SNR: Ratio(snr), Design: Gaussian, B: Diagonal, Noise: Gaussian}
}

// Axes names the parameters of a cell, as study files and reports spell them.
// The first PaperAxes of them are the paper's.
var Axes = []string{"n", "p", "m", "h", "snr", "design", "design_df", "rho", "b", "stable_rank", "noise", "noise_df", "block", "file"}

// PaperAxes is the number of leading Axes that every report shows.
const PaperAxes = 5

// Values returns the parameters in the order of Axes; an unused one is "".
func (c Cell) Values() []string {
	usedIf := func(used bool, v float64) string {
		if !used {
			return ""
		}
		return FormatNumber(v)
	}
	return []string{
		strconv.Itoa(c.N), strconv.Itoa(c.P), strconv.Itoa(c.M), strconv.Itoa(c.H), FormatNumber(float64(c.SNR)),
		c.Design, usedIf(c.Design == StudentT, c.DesignDF), usedIf(c.Design == Correlated, c.Rho),
		c.B, usedIf(c.B == StableRank, c.StableRank),
		c.Noise, usedIf(c.Noise == StudentT, c.NoiseDF), usedIf(c.Block > 0, float64(c.Block)), c.File,
	}
}

// Setting is one parameter of a cell.
type Setting struct{ Axis, Value string }

// Settings returns the paper's parameters, then any that depart from its model.
func (c Cell) Settings() []Setting {
	var settings []Setting
	usual := PaperCell(0, 0, 0, 0, 0).Values()
	for i, value := range c.Values() {
		if i < PaperAxes || value != usual[i] && value != "" {
			settings = append(settings, Setting{Axes[i], value})
		}
	}
	return settings
}

// String gives the Settings for people to read.
func (c Cell) String() string { return Describe(c.Settings()) }

// Position is the value of a numeric axis, or 0 where the cell does not use it.
func (c Cell) Position(axis string) float64 {
	v, _ := strconv.ParseFloat(c.Values()[slices.Index(Axes, axis)], 64)
	return v
}

// Describe lists settings for people to read.
func Describe(settings []Setting) string {
	var parts []string
	for _, s := range settings {
		parts = append(parts, strings.Replace(s.Axis, "snr", "SNR", 1)+" "+s.Value)
	}
	return strings.Join(parts, ", ")
}

// MaxBytes is the most data in one trial.
const MaxBytes = 1 << 30

// Bytes is the size of X, Y and B together.
func (c Cell) Bytes() float64 {
	n := float64(c.N)
	p := float64(c.P)
	m := float64(c.M)
	return 8 * (n*p + n*m + p*m)
}

// FormatNumber writes v in full, as people type it: 2.5, 1e14, inf.
func FormatNumber(v float64) string {
	if math.IsInf(v, 1) {
		return "inf"
	}
	return exponentStyle.Replace(strconv.FormatFloat(v, 'g', -1, 64))
}

var exponentStyle = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// Ratio is a number that JSON spells "inf" when it is infinite.
type Ratio float64

// MarshalJSON implements json.Marshaler.
func (r Ratio) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(r), 1) {
		return []byte(`"inf"`), nil
	}
	return []byte(FormatNumber(float64(r))), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Ratio) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*r = Ratio(v)
	return err
}
