package repair

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
)

// mostComparisons keeps the search for duplicates to about a second.
const mostComparisons = 1e7

// duplicates looks among the rows in place for the source of each wrong link that has no partner. One response
// cannot single out a row, so it takes several.
func (a *analysis) duplicates(fit framework.Estimate) (found []framework.Duplicate) {
	if fit.Doubts != nil || fit.InPlace == nil || a.Y.RawMatrix().Cols == 1 {
		return nil
	}
	var kept, orphans []int
	for i, inPlace := range fit.InPlace {
		switch {
		case inPlace >= 0.5:
			kept = append(kept, i)
		case fit.Permutation[i] == i || fit.LinkProbability[i] < 0.5:
			orphans = append(orphans, i)
		}
	}
	if kept == nil || orphans == nil || float64(len(orphans))*a.TypicalPart() > mostComparisons {
		return nil
	}
	model := a.fit.Even()
	usual := make([]float64, len(kept))
	for t, i := range kept {
		usual[t] = model.Square(i, i)
	}
	// An outlier is nearest to some row too, so a source must also be as near as rows usually are to their own.
	const usualShare = 0.99
	slices.Sort(usual)
	farthest := stat.Quantile(usualShare, stat.Empirical, usual, nil)
	for _, i := range orphans {
		source, probability := likeliestSource(model, i, a.Parts[a.PartOf(i)])
		if source != i && fit.InPlace[source] >= 0.5 && model.Square(i, source) <= farthest {
			found = append(found, framework.Duplicate{Row: i, Source: source, Probability: probability})
		}
	}
	return found
}

// likeliestSource takes it beforehand to be as likely that the source is among the candidates as not in the file.
func likeliestSource(model links.Linear, row int, candidates []int) (source int, probability float64) {
	logDensity := model.Noise.LogDensity()
	logs := make([]float64, len(candidates))
	for t, j := range candidates {
		logs[t] = logDensity(model.Square(row, j))
	}
	best := floats.MaxIdx(logs)
	outside := model.LogStranger(row) + math.Log(float64(len(candidates)))
	return candidates[best], math.Exp(logs[best] - floats.LogSumExp(append(logs, outside)))
}
