package conformance

import (
	"strconv"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// told adds blocks, and trusts some rows if any are left in place.
func told(c data.Cell) data.Cell {
	const blockRows = 5
	c = c.With(data.Block, strconv.Itoa(blockRows)).With(data.Tell, framework.Blocks)
	if !data.Movable(c.N, c.H, blockRows) {
		c = c.With(data.Shuffle, data.Uniform)
	}
	if trusted := (c.N - c.H + 1) / 2; trusted > 0 {
		c = c.With(data.Trusted, strconv.Itoa(trusted))
	}
	return c
}

// sideProblems have so much noise that an estimator which ignores what it is told will go against it.
func sideProblems(e *host.Estimator, base data.Cell) []problem {
	if !e.Told.Lists(framework.Blocks) && !e.Told.Lists(framework.Trusted) {
		return nil
	}
	half := base.N / 2
	lastAlone := cell(base.N/5*5+1, base.P, base.M, half, 2)
	return []problem{
		{"when told of blocks and trusted rows", told(cell(base.N, base.P, base.M, base.H, float64(base.SNR)))},
		{"the same in much noise", told(cell(base.N, base.P, base.M, half, 0.5))},
		{"the same with a block of one row", told(lastAlone)},
	}
}

// checkRespect looks only at what the estimator asked for.
func checkRespect(e *host.Estimator, attempts []attempt) (findings []Finding) {
	for _, check := range []struct{ input, name string }{
		{framework.Blocks, "keeps rows within their blocks"}, {framework.Trusted, "leaves trusted rows in place"},
	} {
		if e.Told.Lists(check.input) {
			findings = append(findings, respects(check.name, check.input, attempts))
		}
	}
	return findings
}

func respects(check, input string, attempts []attempt) Finding {
	f := unchecked(check, "it returned no permutation when told")
	for _, a := range attempts {
		side := data.Side{input: a.data.Side[input]}
		if !side.Has(input) {
			continue
		}
		for _, perm := range a.answer.Links() {
			if breach := side.Breach(perm); breach != "" {
				return failed(check, "in ("+a.cell.String()+") it "+breach)
			}
			f = passed(check)
		}
	}
	return f
}
