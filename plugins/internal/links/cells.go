package links

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// depth is the number of times that rows are halved into cells. Each cell keeps its rows' mean and
// variance, so a finer division changes little.
const depth = 5

// cloud is the rows' fitted values, which a wrongly linked row could belong to.
type cloud struct {
	// centres has the coordinates of the responses, and then those of any covariates.
	centres *mat.Dense
	// variances has the noise's about each centre, and masses each centre's weight.
	variances, masses []float64
}

// cell stands for some rows whose centres lie close together.
type cell struct {
	rows []int
	// mass and variance are sums over the rows, the second under their masses.
	mass, variance float64
	// squares has the sum of the squared deviations from the mean, in each coordinate.
	mean, squares []float64
}

// divide halves the rows along their longest coordinate, again and again, while a cell has over so many.
func (c cloud) divide(rows []int, fewest int) []cell {
	var cells []cell
	var split func(rows []int, levels int)
	split = func(rows []int, levels int) {
		whole := c.gather(rows)
		axis := floats.MaxIdx(whole.squares)
		below := 0
		for t := 0; levels > 0 && len(rows) > fewest && t < len(rows); t++ {
			if c.centres.RawRowView(rows[t])[axis] < whole.mean[axis] {
				rows[t], rows[below] = rows[below], rows[t]
				below++
			}
		}
		if below == 0 || below == len(rows) {
			cells = append(cells, whole)
			return
		}
		split(rows[:below], levels-1)
		split(rows[below:], levels-1)
	}
	split(slices.Clone(rows), depth)
	return cells
}

func (c cloud) gather(rows []int) cell {
	_, width := c.centres.Dims()
	own := cell{rows: rows, mean: make([]float64, width), squares: make([]float64, width)}
	// The sums are about one of the rows, so that few digits cancel.
	origin := c.centres.RawRowView(rows[0])
	for _, i := range rows {
		mass := c.masses[i]
		own.mass += mass
		own.variance += mass * c.variances[i]
		for k, v := range c.centres.RawRowView(i) {
			own.mean[k] += mass * (v - origin[k])
			own.squares[k] += mass * (v - origin[k]) * (v - origin[k])
		}
	}
	for k, sum := range own.mean {
		own.mean[k], own.squares[k] = origin[k]+sum/own.mass, max(own.squares[k]-sum*sum/own.mass, 0)
	}
	return own
}

// without sets a cell to another less one row, by Welford's update.
func (c cloud) without(rest *cell, whole cell, row int) {
	mass := c.masses[row]
	rest.rows, rest.mass, rest.variance = whole.rows[1:], whole.mass-mass, whole.variance-mass*c.variances[row]
	for k, v := range c.centres.RawRowView(row) {
		gap := v - whole.mean[k]
		rest.mean[k] = whole.mean[k] - mass/rest.mass*gap
		rest.squares[k] = max(whole.squares[k]-mass*gap*(v-rest.mean[k]), 0)
	}
}

// kernel is the density of the points that belong to a cell and lie in one component.
type kernel struct {
	centre, precision []float64
	// root is the kernel's mass times its height, to the power 2/(ν + m), in which it cannot overflow.
	root float64
}

// mixture is a sum of kernels: Student's t in the responses, times a Gaussian in any covariates.
type mixture struct {
	noise      Noise
	components []component
	kernels    []kernel
	// negligible is a ratio of roots under which a kernel adds nothing to the sum.
	negligible float64
	// roots is scratch memory.
	roots []float64
}

func newMixture(noise Noise, components []component) mixture {
	const leastShare = 1e-6
	negligible := math.Pow(leastShare, 2/float64(noise.freedom+noise.m))
	return mixture{noise: noise, components: components, negligible: negligible}
}

// set gives the mixture the kernels of its cell of this number, in the memory that they already have.
func (x *mixture) set(number int, c cell) {
	m := x.noise.m
	// Student's t has more variance than its squared scale, so a cell's own variance adds less to that scale.
	perVariance := 1 - 2/float64(x.noise.freedom)
	for t, h := range x.components {
		at := number*len(x.components) + t
		if at == len(x.kernels) {
			x.kernels = append(x.kernels, kernel{centre: slices.Clone(c.mean), precision: slices.Clone(c.mean)})
			x.roots = append(x.roots, 0)
		}
		k := &x.kernels[at]
		k.root = 0
		if len(c.rows) == 0 {
			continue
		}
		variance := c.variance / c.mass
		logHeight := h.logWeight + math.Log(c.mass)
		for j, mean := range c.mean {
			total := 1 + c.squares[j]/c.mass
			k.centre[j] = mean
			if j < m {
				total = h.variance*variance + perVariance*c.squares[j]/c.mass
				k.centre[j] += math.Sqrt(variance) * h.offset[j]
			}
			k.precision[j] = 1 / total
			logHeight -= math.Log(total) / 2
		}
		k.root = math.Exp(2 * logHeight / float64(x.noise.freedom+m))
	}
}

// logRelative is the log of the sum of the kernels at a point, over the peak of the noise.
func (x *mixture) logRelative(point []float64) float64 {
	m, freedom := x.noise.m, float64(x.noise.freedom)
	exponent := (freedom + float64(m)) / 2
	largest := math.SmallestNonzeroFloat64
	for t := range x.kernels {
		k := &x.kernels[t]
		root := k.root * freedom / (freedom + k.square(point, 0, m))
		if len(point) > m {
			root *= math.Exp(-k.square(point, m, len(point)) / 2 / exponent)
		}
		x.roots[t] = root
		if root > largest {
			largest = root
		}
	}
	sum := 0.0
	for _, root := range x.roots {
		if root > x.negligible*largest {
			sum += x.noise.power(root / largest)
		}
	}
	return exponent*math.Log(largest) + math.Log(max(sum, 1))
}

func (k *kernel) square(point []float64, first, end int) (square float64) {
	centre, precision := k.centre[first:end], k.precision[first:end]
	for j, v := range point[first:end] {
		square += (v - centre[j]) * (v - centre[j]) * precision[j]
	}
	return square
}

// sumOverOthers gives each of the rows the log of Σⱼ massⱼ·f(pointᵢ | centreⱼ) over the others, as a
// multiple of the noise's peak. It takes time linear in the rows, by way of cells.
func (c cloud) sumOverOthers(logs []float64, points *mat.Dense, rows []int, fewest int, x mixture) {
	cells := c.divide(rows, fewest)
	for number, own := range cells {
		x.set(number, own)
	}
	others := c.gather(rows[:1])
	for number, own := range cells {
		// One row in so many changes its cell by too little to matter.
		const large = 128
		for _, i := range own.rows {
			if len(own.rows) < large {
				c.without(&others, own, i)
				x.set(number, others)
			}
			logs[i] = x.logRelative(points.RawRowView(i))
		}
		x.set(number, own)
	}
}
