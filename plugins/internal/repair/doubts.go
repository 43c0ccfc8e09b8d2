package repair

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const (
	// Below leastSignal, as an R², few wrong pairs are impossible ones. The share then rests on the assumed
	// shape of the noise, and misfit passes for wrong links. The value was chosen on real files.
	// Wrong links that go unfound lower the signal, so the user's own R² may make up a shortfall of nearSignal.
	leastSignal, nearSignal = 0.55, 0.05
	// Below leastExplained, the R² of the user's own regression, its coefficients hang on a few far responses.
	// Those are the rows that a working model judges worst, however strong its own signal.
	leastExplained = 0.3
	// A share is not settled by an interval wider than widestShare at the level usual.
	widestShare, usual = 0.4, 0.95
)

// These are reasons for doubt.
const (
	noSignal       = "found no rows in place: nearly all have moved, or X predicts Y too weakly"
	manyPredictors = "found no rows in place, but there are too many predictors for the rows to tell"
	fewRows        = "there are too few rows for so many predictors to show a wrong link"
	fewValues      = "the responses take few values, as a 0/1 response does, so noise cannot be told from wrong links"
	censored       = "times to an event say too little for the file to tell wrong links from noise"
	separated      = "on the links that look right, some coefficient has no finite estimate"
	tooWeak        = "X predicts Y too weakly for the file to tell wrong links from noise"
	explainsLittle = "the regression explains so little that a few far responses decide it, " +
		"and the file cannot tell whether their links are right"
	stillRelated = "the rows that look wrongly linked still follow their predictors, " +
		"as a group with another slope would, or links that go wrong only among like rows"
)

// weakness says why the rows' own ratios cannot be relied on, or is "".
func (a *analysis) weakness() string {
	const rowsPerPredictor = 4 // With fewer, a clean file is often not recognised.
	found, signal := a.fit.Evidence() > 0, a.fit.Signal()
	switch {
	case a.Family() == framework.Cox:
		return censored
	case a.fit.FewValues:
		return fewValues
	case !found && a.Rows() < rowsPerPredictor*a.Full.Rank():
		return manyPredictors
	case !found:
		return noSignal + a.IfNoSignal
	case a.Gaussian:
	case signal < leastSignal-nearSignal, signal < leastSignal && (signal+a.explained())/2 < leastSignal:
		return tooWeak
	case floats.Sum(a.fit.Prior.Wrong) >= 1 && a.explained() < leastExplained:
		return explainsLittle
	case a.wrongRowsAreRelated():
		return stillRelated
	}
	return ""
}

// explained is the R² that the user's regression would have on the right links, pooled over the responses:
// overall, or within blocks if that is more. It scales up that on the links as they stand, since weighting
// the rows would flatter it.
func (a *analysis) explained() float64 {
	fitted := lsq.Mul(a.Design, a.Full.Solve(a.Y, nil))
	overall := a.explainedOf(rows.Centred(fitted), rows.Centred(a.Y))
	return max(overall, a.explainedOf(rows.Deviations(fitted, a.Blocks), rows.Deviations(a.Y, a.Blocks)))
}

func (a *analysis) explainedOf(fitted, responses *mat.Dense) float64 {
	left := 1.0
	for c := range a.Y.RawMatrix().Cols {
		correlation := mat.Norm(fitted.ColView(c), 2) / mat.Norm(responses.ColView(c), 2) / (1 - a.fit.Prior.Share())
		if correlation > 0 {
			left *= max(1-correlation*correlation, 0)
		}
	}
	return 1 - left
}

// doubt says why the file does not settle the share, or is "".
func (a *analysis) doubt() string {
	if weakness := a.weakness(); weakness != "" || a.Gaussian {
		return weakness
	}
	// Even a file whose wrong links are all known leaves the rate in doubt, but that does not touch the regression.
	low, high := a.fit.Interval(usual)
	share := a.fit.Prior.Share()
	binomial := 2 * quantile(usual) * math.Sqrt(share*(1-share)/float64(a.Rows()))
	if high-low > math.Hypot(widestShare, binomial) {
		const format = "the file fits about as well with %.0f%% of the links wrong as with %.0f%%"
		return fmt.Sprintf(format, 100*low, 100*high)
	}
	return ""
}

// doubtful is the uncorrected fit, with the largest share that the file allows.
func (a *analysis) doubtful(reason string) framework.Estimate {
	fit := Uncorrected(a.Data, reason)
	if a.fit.Evidence() > 0 && !a.fit.FewValues {
		fit.InPlace = a.fit.Right
	}
	if level, _ := a.Number(framework.Level); level > 0 {
		fit.Inference.Ceiling = new(a.fit.Ceiling(level))
	}
	return fit
}

// Uncorrected is plain least squares, which cannot be trusted if any link is wrong.
func Uncorrected(d *given.Data, reason string) framework.Estimate {
	fit := infer.Estimate(d, outcome.Uncorrected(d), nil, reason)
	fit.Doubts = []string{reason}
	return fit
}
