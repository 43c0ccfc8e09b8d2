package pluginreport

import (
	"fmt"
	"strconv"
	"time"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/runner"
)

// Forecast lays out a dry run. An adaptive run may stop sooner.
func Forecast(f runner.Forecast, workers int, adaptive bool) doc.Document {
	s := doc.Section{
		Title:       "Dry run: nothing was stored",
		Header:      []string{"estimator", "trials to do", "trials stored", "fitting time"},
		TextColumns: 1,
	}
	bound := "about"
	if adaptive {
		bound = "at most about"
	}
	for _, e := range f.Estimators {
		s.Rows = append(s.Rows, []string{e.Label, strconv.Itoa(e.ToDo), strconv.Itoa(e.Stored), roughTime(e.Seconds)})
		if e.Failure != nil {
			s.Note(fmt.Sprintf("%s failed in the pilot (%s): %s", e.Label, e.Failure.Cause, e.Failure.Message))
			if e.Failure.Cause == plugin.CauseTimeout {
				bound = "unknown, but likely over"
			}
		}
	}
	closing := "Nothing to do."
	if f.Cells > 0 {
		closing = fmt.Sprintf("Expected time with %s: %s %s, from a pilot of %d of %s.",
			doc.Count(workers, "worker"), bound, roughTime(f.Seconds), f.Piloted, doc.Count(f.Cells, "cell"))
	}
	return doc.Document{s, doc.Remarks(closing)}
}

func roughTime(seconds float64) string {
	step := time.Second
	if seconds < 10 {
		step = 10 * time.Millisecond
	}
	return time.Duration(min(seconds, 9e9) * float64(time.Second)).Round(step).String()
}
