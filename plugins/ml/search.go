package ml

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
)

// search tries every permutation. With G = YYᵀ and P the projector onto X's columns,
// the fit explains Σᵢₖ Gᵢₖ·P_perm[i],perm[k], which grows by a few terms with each row.
// The identity comes first, and only a gain above rounding replaces the best so far.
func search(gram, projector *mat.Dense) []int {
	n, _ := gram.Dims()
	perm, best := assign.Identity(n), assign.Identity(n)
	most := math.Inf(-1)
	rounding := 0x1p-50 * mat.Trace(gram) // This is four ulps of ‖Y‖².
	var place func(row int, explained float64)
	place = func(row int, explained float64) {
		if row == n {
			if explained > most+rounding {
				most = explained
				copy(best, perm)
			}
			return
		}
		g := gram.RawRowView(row)
		for other := row; other < n; other++ {
			perm[row], perm[other] = perm[other], perm[row]
			p := projector.RawRowView(perm[row])
			cross := 0.0
			for k, j := range perm[:row] {
				cross += g[k] * p[j]
			}
			place(row+1, explained+2*cross+g[row]*p[perm[row]])
			perm[row], perm[other] = perm[other], perm[row]
		}
	}
	place(0, 0)
	return best
}
