package study

import (
	"fmt"
	"math"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/synth"
)

const maxSize = 1 << 40

// point is one value for every axis.
type point map[string]Value

func (p point) cell(parsed entriesCache) (cell synth.Cell, err error) {
	setB := func(c *synth.Cell) error { return p.setB(c, parsed) }
	for _, set := range []func(*synth.Cell) error{p.setShape, p.setMoves, p.setSNR, p.setDesign, setB, p.setNoise} {
		if err := set(&cell); err != nil {
			return cell, err
		}
	}
	return cell, nil
}

func (p point) setShape(c *synth.Cell) (err error) {
	c.N, err = p["n"].Int(1, maxSize)
	if err != nil {
		return err
	}
	c.P, err = p["p"].size(c.N, 1)
	if err != nil {
		return err
	}
	c.M, err = p["m"].size(c.N, 1)
	if err != nil {
		return err
	}
	if c.P > c.N {
		return p["p"].Errorf("more predictors than the %d rows; lower p or raise n", c.N)
	}
	if c.Bytes() > synth.MaxBytes {
		return p["n"].Errorf("with p %d and m %d, one trial holds %.3g GiB of data; the limit is 1 GiB", c.P, c.M, c.Bytes()/(1<<30))
	}
	return nil
}

func (p point) setMoves(c *synth.Cell) (err error) {
	h := p["h"]
	c.H, err = h.size(c.N, 0)
	if err != nil {
		return err
	}
	if c.H == 1 {
		context := ""
		if strings.HasSuffix(h.Text, "n") {
			context = fmt.Sprintf("that is 1 when n is %d, and ", c.N)
		}
		return h.Errorf("%sone row cannot move alone; use 0 or at least 2", context)
	}
	if c.H > c.N {
		return h.Errorf("more moved rows than the %d there are; use at most n", c.N)
	}
	c.Block, err = p["block"].size(c.N, 0)
	if err != nil {
		return err
	}
	if c.Block >= c.N {
		c.Block = 0 // one block is no restriction
	}
	if c.Block > 0 && !synth.Movable(c.N, c.H, c.Block) {
		return p["block"].Errorf("exactly %d of %d rows cannot move within blocks of %d, since no row moves alone; change h or the block", c.H, c.N, c.Block)
	}
	return nil
}

func (p point) setSNR(c *synth.Cell) error {
	snr := p["snr"].Float()
	if !(snr > 0) {
		return p["snr"].Errorf("use a ratio above 0 (not decibels), or inf for no noise")
	}
	if snr < 1e-100 {
		return p["snr"].Errorf("the lowest SNR is 1e-100")
	}
	c.SNR = synth.Ratio(snr)
	return nil
}

func (p point) setDesign(c *synth.Cell) (err error) {
	c.Design, err = p["design"].oneOf(gridWords["design"]...)
	switch c.Design {
	case synth.StudentT:
		c.DesignDF, err = p["design_df"].degreesOfFreedom()
	case synth.Correlated:
		c.Rho = p["rho"].Float()
		if !(math.Abs(c.Rho) < 1) {
			return p["rho"].Errorf("use a correlation strictly between -1 and 1")
		}
	}
	return err
}

func (p point) setB(c *synth.Cell, parsed entriesCache) error {
	c.B = p["b"].Text
	switch c.B {
	case synth.Diagonal, synth.Gaussian:
	case synth.StableRank:
		c.StableRank = p["stable_rank"].Float()
		if !(c.StableRank >= 1 && c.StableRank <= float64(min(c.P, c.M))) {
			return p["stable_rank"].Errorf("use a number from 1 to min(p, m) = %d", min(c.P, c.M))
		}
	default:
		b, err := parsed.get(c.B)
		if err != nil {
			return p["b"].Errorf(`%.200w; use diagonal, gaussian, stable-rank, or entries such as "1 0; 0 1"`, err)
		}
		if b.rows != c.P || b.cols != c.M {
			return p["b"].Errorf("these entries are %d×%d, but p×m is %d×%d", b.rows, b.cols, c.P, c.M)
		}
		c.B = b.text
	}
	return nil
}

func (p point) setNoise(c *synth.Cell) (err error) {
	c.Noise, err = p["noise"].oneOf(gridWords["noise"]...)
	if c.Noise == synth.StudentT {
		c.NoiseDF, err = p["noise_df"].degreesOfFreedom()
	}
	return err
}

func (v Value) degreesOfFreedom() (float64, error) {
	df := v.Float()
	if !(df > 2) || math.IsInf(df, 1) {
		return 0, v.Errorf("use a finite number above 2, or the variance is not finite")
	}
	return df, nil
}
