package report

import (
	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

type leaderboardJSON struct {
	SetUps []boardJSON `json:"setups"`
	// Verdicts lists the set-ups, by label and standing.
	Verdicts map[string]map[leaderboard.Standing][]string `json:"verdicts"`
}

type boardJSON struct {
	Name       string      `json:"name"`
	Version    string      `json:"version"`
	About      string      `json:"about"`
	Follows    string      `json:"follows"`
	Differs    string      `json:"differs"`
	Quick      bool        `json:"quick"`
	Metric     string      `json:"metric"`
	Trials     int         `json:"trials"`
	Seed       uint64      `json:"seed"`
	Estimators []entryJSON `json:"estimators"`
	Cells      []object    `json:"cells"`
}

type entryJSON struct {
	Label    string               `json:"estimator"`
	Told     []string             `json:"told"`
	Standing leaderboard.Standing `json:"standing"`
	Score    doc.Float            `json:"score"`
	Low      doc.Float            `json:"low"`
	High     doc.Float            `json:"high"`
	HolmP    doc.Float            `json:"p_holm"`
	Seconds  doc.Float            `json:"seconds"`
	Failed   int                  `json:"failed"`
	Declined int                  `json:"not_applicable"`
	Missing  int                  `json:"missing"`
}

func jsonLeaderboard(l leaderboard.Leaderboard) leaderboardJSON {
	out := leaderboardJSON{Verdicts: map[string]map[leaderboard.Standing][]string{}}
	for _, label := range l.Yours {
		out.Verdicts[label] = l.Verdict(label)
	}
	for _, b := range l.Boards {
		board := boardJSON{
			Name: b.Name, Version: b.Version, About: b.About, Follows: b.Follows, Differs: b.Differs, Quick: b.Quick,
			Metric: b.Score.Name, Trials: b.Trials, Seed: b.Seed, Cells: jsonReport(b.Report).Cells,
		}
		for _, e := range b.Entries {
			board.Estimators = append(board.Estimators, entryJSON{
				Label: e.Label, Told: e.Told.Names(), Standing: e.Standing,
				Score: doc.Float(e.Score.Estimate), Low: doc.Float(e.Score.Low), High: doc.Float(e.Score.High),
				HolmP: doc.Float(e.HolmP), Seconds: doc.Float(e.Seconds),
				Failed: e.Failed, Declined: e.Declined, Missing: e.Missing,
			})
		}
		out.SetUps = append(out.SetUps, board)
	}
	return out
}

func leaderboardFrame(l leaderboard.Leaderboard) *doc.Frame {
	f := doc.NewFrame(
		"setup", "version", "quick", "estimator", "told", "standing", "metric", "score", "low", "high", "p_holm",
		"seconds", "points", "trials", "seed", "failed", "not_applicable", "missing",
	)
	for _, b := range l.Boards {
		for _, e := range b.Entries {
			f.Add(
				b.Name, b.Version, b.Quick, e.Label, string(e.Told), string(e.Standing), b.Score.Name,
				e.Score.Estimate, e.Score.Low, e.Score.High, e.HolmP,
				e.Seconds, len(b.Report.Blocks), b.Trials, b.Seed, e.Failed, e.Declined, e.Missing,
			)
		}
	}
	return f
}
