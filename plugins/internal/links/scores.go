package links

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

const (
	// mostShifts bounds the cost: with many responses, the fitted values shift only along their leading axes.
	mostShifts = 200
	// uniformPrecision is that of a parameter which is only known to lie between 0 and 1.
	uniformPrecision = 12
)

// These are the parameters of the noise's shape. The hump is the widest one, and each model has a weight.
const (
	inLogVariance = iota
	inHumpWeight
	inHumpLogVariance
	inHumpOffset
	inInverseFreedom
	inModelWeights
)

// Scores says how each row bears on the parameters of the link model, and they on it. In order, those
// are a shift of the fitted values along each regressor, the noise's shape, and any
// slopes and the rate that the prior learns.
type Scores struct {
	fit *Fit
	// A row's derivatives in the shifts are its regressors times its pulls.
	regressors, pulls *mat.Dense
	// shape has those in the noise's shape.
	shape *mat.Dense
	// rated means that the rate is learnt.
	rated bool
}

// Scores differentiates the fit.
func (f *Fit) Scores() *Scores {
	_, m := f.Y.Dims()
	s := &Scores{fit: f, regressors: f.straight.basis.columns, rated: f.Prior.Learnt()}
	axes := min(m, max(mostShifts/s.regressors.RawMatrix().Cols, 1))
	s.shape = mat.NewDense(f.Rows(), inModelWeights+len(f.models), nil)
	pulls := mat.NewDense(f.Rows(), m, nil)
	for k, model := range f.models {
		responsibilities := make([]float64, f.Rows())
		for i, ratio := range model.ratios {
			responsibilities[i] = f.weights[k] * ratio / f.Ratios[i]
			s.shape.Set(i, inModelWeights+k, (ratio-f.Ratios[i])/f.Ratios[i])
			responsibilities[i] *= f.unheaped[i]
		}
		pulls.Add(pulls, model.response.derivatives(s.shape, responsibilities))
	}
	leading := f.leading().response
	directions := whiten.Axes(rows.Centred(leading.noise.Whiten(leading.fitted)))
	s.pulls = lsq.Mul(pulls, rows.Columns(directions, 0, axes))
	return s
}

// derivatives adds those of each row's log density in the noise's shape. It returns those in the whitened
// fitted values. All are multiplied by the responsibilities.
func (r regression) derivatives(shape *mat.Dense, responsibilities []float64) *mat.Dense {
	n, m := r.points.Dims()
	pulls := mat.NewDense(n, m, nil)
	squares, shares := r.memberships()
	heavier := r.noise
	heavier.freedom = min(r.noise.freedom-1, tails[len(tails)-2])
	own, other := r.noise.LogDensity(), heavier.LogDensity()
	step := 1/float64(heavier.freedom) - 1/float64(r.noise.freedom)
	for k, h := range r.humps {
		for i, square := range squares[k] {
			if r.unknown[i] {
				continue
			}
			share := responsibilities[i] * shares[k][i]
			discount := r.noise.discount(square)
			deviation := math.Sqrt(r.variance[i])
			pull := func(c int) float64 {
				gap := r.points.At(i, c) - r.centres.At(i, c) - deviation*h.offset[c]
				return share * discount * gap / (r.variance[i] * h.variance)
			}
			for c := range m {
				pulls.RawRowView(i)[c] += pull(c)
			}
			row, excess := shape.RawRowView(i), share*(discount*square-float64(m))/2
			row[inLogVariance] += excess
			if r.flexible {
				row[inInverseFreedom] += share * (other(square) - own(square)) / step
			}
			if k > 0 && k == len(r.humps)-1 {
				row[inHumpWeight] += share - responsibilities[i]*math.Exp(h.logWeight)
				row[inHumpLogVariance] += excess
				row[inHumpOffset] += deviation * pull(0)
			}
		}
	}
	if r.rotated {
		return lsq.Mul(pulls, r.rotation.T())
	}
	return pulls
}

// ofDensity counts the parameters of the right rows' density. The prior's come after them.
func (s *Scores) ofDensity() int {
	return s.regressors.RawMatrix().Cols*s.pulls.RawMatrix().Cols + s.shape.RawMatrix().Cols
}

// Count is the number of parameters.
func (s *Scores) Count() int {
	count := s.ofDensity() + len(s.fit.Prior.slopes)
	if s.rated {
		count++
	}
	return count
}

// fill takes the derivatives of a row's log density if right, and of its prior log odds of being right.
// Each is multiplied by its factor.
func (s *Scores) fill(out []float64, row int, ofDensity, ofPrior float64) {
	for _, pull := range s.pulls.RawRowView(row) {
		regressors := s.regressors.RawRowView(row)
		floats.ScaleTo(out[:len(regressors)], ofDensity*pull, regressors)
		out = out[len(regressors):]
	}
	shape := s.shape.RawRowView(row)
	floats.ScaleTo(out[:len(shape)], ofDensity, shape)
	out = out[len(shape):]
	if scores := s.fit.Prior.scores; scores != nil {
		floats.ScaleTo(out[:len(s.fit.Prior.slopes)], -ofPrior, scores.RawRowView(row))
	}
	if s.rated {
		out[len(out)-1] = -ofPrior
	}
}

// Score fills in the derivatives of a row's log-likelihood.
func (s *Scores) Score(out []float64, row int) {
	right := s.fit.Right[row]
	s.fill(out, row, right, right-(1-s.fit.Prior.Wrong[row]))
}

// Slope fills in the derivatives of the log of a row's probability of being right.
func (s *Scores) Slope(out []float64, row int) {
	right := s.fit.Right[row]
	if s.fit.Prior.status[row] != open {
		right = 1
	}
	s.fill(out, row, 1-right, 1-right)
}

// Information is the sum of the scores' outer products, with what is known of each parameter beforehand.
func (s *Scores) Information() *mat.Dense {
	count := s.Count()
	information := rows.Products(s.fit.Rows(), count, count, s.Score, nil)
	for j := range count {
		known := 1.0 // A row's worth keeps a term that few rows inform from dominating.
		switch bounded := s.ofDensity() - s.shape.RawMatrix().Cols + inInverseFreedom; {
		case j >= bounded && j < s.ofDensity():
			known = uniformPrecision
		case s.rated && j == count-1:
			known = math.SmallestNonzeroFloat64 + jitter*information.At(j, j)
		}
		information.Set(j, j, information.At(j, j)+known)
	}
	return information
}

// ownInformation is the share of the information on the rate that is left once the rest is estimated.
func (f *Fit) ownInformation() float64 {
	s := f.Scores()
	if !s.rated {
		return 1
	}
	information := s.Information()
	last := s.Count() - 1
	root := lsq.InverseRoot(information).At(last, last)
	return 1 / (root * root * information.At(last, last))
}
