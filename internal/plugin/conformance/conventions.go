package conformance

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
)

// clearFactor is how many times better the mistaken reading must fit before it is reported.
const clearFactor = 3

// checkDirection looks at the rows where the true permutation and its inverse differ.
func checkDirection(attempts []attempt) Finding {
	var forward, backward, telling int
	for _, a := range attempts {
		truth := a.data.Permutation
		links := a.answer.Links()
		if links == nil {
			continue
		}
		for i, j := range links.Column(0) {
			if truth[truth[i]] == i {
				continue
			}
			telling++
			if j == truth[i] {
				forward++
			} else if j != framework.NoPartner && truth[j] == i {
				backward++
			}
		}
	}
	// A guess hits about one row of each problem, in either direction.
	evidence := min(2*len(attempts)+2, max(telling, 3))
	const check = "direction of the permutation"
	switch {
	case backward >= evidence && backward > clearFactor*forward:
		return failed(check, fmt.Sprintf("the permutation is inverted: "+
			"%d moved rows agree with the inverse of the truth, and %d with the truth. "+
			"Entry i must be the row of X that row i of Y belongs to; "+
			"invert yours with np.argsort in Python or order in R", backward, forward))
	case telling == 0:
		return unchecked(check, "it returns no permutation")
	case forward < evidence:
		return unchecked(check, "it matched too few moved rows to tell")
	}
	return passed(check)
}

// checkOrientation needs a square B: elsewhere the shape gives a transpose away.
func checkOrientation(attempts []attempt) Finding {
	f := unchecked("orientation of the coefficients", "it returns no coefficients")
	for _, a := range attempts {
		estimate := a.answer.Coefficients
		if estimate == nil {
			continue
		}
		square := a.cell.P == a.cell.M && a.cell.P > 1
		if square && distance(estimate.T(), a.data.B) < distance(estimate, a.data.B)/clearFactor {
			return failed(f.Check, "the coefficients are transposed: their transpose is far closer to B. "+
				"They must be p×m, so that Y ≈ X·B")
		}
		f = passed(f.Check)
	}
	return f
}

func distance(a, b mat.Matrix) float64 {
	var gap mat.Dense
	gap.Sub(a, b)
	return mat.Norm(&gap, 2)
}
