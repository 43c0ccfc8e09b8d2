// Package mirror finds the symmetries of a design. If a rotation or a reflection only reorders the rows of X, as on
// a grid, then no full shuffle can tell B from its image.
//
// A problem goes in, and [New] returns its near symmetries.
package mirror

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// Tied is the doubt about one of several answers.
const Tied = "another B fits about as well, as on a grid or a factorial design, so this one may be its mirror image; " +
	"a few trusted rows would settle it"

const (
	// Distinct answers differ by at least this share of the fitted values' spread.
	Distinct = 0.1
	// A near symmetry may change an inner product by this share, as a few missing rows of a grid do.
	asymmetry = 0.05
	// These bound the cost: so many symmetries are listed, by way of so many products.
	mostMirrors, mostProducts = 400, 200_000
	// Rows are equal if they agree to one part in digits.
	digits = 1e7
)

// Set is a design's near symmetries.
type Set struct {
	data *given.Data
	// Q is the design in white coordinates.
	Q *mat.Dense
	// Mirrors are the matrices R, other than the identity, for which Q·R may have the rows of Q in another order.
	Mirrors []*mat.Dense
}

// New takes a design that is not 0.
func New(d *given.Data) Set {
	q := whiten.All(d.Design)
	return Set{d, q, list(q)}
}

// Staying reports whether some links keep so many rows in place that no image of them could.
func Staying(d *given.Data, perm []int) bool {
	return evidence.OfStaying(d.Parts, perm) >= evidence.Convincing
}

// Ties reports whether some links have an exact image with another B, or too many near ones to try.
func (s Set) Ties(perm []int) bool {
	b := s.Coefficients(perm)
	exact := func(mirror *mat.Dense) bool { return s.Differ(b, lsq.Mul(mirror, b)) && s.reorders(mirror) }
	return !Staying(s.data, perm) && (len(s.Mirrors) >= mostMirrors || slices.ContainsFunc(s.Mirrors, exact))
}

// Coefficients are those of Q, on some links.
func (s Set) Coefficients(perm []int) *mat.Dense { return refit.Coefficients(s.Q, s.data.Y, perm) }

// Differ reports whether two sets of them are distinct answers.
func (s Set) Differ(b, other *mat.Dense) bool {
	return mat.Norm(lsq.Mul(s.Q, rows.Less(b, other)), 2) > Distinct*mat.Norm(rows.Centred(lsq.Mul(s.Q, b)), 2)
}

// reorders reports whether a mirror does no more than that within each part.
func (s Set) reorders(mirror *mat.Dense) bool {
	own, images := keysOf(s.Q), keysOf(lsq.Mul(s.Q, mirror))
	return !slices.ContainsFunc(s.data.Parts, func(part []int) bool {
		return !floats.EqualApprox(rows.Sorted(rows.Pick(own, part)), rows.Sorted(rows.Pick(images, part)), 1/digits)
	})
}

// list searches depth first. Q is white, so a mirror is a rotation or a reflection, and takes some rows that
// span Q to rows with the same inner products.
func list(q *mat.Dense) (mirrors []*mat.Dense) {
	q = distinctRows(q)
	frame, lengths := spanningRows(q), rows.SquaredLengths(q)
	system := lsq.Factorize(rows.Pick(q, frame))
	products := 0
	alike := func(a, b, c, d int) bool {
		products++
		gap := floats.Dot(q.RawRowView(a), q.RawRowView(b)) - floats.Dot(q.RawRowView(c), q.RawRowView(d))
		return math.Abs(gap) <= asymmetry*math.Sqrt(lengths[a]*lengths[b])
	}
	var extend func(images []int)
	extend = func(images []int) {
		if len(images) == len(frame) {
			mirrors = with(mirrors, system.Solve(rows.Pick(q, images), nil))
			return
		}
		next := frame[len(images)]
		for step := 0; step < len(lengths) && products < mostProducts && len(mirrors) <= mostMirrors; step++ {
			// Each row is first its own image, so that the simplest symmetries come first.
			image := (next + step) % len(lengths)
			fits := math.Abs(lengths[image]-lengths[next]) <= asymmetry*lengths[next] && !slices.Contains(images, image)
			for t := 0; fits && t < len(images); t++ {
				fits = alike(frame[t], next, images[t], image)
			}
			if fits {
				extend(append(images, image))
			}
		}
	}
	mirrors = []*mat.Dense{rows.Identity(len(frame))}
	extend(nil)
	return mirrors[1:]
}

// with adds a mirror, or has it replace one that is nearly the same and less exact.
func with(mirrors []*mat.Dense, mirror *mat.Dense) []*mat.Dense {
	distortion := func(r *mat.Dense) float64 {
		return mat.Norm(rows.Less(lsq.Mul(r.T(), r), rows.Identity(r.RawMatrix().Rows)), 2)
	}
	at := slices.IndexFunc(mirrors, func(other *mat.Dense) bool { return mat.EqualApprox(mirror, other, 2*Distinct) })
	if at < 0 {
		return append(mirrors, mirror)
	}
	if distortion(mirror) < distortion(mirrors[at]) {
		mirrors[at] = mirror
	}
	return mirrors
}

// distinctRows takes rows that differ only by rounding for one.
func distinctRows(q *mat.Dense) *mat.Dense {
	seen := map[float64]bool{}
	var kept []int
	for i, key := range keysOf(q).RawMatrix().Data {
		if key = math.Round(digits * key); !seen[key] {
			seen[key], kept = true, append(kept, i)
		}
	}
	return rows.Pick(q, kept)
}

// keysOf has a number for each row, which no other row of a grid shares.
func keysOf(q *mat.Dense) *mat.Dense {
	weights := make([]float64, q.RawMatrix().Cols)
	for c := range weights {
		weights[c] = math.Sin(float64(c + 1))
	}
	return lsq.Mul(q, rows.Column(weights))
}

// spanningRows each lie farthest from the span of those before. Far rows have the fewest like them.
func spanningRows(q *mat.Dense) (frame []int) {
	rest := mat.DenseCopyOf(q)
	for range q.RawMatrix().Cols {
		lengths := rows.SquaredLengths(rest)
		far := floats.MaxIdx(lengths)
		frame = append(frame, far)
		axis := slices.Clone(rest.RawRowView(far))
		for i := range lengths {
			floats.AddScaled(rest.RawRowView(i), -floats.Dot(rest.RawRowView(i), axis)/lengths[far], axis)
		}
	}
	return frame
}
