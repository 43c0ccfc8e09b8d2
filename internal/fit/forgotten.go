package fit

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

const (
	// These bound the cost: so many flags of each kind are tried, each on so many rows.
	mostTried, triedRows = 3, 2000
	// A wrong link hides behind what it leaves unchanged, so a flag is tried only if it accounts for this
	// share of the fitted values' variance. What it leaves must have this R² too, or no link could be judged.
	leastShare = 0.1
	// Under a flag, the share's interval at triedLevel must lie above the fit's own share by clearlyMore.
	triedLevel, clearlyMore = 0.95, 0.05
)

// alternative is one flag or two that the analyst may have forgotten.
type alternative struct {
	flags string
	of    func(*linked.Data) *linked.Data
	// left is the variance of the fitted values that a wrong link would still change.
	left float64
	// share and ceiling are what the file shows under the flags, once they are tried.
	share, ceiling float64
}

// findForgotten returns flags under which the file clearly has more wrong links than the fit says, or nil. Links
// that go wrong only among like rows, or leave a predictor with its responses, otherwise pass for noise.
func (r run) findForgotten(ctx context.Context, f *Fit) (*alternative, error) {
	hasRate := rates(r.data, r.Share) != nil
	found := f.MovedShare
	if f.Doubts != nil {
		found = f.Ceiling
	}
	if r.Refitted == nil || found == nil || !r.standsIn(f) || hasRate && f.Doubts == nil || f.refitted() {
		return nil, nil
	}
	best, err := r.screen(ctx, f)
	if best == nil {
		return nil, err
	}
	fit, err := r.try(ctx, r.Refitted, best.of(r.data), triedLevel)
	if err != nil || fit.Doubts != nil || fit.Inference.ShareInterval[0] <= *found+clearlyMore {
		return nil, err
	}
	best.share, best.ceiling = *fit.MovedShare, *fit.Ceiling
	return best, nil
}

// screen returns the flags that most raise a rough share, or nil. One flag may show none of the wrong links
// that two do, so each of one kind is also tried with each of the other. A flag must add to the share to be named.
func (r run) screen(ctx context.Context, f *Fit) (*alternative, error) {
	blocks, staying := r.alternatives(f)
	if len(blocks)+len(staying) == 0 {
		return nil, nil
	}
	var pairs []alternative
	for _, first := range blocks {
		for _, second := range staying {
			of := func(d *linked.Data) *linked.Data { return second.of(first.of(d)) }
			pairs = append(pairs, alternative{flags: first.flags + " " + second.flags, of: of})
		}
	}
	none := alternative{of: func(d *linked.Data) *linked.Data { return d }}
	var best alternative
	for _, group := range [][]alternative{{none}, slices.Concat(blocks, staying), pairs} {
		own, err := r.highest(ctx, group)
		if err != nil {
			return nil, err
		}
		if own.share > best.share+clearlyMore/2 {
			best = own
		}
	}
	if best.flags == "" {
		return nil, nil
	}
	return &best, nil
}

// highest returns the alternative with the highest rough share.
func (r run) highest(ctx context.Context, all []alternative) (best alternative, err error) {
	for _, a := range all {
		fit, err := r.try(ctx, r.Screening, a.of(r.data), 0)
		if err != nil {
			return best, err
		}
		if fit.MovedShare != nil && *fit.MovedShare > best.share {
			a.share = *fit.MovedShare
			best = a
		}
	}
	return best, nil
}

// try fits the same sample of the rows each time.
func (r run) try(ctx context.Context, e *host.Estimator, d *linked.Data, level float64) (*Fit, error) {
	rows := rand.New(rand.NewPCG(r.Seed, 0)).Perm(len(d.Used))
	rows = slices.Sorted(slices.Values(rows[:min(len(rows), triedRows)]))
	return fitOnce(ctx, r.session, e, untold(d.Subset(rows)), told{maxShare: r.MaxShare, level: level}, r.Seed)
}

// alternatives lists the likeliest few of each kind.
func (r run) alternatives(f *Fit) (blocks, staying []alternative) {
	d := r.data
	fitted := lsq.Mul(d.X, f.Coefficients)
	for _, g := range d.Groupings() {
		of := func(d *linked.Data) *linked.Data { return d.InBlocks(g) }
		left := withinSquares(fitted, of(d).Blocks())
		blocks = append(blocks, alternative{flags: d.Option(framework.Blocks) + " " + g.Name, of: of, left: left})
	}
	for _, p := range d.Moving() {
		first, end := p.Columns[0], p.Columns[len(p.Columns)-1]+1
		rest := lsq.Mul(d.X.Slice(0, len(d.Used), first, end), f.Coefficients.Slice(first, end, 0, len(d.YNames)))
		rest.Sub(fitted, rest)
		of := func(d *linked.Data) *linked.Data { return d.Staying(p) }
		if end-first+d.WithY < len(d.XNames) {
			left := withinSquares(rest, d.Blocks())
			staying = append(staying, alternative{flags: d.Option(withY) + " " + p.Name, of: of, left: left})
		}
	}
	total := withinSquares(fitted, d.Blocks())
	var noise float64 // Only the linear model has it on the scale of the fitted values.
	if d.Family.IsLinear() {
		fitted.Sub(d.Y, fitted)
		noise = withinSquares(fitted, d.Blocks())
	}
	likeliest := func(all []alternative) []alternative {
		all = slices.DeleteFunc(all, func(a alternative) bool {
			return !(a.left <= (1-leastShare)*total && a.left >= leastShare*(a.left+noise))
		})
		slices.SortStableFunc(all, func(a, b alternative) int { return cmp.Compare(a.left, b.left) })
		return all[:min(len(all), mostTried)]
	}
	return likeliest(blocks), likeliest(staying)
}

// withinSquares is the mean square of the rows about their blocks' means. The blocks may be nil.
func withinSquares(m *mat.Dense, blocks []int) float64 {
	n, columns := m.Dims()
	if blocks == nil {
		blocks = make([]int, n)
	}
	sums, sizes := mat.NewDense(slices.Max(blocks)+1, columns, nil), make([]float64, slices.Max(blocks)+1)
	var squares float64
	for i, block := range blocks {
		floats.Add(sums.RawRowView(block), m.RawRowView(i))
		sizes[block]++
		squares += floats.Dot(m.RawRowView(i), m.RawRowView(i))
	}
	for block, size := range sizes {
		squares -= floats.Dot(sums.RawRowView(block), sums.RawRowView(block)) / size
	}
	return squares / float64(n-len(sizes))
}

// doubt puts the uncorrected fit in place of one that lacked some flags.
func (r run) doubt(ctx context.Context, f *Fit, forgotten *alternative) error {
	plain, err := r.assuming(ctx, r.data, 0, 0)
	if plain == nil {
		return err
	}
	plain.Label, plain.Method, plain.MovedShare, plain.Forgotten = f.Label, f.Method, nil, true
	plain.InPlace, plain.Ceiling = f.InPlace, &forgotten.ceiling
	const format = "with %s the file shows about %.0f%% of its links wrong, far more than without; " +
		"give that if it is how the file was linked"
	plain.Doubts = []string{fmt.Sprintf(format, forgotten.flags, 100*forgotten.share)}
	*f = *plain
	return nil
}
