package links

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// outsiders lists the choices for how many rows' worth of a block's possible partners are not in the file.
var outsiders = []float64{0.01, 0.1, 1, 10, 100, 1000}

// impliedDensity is the log of each row's mean density given the others of its block. A small block says
// little of the partners that are not in the file, so the whole file stands in for those.
func (m *model) impliedDensity() []float64 {
	r, n := m.response, m.Rows()
	points, c := r.points, cloud{r.centres, r.variance, m.masses}
	peak := r.noise.LogDensity()(0)
	if m.covariates != nil {
		points, c.centres = rows.Beside(points, m.covariates.points), rows.Beside(c.centres, m.covariates.centres)
		peak += m.covariates.noise.LogDensity()(0)
	}
	kernels := newMixture(r.noise, r.components)
	anywhere := make([]float64, n)
	// A cell that stands for rows outside the file needs enough to estimate its shape.
	fewest := 2 * (points.RawMatrix().Cols + 3)
	c.sumOverOthers(anywhere, points, assign.Identity(n), fewest, kernels)
	floats.AddConst(peak-math.Log(float64(n-1)), anywhere)
	if len(m.Blocks) == 1 {
		return anywhere
	}
	within := make([]float64, n)
	for _, block := range m.Blocks {
		c.sumOverOthers(within, points, block, 1, kernels)
	}
	floats.AddConst(peak, within)
	return m.withOutsiders(within, anywhere)
}

// withOutsiders adds the likeliest number of partners from the whole file to the sum over each row's block.
func (m *model) withOutsiders(within, anywhere []float64) (best []float64) {
	most := math.Inf(-1)
	for _, count := range outsiders {
		logs, logCount, total := make([]float64, m.Rows()), math.Log(count), 0.0
		for _, block := range m.Blocks {
			logSize := math.Log(float64(len(block)-1) + count)
			for _, i := range block {
				logs[i] = logSum(within[i], logCount+anywhere[i]) - logSize
				total += (1 - m.right[i]) * logs[i]
			}
		}
		if best == nil || total > most {
			best, most = logs, total
		}
	}
	return best
}

// logWrongGivenCovariates leaves out the density of the covariates, as each row's own predictors have it.
func (m *model) logWrongGivenCovariates() []float64 {
	if m.covariates == nil {
		return m.logWrong
	}
	logs := make([]float64, m.Rows())
	logDensity := m.covariates.logDensity()
	for i, both := range m.logWrong {
		logs[i] = both - logDensity(i, i)
	}
	return logs
}
