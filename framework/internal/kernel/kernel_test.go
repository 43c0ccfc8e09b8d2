package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
)

func onEveryPath(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func() { Active = Paths[0] }()
	for _, Active = range Paths {
		t.Run(Active.Name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// fenced returns small whole numbers, whose products are exact, with NaN all round.
func fenced(rng *rand.Rand, rows, cols int) (whole, inner Matrix) {
	whole = Matrix{slices.Repeat([]float64{math.NaN()}, (rows+2)*(cols+9)), rows + 2, cols + 9, cols + 9, 1}
	inner = whole.Block(1, 1, rows, cols)
	for i := range rows * cols {
		inner.Data[i/cols*inner.RowStep+i%cols] = float64(rng.IntN(19) - 9)
	}
	return whole, inner
}

func TestMulAddEqualsTheDefinition(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		for round := range 400 {
			rows, cols, depth := 1+rng.IntN(30), 1+rng.IntN(70), 1+rng.IntN(8)
			if round%100 == 0 {
				rows, cols, depth = 210, 210, 210 // several blocks and threads
			}
			whole, c := fenced(rng, rows, cols)
			_, a := fenced(rng, rows, depth)
			_, b := fenced(rng, depth, cols)
			if round%2 == 0 {
				_, a = fenced(rng, depth, rows)
				a = a.T()
			}
			want := slices.Clone(whole.Data)
			for i := range rows * cols * depth {
				row, col, l := i/depth/cols, i/depth%cols, i%depth
				want[(row+1)*c.RowStep+col+1] -= a.Data[row*a.RowStep+l*a.ColStep] * b.Data[l*b.RowStep+col]
			}
			MulAdd(c, a, b, -1)
			require.True(t, slices.EqualFunc(want, whole.Data, func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }), "%d×%d×%d", rows, depth, cols)
		}
	})
}

func TestScanKernelsEqualTheirDefinitions(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		draw := func(count int) (values []float32) {
			for range count {
				values = append(values, float32(rng.IntN(41)-20))
			}
			return values
		}
		for round := range 200 {
			rows, depth, n := []int{1, TileRows}[round%2], 1+rng.IntN(9), Panel*(1+rng.IntN(4))
			left, panels, stride := draw(rows*depth), draw(n*depth), n+5
			got := draw(rows * stride)
			want := slices.Clone(got)
			for i := range rows * n {
				r, j := i/n, i%n
				want[r*stride+j] = 0
				for l := range depth {
					want[r*stride+j] += left[r*depth+l] * panels[j/Panel*Panel*depth+l*Panel+j%Panel]
				}
			}
			Scores(got, stride, left, panels, depth)
			require.Equal(t, want, got)

			scores, rank := got[:n], 1+rng.IntN(Buckets)
			for j := n - rng.IntN(Panel); j < n; j++ {
				scores[j] = float32(math.Inf(-1))
			}
			cutoff := Cutoff(scores, rank)
			require.Equal(t, cutoffGo(scores, rank), cutoff)
			marked := make([]bool, n)
			above := Above(scores, cutoff, make([]Hits, n/Panel))
			for _, hits := range above {
				require.NotZero(t, hits.Mask)
			}
			columns := Columns(above, make([]int32, n))
			require.True(t, slices.IsSorted(columns))
			for _, j := range columns {
				require.False(t, marked[j])
				marked[j] = true
			}
			for j, v := range scores {
				require.Equal(t, v > cutoff, marked[j])
			}
		}
	})
}

func TestProfitsEqualTheirDefinition(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		for range 300 {
			n, depth := Strip*(1+rng.IntN(5)), 1+rng.IntN(7)
			row, columns, want := make([]float64, depth), make([]float64, (depth+1)*n), make([]float64, n)
			for i := range columns {
				columns[i] = float64(rng.IntN(9) - 4)
				row[i%depth] = float64(rng.IntN(9) - 4)
			}
			columns[n-1] = math.Inf(-1)
			copy(want, columns)
			for i, v := range columns[n:] {
				want[i%n] += row[i/n] * v
			}
			got := slices.Repeat([]float64{math.NaN()}, n+2)
			require.Equal(t, slices.Index(want, slices.Max(want)), Profits(got[1:n+1], row, columns))
			require.Equal(t, want, got[1:n+1])
			require.True(t, math.IsNaN(got[0]) && math.IsNaN(got[n+1]))

			profits := want[max(0, n-4*Strip):]
			floor := profits[rng.IntN(len(profits))]
			mask := Exceeding(profits, floor)
			for j := range 64 {
				require.Equal(t, j < len(profits) && profits[j] > floor, mask>>j&1 == 1)
			}
		}
	})
}

