package conformance

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// clearFactor is how many times better the mistaken reading must fit before it is reported.
const clearFactor = 3

// checkDirection looks at the rows where the true permutation and its inverse differ.
func checkDirection(attempts []attempt) Finding {
	var forward, backward, telling int
	for _, a := range attempts {
		truth := a.data.Permutation
		for i, j := range a.answer.Permutation {
			if truth[truth[i]] == i {
				continue
			}
			telling++
			if j == truth[i] {
				forward++
			} else if truth[j] == i {
				backward++
			}
		}
	}
	// A guess hits about one row of each problem, in either direction.
	evidence := min(2*len(attempts)+2, max(telling, 3))
	f := Finding{Check: "direction of the permutation", Verdict: Passed}
	switch {
	case backward >= evidence && backward > clearFactor*forward:
		f.Verdict = Failed
		f.Reason = fmt.Sprintf("the permutation is inverted: "+
			"%d moved rows agree with the inverse of the truth, and %d with the truth. "+
			"Entry i must be the row of X that row i of Y belongs to; "+
			"invert yours with np.argsort in Python or order in R", backward, forward)
	case telling == 0:
		f.Verdict = Unchecked
		f.Reason = "it returns no permutation"
	case forward < evidence:
		f.Verdict = Unchecked
		f.Reason = "it matched too few moved rows to tell"
	}
	return f
}

// checkOrientation needs a square B: elsewhere the shape gives a transpose away.
func checkOrientation(attempts []attempt) Finding {
	f := Finding{Check: "orientation of the coefficients", Verdict: Unchecked, Reason: "it returns no coefficients"}
	for _, a := range attempts {
		estimate := a.answer.Coefficients
		truth := a.data.B
		if estimate == nil {
			continue
		}
		f.Verdict, f.Reason = Passed, ""
		square := a.cell.P == a.cell.M && a.cell.P > 1
		if square && distance(estimate.T(), truth) < distance(estimate, truth)/clearFactor {
			f.Verdict = Failed
			f.Reason = "the coefficients are transposed: their transpose is far closer to B. " +
				"They must be p×m, so that Y ≈ X·B"
			break
		}
	}
	return f
}

func distance(a, b mat.Matrix) float64 {
	var gap mat.Dense
	gap.Sub(a, b)
	return mat.Norm(&gap, 2)
}
