// Package suite is the commands that run several studies together: compare suite, and compare submit, for
// which a study file is a suite of one. Start at [Run].
package suite

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/app/run"
	"github.com/unshuffle/unshuffle/internal/app/show"

	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Request is that of compare suite. Its Estimators run beside each set-up's own.
type Request struct {
	bench.Request
	SetUps SetUps
	// Names are those of standard set-ups, or study files. None means every standard one.
	Names                      []string
	Quick, List, Print, DryRun bool
	HTML                       string
}

// Options lists its settings.
func (r *Request) Options() []setting.Option {
	yours := app.EstimatorsOption(&r.Estimators, "")
	yours.Help = "yours, as names or paths; they run beside the built-in ones"
	page := show.PageOption(&r.HTML)
	page.Help = "write this `file`: one page with the leaderboard and its curves"
	options := slices.Concat([]setting.Option{
		yours,
		setting.Toggle(&r.Quick, "quick", "take only a fixed few of the points and trials"),
		setting.Toggle(&r.List, "list", "describe the set-ups, and run nothing"),
		setting.Toggle(&r.Print, "print", "write one set-up as a study file, and run nothing"),
	}, r.RunOptions(), r.ShardOptions(), []setting.Option{run.DryRunOption(&r.DryRun), page})
	setting.Find(options, "trials").Default = ""
	return options
}

// suite is some set-ups, each on a bench of its own.
type suite []*bench.Bench

// Run runs set-ups, and shows their leaderboard.
func Run(ctx context.Context, a app.App, r Request) error {
	specs, err := r.SetUps.loadAll(r.Names)
	switch {
	case err != nil:
		return err
	case r.List:
		return listSetUps(a, specs)
	case r.Print:
		return printSetUp(a, specs)
	}
	benches, err := open(ctx, a, specs, r)
	if err != nil {
		return err
	}
	if r.DryRun {
		return benches.forecast(ctx)
	}
	if r.Shard.Count > 0 {
		return benches.runShard(ctx)
	}
	result := leaderboard.Leaderboard{}
	result.Yours, err = yours(ctx, a, r)
	if err != nil {
		return err
	}
	series, errRun := benches.run(ctx, &result, r.Quick)
	if result.Boards == nil {
		return errRun
	}
	if err := errors.Join(errRun, a.Show(report.Leaderboard(result))); err != nil {
		return err
	}
	return cmp.Or(benches.writePage(r.HTML, result, series), app.FailedEveryTrial(result.AlwaysFailed()))
}

// open finds all that is wrong with any set-up before the first one runs. It stores nothing, so
// under --rerun all set-ups count the same earlier runs, and none sets aside another's records.
func open(ctx context.Context, a app.App, specs []study.Spec, r Request) (suite, error) {
	own := r.Request
	own.Estimators, own.InSuite = nil, true
	var benches suite
	for _, spec := range specs {
		b, err := bench.Open(ctx, a, asSetUp(a, spec, r.Estimators, r.Quick), own)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(checkScore(b), b.CheckPage(r.HTML)); err != nil {
			return nil, err
		}
		benches = append(benches, b)
	}
	return benches, cmp.Or(bench.CheckRerun(benches...), bench.CheckExpected(benches...))
}

// yours lists the labels of the user's estimators, or else that of the one that we recommend.
func yours(ctx context.Context, a app.App, r Request) (labels []string, err error) {
	if r.Estimators == nil {
		return []string{a.Defaults.Recommended}, nil
	}
	estimators, err := a.Resolve(ctx, r.Estimators, r.Settings)
	for _, e := range estimators {
		labels = append(labels, e.Label)
	}
	return labels, err
}

// run adds a board for each set-up that it finishes.
func (s suite) run(ctx context.Context, result *leaderboard.Leaderboard, quick bool) (all []record.Series, _ error) {
	for i, b := range s {
		series, err := s.runOne(ctx, i)
		if err != nil {
			return all, err
		}
		summarized := b.Summarize(series, false)
		setUp := describeSetUp(b.Spec)
		setUp.Quick, setUp.Trials, setUp.Seed = quick, b.Trials, b.Seed
		setUp.Score = metric.Find(summarized.Metrics, b.Spec.SetUp.Score.Text)
		if err := checkShare(b.Spec.SetUp.Score, setUp.Score); err != nil {
			return all, err
		}
		result.Boards = append(result.Boards, leaderboard.New(setUp, series, summarized))
		all = append(all, series...)
	}
	return all, nil
}

func (s suite) runOne(ctx context.Context, i int) ([]record.Series, error) {
	b := s[i]
	b.Sayf("%s (%d of %d)", setUpName(b.Spec), i+1, len(s))
	return b.Run(ctx)
}

func (s suite) runShard(ctx context.Context) error {
	for i := range s {
		if _, err := s.runOne(ctx, i); err != nil {
			return err
		}
	}
	s[0].Sayf("shard %v is done; when all are, the same command without --shard prints the leaderboard", s[0].Shard)
	return nil
}

func (s suite) forecast(ctx context.Context) error {
	var all doc.Document
	for _, b := range s {
		forecast, err := b.Forecast(ctx)
		if err != nil {
			return err
		}
		all = slices.Concat(all, doc.Document{{Title: setUpName(b.Spec)}}, forecast)
	}
	return s[0].ShowDocument(all)
}

// unfinished lists those of so many shards that have fits to do, and counts the fits.
func (s suite) unfinished(count int) (shards []int, fits int) {
	for _, b := range s {
		own, ownFits := b.Runner.Unfinished(b.Requests(), count)
		shards = append(shards, own...)
		fits += ownFits
	}
	slices.Sort(shards)
	return slices.Compact(shards), fits
}