func TestSoftKernelsEqualTheirDefinitions(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		for rows := 1; rows < 20; rows++ {
			whole := slices.Repeat([]float32{float32(math.NaN())}, (rows+2)*Panel)
			panel := whole[Panel:][:rows*Panel]
			var weights [Panel]float32
			largest := slices.Repeat([]float64{math.Inf(-1)}, Panel)
			for at := range panel {
				panel[at], weights[at%Panel] = float32(20*rng.NormFloat64()), rng.Float32()
				largest[at%Panel] = max(largest[at%Panel], float64(panel[at]))
			}
			logs := slices.Clone(panel)
			Exponentiate(panel)
			sums, want := slices.Repeat([]float32{1}, (rows+1)*Lanes), slices.Repeat([]float32{1}, (rows+1)*Lanes)
			for at, v := range panel {
				require.InEpsilon(t, math.Exp2(max(float64(logs[at])-largest[at%Panel], leastPower)), v, 1e-5)
				want[at/Panel*Lanes+at%Lanes] += v * weights[at%Panel]
			}
			Weigh(sums, panel, &weights)
			require.InDeltaSlice(t, want, sums, 1e-5)
			require.True(t, math.IsNaN(float64(whole[Panel-1])) && math.IsNaN(float64(whole[(rows+1)*Panel])))
		}
	})
}

func TestScatterEqualsItsDefinition(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		for width := 1; width < 14; width++ {
			rows, groups := make([]float64, 30*width), make([]int32, 30)
			got, want := make([]float64, 7*width), make([]float64, 7*width)
			for i := range groups {
				groups[i] = rng.Int32N(5)
				for j := range width {
					rows[i*width+j] = float64(rng.IntN(19) - 9)
					want[int(1+groups[i])*width+j] += rows[i*width+j]
				}
			}
			Scatter(got[width:6*width], rows, groups, width)
			require.Equal(t, want, got)
		}
	})
}

func TestCentreEqualsItsDefinition(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		for range 200 {
			got := make([]Tally, 1+rng.IntN(5))
			for i := range TallyLanes * len(got) {
				got[i/TallyLanes].Centre[i%TallyLanes] = float64(rng.IntN(9) - 4)
				got[i/TallyLanes].Reach[i%TallyLanes] = []float64{1, 3, math.Inf(1)}[rng.IntN(3)]
			}
			want := slices.Clone(got)
			from, centred := make([]float64, rng.IntN(70)), []float64{-7}
			for i := range from {
				from[i] = float64(rng.IntN(41) - 20)
				tally, lane := &want[i/TallyLanes%len(want)], i%TallyLanes
				v := from[i]/4 - tally.Centre[lane]
				centred = append(centred, v)
				v = min(max(v, -tally.Reach[lane]), tally.Reach[lane])
				tally.Sum[lane] += v
				tally.Squares[lane] += v * v
			}
			to := slices.Repeat([]float64{-7}, len(from)+2)
			Centre(to[1:len(from)+1], from, 0.25, got)
			require.Equal(t, append(centred, -7), to)
			require.Equal(t, want, got)
		}
	})
}

func TestMagnitudeHasTheLargestExponent(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		for _, largest := range []float64{0, 5e-324, 1e-310, 1, -3.7, -math.MaxFloat64, math.Inf(-1), math.NaN()} {
			for n := 1; n < 20; n++ {
				values := make([]float64, n)
				for i := range values {
					values[i] = math.Min(math.Abs(largest), 1) * (2*rng.Float64() - 1)
				}
				values[rng.IntN(n)] = largest
				got := Magnitude(values)
				if !(math.Abs(largest) <= math.MaxFloat64) {
					require.False(t, got <= math.MaxFloat64)
					continue
				}
				require.GreaterOrEqual(t, got, math.Abs(largest))
				require.Equal(t, math.Ilogb(largest), math.Ilogb(got))
			}
		}
	})
}

// gaussians has NaN on both sides, which spoils the answer of a kernel that reads too far.
func gaussians(rng *rand.Rand, count int) []float64 {
	values := slices.Repeat([]float64{math.NaN()}, count+8)[4 : 4+count]
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func TestDotsHaveTheBitsOfDot(t *testing.T) {
	onEveryPath(t, func(t *testing.T, rng *rand.Rand) {
		for round := range 300 {
			k, n := 1+round%23, 1+rng.IntN(6)
			row, rows := gaussians(rng, k), gaussians(rng, n*k)
			picks := slices.Repeat([]int32{math.MaxInt32}, 13)[:rng.IntN(13)]
			for i := range picks {
				picks[i] = rng.Int32N(int32(n))
			}
			got := slices.Repeat([]float64{-7}, 13)
			Dots(got[:len(picks)], row, rows, picks)
			for i, pick := range picks {
				picked := rows[int(pick)*k:][:k]
				require.Equal(t, Dot(row, picked), got[i])
				require.InDelta(t, floats.Dot(row, picked), got[i], 1e-13)
			}
			require.Equal(t, -7.0, got[12])
		}
	})
}
