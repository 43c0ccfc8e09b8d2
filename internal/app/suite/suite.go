// Package suite is the commands that run several studies together: compare suite, and compare submit, for
// which a study file is a suite of one. Start at [Run].
package suite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/app/run"
	"github.com/unshuffle/unshuffle/internal/app/show"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Request is that of compare suite. Its Estimators run beside each set-up's own.
type Request struct {
	bench.Request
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
	specs, err := loadAll(r.Names)
	switch {
	case err != nil:
		return err
	case r.List:
		return a.ShowDocument(report.SetUps(group.Keys(specs, describeSetUp)))
	case r.Print && len(specs) != 1:
		return errors.New("--print writes one set-up; name it, as in compare suite partial --print")
	case r.Print:
		_, err := io.WriteString(a.Stdout, specs[0].Text)
		return err
	}
	benches, err := open(ctx, a, specs, r)
	if err != nil {
		return err
	}
	if r.DryRun {
		return benches.forecast(ctx)
	}
	result := leaderboard.Leaderboard{Yours: []string{a.Defaults.Recommended}}
	if r.Estimators != nil && r.Shard.Count == 0 {
		yours, err := a.Resolve(ctx, r.Estimators, r.Settings)
		if err != nil {
			return err
		}
		result.Yours = app.Labels(yours)
	}
	series, errRun := benches.run(ctx, &result, r.Quick)
	if errRun == nil && r.Shard.Count > 0 {
		a.Sayf("shard %v is done; when all are, the same command without --shard prints the leaderboard", r.Shard)
	}
	if result.Boards == nil {
		return errRun
	}
	if err := errors.Join(errRun, a.Show(report.Leaderboard(result))); err != nil {
		return err
	}
	return cmp.Or(benches.writePage(r.HTML, result, series), app.FailedEveryTrial(result.AlwaysFailed()))
}

// open finds all that is wrong with any set-up before the first one runs.
func open(ctx context.Context, a app.App, specs []study.Spec, r Request) (suite, error) {
	for i, spec := range specs {
		specs[i] = asSetUp(a, spec, r.Estimators, r.Quick)
	}
	r.Estimators = nil // They are now among each set-up's own.
	benches, err := bench.OpenAll(ctx, a, specs, r.Request)
	for _, b := range benches {
		_, errScore := b.KnownShare(b.Spec.SetUp.Score)
		err = cmp.Or(err, errScore, b.CheckPage(r.HTML))
	}
	return benches, err
}

// run adds a board for each set-up that it finishes. A shard adds none.
func (s suite) run(ctx context.Context, result *leaderboard.Leaderboard, quick bool) (all []record.Series, _ error) {
	for i, b := range s {
		b.Sayf("%s (%d of %d)", setUpName(b.Spec), i+1, len(s))
		series, err := b.Run(ctx)
		if err != nil {
			return all, err
		}
		if b.Shard.Count > 0 {
			continue
		}
		summarized := b.Summarize(series, false)
		setUp := describeSetUp(b.Spec)
		setUp.Quick, setUp.Trials, setUp.Seed = quick, b.Trials, b.Seed
		setUp.Score, err = bench.FindShare(summarized.Metrics, b.Spec.SetUp.Score)
		if err != nil {
			return all, err
		}
		result.Boards = append(result.Boards, leaderboard.New(setUp, series, summarized))
		all = append(all, series...)
	}
	return all, nil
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

// writePage has the verdicts, and then each set-up's table and curves.
func (s suite) writePage(path string, result leaderboard.Leaderboard, series []record.Series) error {
	if path == "" {
		return nil
	}
	page := doc.Page{Title: "Unshuffle leaderboard", Lead: report.Verdicts(result)}
	var runs []store.Run
	for i, board := range result.Boards {
		curves := show.StudyFigures(s[i].Spec, board.Report)
		if curves == nil {
			curves = []figure.Spec{{Plot: figure.Curve, Metric: board.Score.Name}}
		}
		figures, err := show.PageFigures(s[i].App, curves, board.Report)
		if err != nil {
			return err
		}
		table := report.BoardSection(board)
		table.Notes = append(table.Notes, report.Sources(board.SetUp)...)
		chapter := doc.Chapter{Title: board.Name, Tables: doc.Document{table}, Figures: figures}
		page.Chapters = append(page.Chapters, chapter)
		runs = append(runs, s[i].Provenance(false))
	}
	page.Chapters = append(page.Chapters, doc.Chapter{Title: "Provenance", Tables: show.Provenance(runs, series)})
	return app.WriteOutput(path, page.Write)
}
