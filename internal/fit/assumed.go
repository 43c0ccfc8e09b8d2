package fit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// assumedShares are those at which a doubtful fit is shown, as far as the file allows them.
var assumedShares = []float64{0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6}

// assuming fits under a share, in place of any rate that was told. It is nil if the estimator gives no answer.
func (r run) assuming(ctx context.Context, d *linked.Data, share float64, level float64) (*Fit, error) {
	e := cmp.Or(r.Assuming, r.Estimator)
	if !e.Told.Lists(framework.Share) {
		return nil, nil
	}
	fit, err := fitOnce(ctx, r.session, e, untold(d), told{share: &share, level: level}, r.Seed)
	if _, failed := errors.AsType[*host.Failure](err); failed {
		return nil, nil
	}
	if err != nil || fit.Terms == nil || fit.Doubts != nil {
		return nil, err
	}
	return fit, nil
}

// untold has no columns that give the rate.
func untold(d *linked.Data) *linked.Data {
	own := *d
	for _, role := range data.Roles {
		if role.Rate {
			own.Side = own.With(role.Name, nil)
		}
	}
	return &own
}

// addSensitivity stops at the ceiling of a doubtful fit. It is under any flags that were forgotten.
func (r run) addSensitivity(ctx context.Context, f *Fit, forgotten *alternative) error {
	shares := assumedShares
	if last := shares[len(shares)-1]; f.Doubts != nil && f.Ceiling != nil && *f.Ceiling < last {
		const distinct = 0.005 // Shares are shown as whole percents.
		below, _ := slices.BinarySearch(shares, *f.Ceiling-distinct)
		shares = append(slices.Clone(shares[:below]), *f.Ceiling)
	}
	d := r.data
	if forgotten != nil {
		d = forgotten.of(d)
	}
	level := 0.0
	if r.Sensitivity {
		level = r.level()
	}
	for _, share := range shares {
		own, err := r.assuming(ctx, d, share, level)
		if err != nil {
			return err
		}
		if own == nil && f.Sensitivity != nil {
			break // A larger share leaves still less to fit.
		}
		// Trusted rows may leave too few to make up the share.
		const slack = 0.02
		if own != nil && (own.MovedShare == nil || *own.MovedShare > share-slack) {
			r.addOwn(own, d)
			f.Sensitivity = append(f.Sensitivity, Assumption{share, own.inOrder(d, r.data)})
		}
	}
	return nil
}

// addRange fits the ends of the shares that the file allows: 0, its ceiling as it was given, and that under any
// flags that were forgotten. It gives no range unless all have intervals.
func (r run) addRange(ctx context.Context, f *Fit, ceiling *float64, forgotten *alternative) error {
	if ceiling == nil || r.Intervals == NoIntervals {
		return nil
	}
	sets, shares := []*linked.Data{r.data, r.data}, []float64{0, *ceiling}
	if forgotten != nil {
		sets, shares = append(sets, forgotten.of(r.data)), append(shares, forgotten.ceiling)
	}
	var ends []*Fit
	for k, d := range sets {
		// With no row in place there is nothing to correct, so the largest share leaves a pair.
		end, err := r.assuming(ctx, d, min(shares[k], 1-2/float64(len(d.Used))), r.level())
		if end == nil && err == nil && k > 0 && !d.Family.IsLinear() {
			ends = ends[:1]
			f.warnings = append(f.warnings, "the file allows a share of wrong links at which no coefficient is "+
				"finite, so its intervals are open; "+d.Option(framework.MaxShare)+" may rule that out")
			break
		}
		if end == nil {
			return err
		}
		r.addOwn(end, d)
		if end.Errors == nil {
			f.warnings = append(f.warnings, "no intervals, since the file allows a share of wrong links that "+
				"would leave some coefficient open; "+d.Option(framework.MaxShare)+" may rule that out")
			return nil
		}
		ends = append(ends, end.inOrder(d, r.data))
	}
	f.Range = ends
	if !r.data.Family.IsLinear() {
		f.grows = growing(r.data)
	}
	return nil
}

// inOrder has the terms and the errors of a fit to some data, in the order of the same columns in other data.
func (f *Fit) inOrder(from, to *linked.Data) *Fit {
	count, responses := f.Terms.Dims()
	var order []int
	if to.Intercept {
		order = []int{0}
	}
	for _, column := range to.XColumns {
		order = append(order, count-len(to.XColumns)+slices.Index(from.XColumns, column))
	}
	reordered := func(m *mat.Dense, column func(int) int) *mat.Dense {
		var own mat.Dense
		own.Apply(func(i, j int, _ float64) float64 { return m.At(i/count*count+order[i%count], column(j)) }, m)
		return &own
	}
	same := func(response int) int { return response % responses }
	if f.Errors == nil {
		return &Fit{Terms: reordered(f.Terms, same)}
	}
	e := &Errors{Standard: reordered(f.Errors.Standard, same)}
	for _, term := range order {
		e.Freedom = append(e.Freedom, f.Errors.Freedom[term])
	}
	if f.Errors.Covariance != nil {
		e.Covariance = reordered(f.Errors.Covariance, func(j int) int { return j/count*count + order[j%count] })
	}
	return &Fit{Terms: reordered(f.Terms, same), Errors: e}
}
