package suite

import (
	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/show"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
)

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
