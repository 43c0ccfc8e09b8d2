package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/interrupt"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// SuiteOptions are those of compare suite. Its Estimators run beside each set-up's own.
type SuiteOptions struct {
	CompareOptions
	// Names are those of standard set-ups, or study files. None means every standard one.
	Names              []string
	Quick, List, Print bool
}

// suite is some set-ups, each on a bench of its own.
type suite []*bench

// Suite runs set-ups, and writes their leaderboard.
func (a App) Suite(ctx context.Context, o SuiteOptions) error {
	if err := doc.CheckFormat(o.Format, doc.Formats); err != nil {
		return err
	}
	specs, err := a.loadSetUps(o.Names)
	switch {
	case err != nil:
		return err
	case o.List:
		return a.listSetUps(specs, o.Format)
	case o.Print:
		return a.printSetUp(specs)
	}
	benches, err := a.openSuite(ctx, specs, o)
	if err != nil {
		return err
	}
	if o.DryRun {
		return benches.forecast(ctx, o.Format)
	}
	if o.Shard.IsSet() {
		return benches.runShard(ctx)
	}
	result := leaderboard.Leaderboard{}
	result.Yours, err = a.yours(ctx, o.StudyOptions)
	if err != nil {
		return err
	}
	series, errRun := benches.run(ctx, &result, o.Quick)
	if result.Boards == nil {
		return errRun
	}
	if err := errors.Join(errRun, report.Leaderboard(result).Write(a.Stdout, a.Stderr, o.Format)); err != nil {
		return err
	}
	return cmp.Or(benches.writePage(o.HTML, result, series), failedEveryTrial(result.AlwaysFailed()))
}

// openSuite finds all that is wrong with any set-up before the first one runs. It stores nothing, so
// under --rerun all set-ups count the same earlier runs, and none sets aside another's records.
func (a App) openSuite(ctx context.Context, specs []study.Spec, o SuiteOptions) (suite, error) {
	yours, err := catalog.ParseList(o.Estimators)
	if err != nil {
		return nil, err
	}
	var benches suite
	for _, spec := range specs {
		options := o.StudyOptions
		options.Estimators = setting.Value{}
		options.sharded = o.Shard.IsSet()
		options.inSuite = true
		b, err := a.newBench(ctx, a.asSetUp(spec, yours, o.Quick), options)
		if err != nil {
			return nil, err
		}
		errPage := checkOutput("--html", o.HTML, b.inputs()...)
		if err := cmp.Or(b.checkScore(), b.setShard(o.CompareOptions), errPage); err != nil {
			return nil, err
		}
		benches = append(benches, b)
	}
	return benches, cmp.Or(benches.checkRerun(), checkExpected(o.Expect, benches.digest))
}

// yours lists the labels of the user's estimators, or else that of the one that we recommend.
func (a App) yours(ctx context.Context, o StudyOptions) (labels []string, err error) {
	if !o.Estimators.IsSet() {
		return []string{a.Defaults.Recommended}, nil
	}
	specs, _ := catalog.ParseList(o.Estimators) // The benches have read them.
	estimators, err := a.resolve(ctx, specs, o.Settings)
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
		summarized := b.summarize(series, View{})
		setUp := describeSetUp(b.spec)
		setUp.Quick, setUp.Trials, setUp.Seed = quick, b.Trials, b.Seed
		setUp.Score = metric.Find(summarized.Metrics, b.spec.SetUp.Score.Text)
		if err := checkShare(b.spec.SetUp.Score, setUp.Score); err != nil {
			return all, err
		}
		result.Boards = append(result.Boards, leaderboard.New(setUp, series, summarized))
		all = append(all, series...)
	}
	return all, nil
}

func (s suite) runOne(ctx context.Context, i int) ([]record.Series, error) {
	b := s[i]
	b.sayf("%s (%d of %d)", setUpName(b.spec), i+1, len(s))
	if err := b.begin(false); err != nil {
		return nil, err
	}
	series, err := b.runAll(ctx)
	interrupt.AllowTime(ctx)
	return series, b.end(ctx, err)
}

func (s suite) runShard(ctx context.Context) error {
	for i := range s {
		if _, err := s.runOne(ctx, i); err != nil {
			return err
		}
	}
	s[0].sayf("shard %v is done; when all are, the same command without --shard prints the leaderboard", s[0].shard)
	return nil
}

func (s suite) forecast(ctx context.Context, format string) error {
	for _, b := range s {
		fmt.Fprintln(b.Stdout, doc.Printable(setUpName(b.spec)))
		err := b.forecast(ctx, format)
		b.runner.Close()
		if err != nil {
			return err
		}
		fmt.Fprintln(b.Stdout)
	}
	return nil
}

func (s suite) digest() string {
	hash := sha256.New()
	for _, b := range s {
		fmt.Fprintln(hash, b.digest())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// unfinished lists those of so many shards that have fits to do, and counts the fits.
func (s suite) unfinished(count int) (shards []int, fits int) {
	for _, b := range s {
		own, ownFits := b.runner.Unfinished(b.requests(), count)
		shards = append(shards, own...)
		fits += ownFits
	}
	slices.Sort(shards)
	return slices.Compact(shards), fits
}
