package fit

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data/linked"
)

// A row with more leverage than this is fitted whatever its response, so its residual shows no error.
const loneLeverage = 0.9

// checkSupport finds the rows, or the clusters, that each term rests on. A sandwich takes its variance from
// their residuals alone, so it has their effective number, less one, for degrees of freedom (Satterthwaite
// 1946). A term that rests mostly on rows which no others check gets no interval.
func (f *Fit) checkSupport(d *linked.Data) {
	x, weights, clusters := d.X, slices.Clone(f.Inference.Weights), d.Clusters()
	partners := assign.Identity(len(weights))
	if f.refitted() {
		x, partners = d.Linked(f.Permutation), f.Permutation
	}
	if d.Intercept {
		wider := &mat.Dense{}
		wider.Augment(x, mat.NewDense(len(d.Used), 1, slices.Repeat([]float64{1}, len(d.Used))))
		x = wider
	}
	if clusters == nil {
		clusters = assign.Identity(len(weights))
	}
	sampling := slices.Repeat([]float64{1}, len(weights))
	given := d.Numbers(framework.Weights)
	for i := range given {
		sampling[i] = given[partners[i]]
		weights[i] *= sampling[i]
	}
	design := lsq.FactorizeWeighted(x, weights)
	change, _ := toTerms(d)
	directions := lsq.Mul(lsq.Mul(change, design.InverseGram()), x.T())
	leverages := design.Leverages()
	var withheld []string
	parts := make([]float64, slices.Max(clusters)+1)
	for j, name := range TermNames(d) {
		clear(parts)
		lone := 0.0
		for i, direction := range directions.RawRowView(j) {
			part := weights[i] * sampling[i] * direction * direction
			parts[clusters[partners[i]]] += part
			if leverages[i] > loneLeverage {
				lone += part
			}
		}
		total := floats.Sum(parts)
		f.Errors.Freedom[j] = min(f.Errors.Freedom[j], max(total*total/floats.Dot(parts, parts)-1, 1))
		if lone > total/2 {
			f.Errors.withhold(j)
			withheld = append(withheld, name)
		}
	}
	if withheld != nil {
		f.warnings = append(f.warnings, fmt.Sprintf("no interval for %.300s: too few of the rows behind it agree "+
			"with each other to show that their links are right", strings.Join(withheld, ", ")))
	}
}

// refitted reports whether the coefficients rest on new links: rows that have moved then have more
// weight than their chance of being in place.
func (f *Fit) refitted() bool {
	weights := f.Inference.Weights
	for i, j := range f.Permutation {
		if i != j && weights != nil && weights[i] > 0.5 && (f.InPlace == nil || f.InPlace[i] < weights[i]/2) {
			return true
		}
	}
	return false
}
