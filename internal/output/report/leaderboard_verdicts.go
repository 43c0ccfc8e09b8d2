package report

import (
	"fmt"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// verdictPhrases are in the order of a verdict. Each goes before a list of set-ups.
var verdictPhrases = []struct {
	standing leaderboard.Standing
	phrase   string
}{
	{leaderboard.Wins, "wins in"},
	{leaderboard.Ties, "ties in"},
	{leaderboard.Loses, "loses in"},
	{leaderboard.Undecided, "has too few trials for a verdict in"},
	{leaderboard.Unsolved, "fails like all the others in"},
	{leaderboard.Oracle, "is told the answer, and does not compete, in"},
	{leaderboard.NotApplicable, "has no score in"},
}

// Verdicts explains the tables, and then says where each of the user's estimators wins, ties and loses.
func Verdicts(l leaderboard.Leaderboard) doc.Document {
	d := doc.Document{doc.Remarks(leaderboardKey)}
	for _, label := range l.Yours {
		s := doc.Section{
			Title:       "How " + label + " does",
			Header:      []string{"set-up", "verdict", "best other", "its score", "own score"},
			TextColumns: 3,
		}
		for _, b := range l.Boards {
			if own := b.Entry(label); own != nil {
				s.Rows = append(s.Rows, verdictRow(b, *own))
				s.Notes = append(s.Notes, unansweredNote(b, *own)...)
			}
		}
		setUps := l.Verdict(label)
		var parts []string
		for _, verdict := range verdictPhrases {
			if names := setUps[verdict.standing]; names != nil {
				parts = append(parts, verdict.phrase+" "+strings.Join(names, ", "))
			}
		}
		if parts != nil {
			s.Note(label + " " + strings.Join(parts, "; ") + ".")
			d = append(d, s)
		}
	}
	return d
}

// unansweredNote says so if an estimator wins over one that did not answer every trial.
func unansweredNote(b leaderboard.Board, own leaderboard.Entry) []doc.Note {
	other := b.BestBut(own.Label)
	if own.Standing != leaderboard.Wins || other == nil || other.Failed+other.Declined+other.Missing == 0 {
		return nil
	}
	const text = "In %s, %s gave no answer in %s, which count against it."
	unanswered := doc.Count(other.Failed+other.Declined+other.Missing, "trial")
	return []doc.Note{{Text: fmt.Sprintf(text, b.Name, other.Label, unanswered)}}
}

func verdictRow(b leaderboard.Board, own leaderboard.Entry) []string {
	rival, score := doc.Absent, doc.Absent
	if other := b.BestBut(own.Label); other != nil {
		rival, score = other.Label, MetricValue(b.Score, other.Score.Estimate)
	}
	verdict := strings.ReplaceAll(string(own.Standing), "_", " ")
	return []string{b.Name, verdict, rival, score, MetricValue(b.Score, own.Score.Estimate)}
}

// SetUps describes those of a suite.
func SetUps(setUps []leaderboard.SetUp) (d doc.Document) {
	for _, setUp := range setUps {
		s := doc.Section{Title: setUp.Name + ", version " + setUp.Version}
		s.Note(setUp.About)
		s.Notes = append(s.Notes, Sources(setUp)...)
		d = append(d, s)
	}
	return d
}

// Sources says what a set-up follows, and how it differs.
func Sources(setUp leaderboard.SetUp) (notes []doc.Note) {
	for _, part := range [][2]string{{"Follows: ", setUp.Follows}, {"Differs: ", setUp.Differs}} {
		if part[1] != "" {
			notes = append(notes, doc.Note{Text: part[0] + part[1]})
		}
	}
	return notes
}
