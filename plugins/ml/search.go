package ml

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// search is over the rows that can move, numbered part after part. With G = YYᵀ and P the projector
// onto X's columns, the fit explains Σᵢₖ Gᵢₖ·P_perm[i],perm[k], which grows by a few terms with each row.
type search struct {
	gram, projector *mat.Dense
	// withFixed has, for each link, its terms with all the rows that cannot move.
	withFixed *mat.Dense
	// ends has where each row's part ends.
	ends     []int
	rounding float64

	perm, best []int
	most       float64
}

// searchAll refuses a projector that has overflowed, under which no permutation would beat the identity.
func searchAll(x, y *mat.Dense, design *lsq.Design, parts [][]int) ([]int, error) {
	var s search
	var movable []int
	fixed := mat.DenseCopyOf(y)
	for _, part := range parts {
		if len(part) == 1 {
			continue
		}
		movable = append(movable, part...)
		for _, i := range part {
			s.ends = append(s.ends, len(movable))
			clear(fixed.RawRowView(i))
		}
	}
	perm := assign.Identity(y.RawMatrix().Rows)
	if movable == nil {
		return perm, nil
	}
	ownX, ownY := rows.Pick(x, movable), rows.Pick(y, movable)
	s.gram = lsq.Mul(ownY, ownY.T())
	s.projector = lsq.Mul(lsq.Mul(ownX, design.InverseGram()), ownX.T())
	s.withFixed = lsq.Mul(ownY, lsq.Mul(ownX, design.Solve(fixed, nil)).T())
	sum := mat.Sum(s.projector)
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, errors.New("a column of X is not finite, or is under 1e-150 of another; change their units")
	}
	s.rounding = 0x1p-50 * mat.Trace(s.gram) // This is four ulps of ‖Y‖².
	s.perm, s.best = assign.Identity(len(movable)), assign.Identity(len(movable))
	s.most = math.Inf(-1)
	s.place(0, 0)
	for i, j := range s.best {
		perm[movable[i]] = movable[j]
	}
	return perm, nil
}

// place tries every way to go on from this row. The identity comes first, and only a gain above
// rounding replaces the best so far.
func (s *search) place(row int, explained float64) {
	perm := s.perm
	if row == len(perm) {
		if explained > s.most+s.rounding {
			s.most = explained
			copy(s.best, perm)
		}
		return
	}
	g := s.gram.RawRowView(row)
	withFixed := s.withFixed.RawRowView(row)
	for other := row; other < s.ends[row]; other++ {
		perm[row], perm[other] = perm[other], perm[row]
		p := s.projector.RawRowView(perm[row])
		cross := withFixed[perm[row]]
		for k, j := range perm[:row] {
			cross += g[k] * p[j]
		}
		s.place(row+1, explained+2*cross+g[row]*p[perm[row]])
		perm[row], perm[other] = perm[other], perm[row]
	}
}
