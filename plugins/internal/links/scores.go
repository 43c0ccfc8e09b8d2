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
	// oneRow is a precision that keeps a term which few rows inform from dominating.
	oneRow = 1
)

// These are the parameters of the noise's shape. The component is the widest one.
const (
	inComponentWeight = iota
	inComponentLogVariance
	inComponentOffset
	inInverseFreedom
	shapeCount
)

// Scores says how each row bears on the parameters of the link model, and they on it. The working models are
// taken to share them.
type Scores struct {
	fit *Fit
	// density has the parameters of the right rows' density: shifts of the fitted values along each
	// regressor, the terms of the spread, and the noise's shape. Then come those that the prior learns.
	density, prior []group
	// known has the precision of each parameter beforehand.
	known []float64
}

// group is some parameters in which a row's derivatives are its terms times its factor. Nil factors are 1.
type group struct {
	terms   *mat.Dense
	factors []float64
}

// Scores differentiates the fit.
func (f *Fit) Scores() *Scores {
	s := &Scores{fit: f}
	inMean, inSpread, inShape := f.densitySlopes()
	regressors, leading := f.straight.basis.columns, f.leading().response
	axes := whiten.Axes(rows.Centred(leading.noise.Whiten(leading.fitted)))
	for c := range min(leading.noise.m, max(mostShifts/regressors.RawMatrix().Cols, 1)) {
		along := lsq.Mul(inMean, rows.Columns(axes, c, c+1)).RawMatrix().Data
		s.add(&s.density, group{regressors, along}, func(int) float64 { return oneRow })
	}
	spread := straight(rows.Column(rows.Ones(f.Rows())))
	if leading.flexible {
		spread = leading.spreadBasis()
	}
	s.add(&s.density, group{spread.columns, inSpread}, func(j int) float64 {
		return max(spread.terms[j].precisionAt(leading.unevenPenalty), oneRow)
	})
	s.add(&s.density, group{terms: inShape}, func(j int) float64 {
		if j == inInverseFreedom {
			return uniformPrecision
		}
		return oneRow
	})
	if f.Prior.scores != nil {
		s.add(&s.prior, group{terms: f.Prior.scores}, func(int) float64 { return oneRow })
	}
	if f.Prior.Learnt() {
		s.add(&s.prior, group{terms: rows.Column(rows.Ones(f.Rows()))}, func(int) float64 { return 0 })
	}
	return s
}

func (s *Scores) add(to *[]group, g group, known func(term int) float64) {
	*to = append(*to, g)
	for j := range g.terms.RawMatrix().Cols {
		s.known = append(s.known, known(j))
	}
}

// densitySlopes has the derivatives of each row's log density if it is right: in the whitened fitted values,
// in the log variance, and in the noise's shape. Each model counts as far as it is responsible for the row.
func (f *Fit) densitySlopes() (inMean *mat.Dense, inSpread []float64, inShape *mat.Dense) {
	n, m := f.Y.Dims()
	inMean, inSpread = mat.NewDense(n, m, nil), make([]float64, n)
	inShape = mat.NewDense(n, shapeCount, nil)
	for k, model := range f.models {
		r, responsibilities := model.response, make([]float64, n)
		for i, ratio := range model.ratios {
			if !r.unknown[i] {
				responsibilities[i] = f.unheaped[i] * f.weights[k] * ratio / f.Ratios[i]
			}
		}
		mean, spread := r.slopes()
		if r.rotated {
			mean = lsq.Mul(mean, r.rotation.T())
		}
		for i, responsibility := range responsibilities {
			floats.AddScaled(inMean.RawRowView(i), responsibility, mean.RawRowView(i))
		}
		floats.Add(inSpread, floats.MulTo(spread, spread, responsibilities))
		if len(r.components) > 1 {
			r.addComponentSlopes(inShape, responsibilities)
		} else if r.flexible {
			r.addTailSlopes(inShape, responsibilities)
		}
	}
	return inMean, inSpread, inShape
}

func (r regression) addTailSlopes(inShape *mat.Dense, responsibilities []float64) {
	heavier := r.noise
	heavier.freedom = min(r.noise.freedom-1, tails[len(tails)-2])
	own, other := r.noise.LogDensity(), heavier.LogDensity()
	step := 1/float64(heavier.freedom) - 1/float64(r.noise.freedom)
	for i, square := range r.squares {
		inShape.RawRowView(i)[inInverseFreedom] += responsibilities[i] * (other(square) - own(square)) / step
	}
}

func (r regression) addComponentSlopes(inShape *mat.Dense, responsibilities []float64) {
	squares, shares := r.memberships()
	widest := len(r.components) - 1
	h := r.components[widest]
	for i, square := range squares[widest] {
		share, discount := responsibilities[i]*shares[widest][i], r.noise.discount(square)
		gap := (r.points.At(i, 0)-r.centres.At(i, 0))/math.Sqrt(r.variance[i]) - h.offset[0]
		row := inShape.RawRowView(i)
		row[inComponentWeight] = share - responsibilities[i]*math.Exp(h.logWeight)
		row[inComponentLogVariance] = share * (discount*square - float64(r.noise.m)) / 2
		row[inComponentOffset] = share * discount * gap / h.variance
	}
}

// Count is the number of parameters.
func (s *Scores) Count() int { return len(s.known) }

// fill takes the derivatives of a row's log density if right, and of its prior log odds of being right.
// Each is multiplied by its factor.
func (s *Scores) fill(out []float64, row int, ofDensity, ofPrior float64) {
	for _, g := range s.density {
		out = g.fill(out, row, ofDensity)
	}
	for _, g := range s.prior {
		out = g.fill(out, row, -ofPrior)
	}
}

// fill returns the rest of out.
func (g group) fill(out []float64, row int, factor float64) []float64 {
	if g.factors != nil {
		factor *= g.factors[row]
	}
	terms := g.terms.RawRowView(row)
	floats.ScaleTo(out[:len(terms)], factor, terms)
	return out[len(terms):]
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
	information := rows.Products(s.fit.Rows(), s.Count(), s.Count(), s.Score, nil)
	for j, known := range s.known {
		information.Set(j, j, (1+jitter)*information.At(j, j)+known+math.SmallestNonzeroFloat64)
	}
	return information
}

// leftInformation is the share of the information on the rate that is left once the rest is estimated.
func (f *Fit) leftInformation() float64 {
	if !f.Prior.Learnt() {
		return 1
	}
	if f.left == 0 {
		information := f.Scores().Information()
		last := information.RawMatrix().Rows - 1
		root := lsq.InverseRoot(information).At(last, last)
		f.left = 1 / (root * root * information.At(last, last))
	}
	return f.left
}
