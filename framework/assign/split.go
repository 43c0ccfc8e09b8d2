package assign

const (
	// leafSize is the most columns in a leaf. It was set by trial, and a mask has room for no more.
	leafSize = 64
	// Below mostDepth a node is cut in the middle of its list, so that no data make the tree deep.
	mostDepth = 64
)

// splitter orders points so that each node of a tree has a run of them.
type splitter struct {
	points  []float64 // by row, which it reorders
	weights []float64 // by coordinate, to make their spreads comparable
	// A leaf has at most leaf points, and every run starts at a multiple of unit.
	leaf, unit int
	order      []int32 // the former place of each point
	nodes      []node
}

// splitUp reorders the points in place. It returns their former places, and the nodes.
func splitUp(points, weights []float64, leaf, unit int) (order []int32, nodes []node) {
	n := len(points) / len(weights)
	s := splitter{points: points, weights: weights, leaf: leaf, unit: unit, order: make([]int32, n)}
	for i := range s.order {
		s.order[i] = int32(i)
	}
	s.split(0, n, 0)
	return s.order, s.nodes
}

func (s *splitter) split(first, end, depth int) {
	id := len(s.nodes)
	s.nodes = append(s.nodes, node{first: int32(first), end: int32(end)})
	if end-first <= s.leaf {
		return
	}
	cut := s.divide(first, end)
	if cut == first || cut == end || depth >= mostDepth {
		cut = first + max(1, (end-first)/2/s.unit)*s.unit
	}
	s.split(first, cut, depth+1)
	s.nodes[id].second = int32(len(s.nodes))
	s.split(cut, end, depth+1)
}

// divide moves to the front the points below the mean of the widest coordinate, and returns where
// the others start. Unlike a median, a mean tends to fall between clusters.
func (s *splitter) divide(first, end int) (cut int) {
	k := len(s.weights)
	widest, mean := s.widest(s.points[first*k : end*k])
	cut = first
	for i := first; i < end; i++ {
		if s.points[i*k+widest] < mean {
			s.swap(i, cut)
			cut++
		}
	}
	// The nearest points cross over, until the first part has whole units.
	over := (cut - first) % s.unit
	grows := cut-first < s.unit || 2*over > s.unit && cut-over+s.unit < end
	for (cut-first)%s.unit != 0 {
		if grows {
			s.swap(cut, s.extreme(cut, end, widest, -1))
			cut++
		} else {
			s.swap(cut-1, s.extreme(first, cut, widest, 1))
			cut--
		}
	}
	return cut
}

// extreme returns the point in a run whose coordinate c, times the sign, is the greatest.
func (s *splitter) extreme(first, end, c int, sign float64) int {
	k := len(s.weights)
	best := first
	for i := first; i < end; i++ {
		if sign*s.points[i*k+c] > sign*s.points[best*k+c] {
			best = i
		}
	}
	return best
}

// widest returns the coordinate of the greatest weighted variance, and its mean.
func (s *splitter) widest(points []float64) (widest int, mean float64) {
	k := len(s.weights)
	count := float64(len(points) / k)
	greatest := -1.0
	for c, weight := range s.weights {
		var sum, squares float64
		for at := c; at < len(points); at += k {
			gap := points[at] - points[c]
			sum += gap
			squares += gap * gap
		}
		if spread := (squares - sum*sum/count) * weight * weight; spread > greatest {
			greatest, widest, mean = spread, c, points[c]+sum/count
		}
	}
	return widest, mean
}

func (s *splitter) swap(i, j int) {
	k := len(s.weights)
	a, b := s.points[i*k:][:k], s.points[j*k:][:k]
	for c := range a {
		a[c], b[c] = b[c], a[c]
	}
	s.order[i], s.order[j] = s.order[j], s.order[i]
}
