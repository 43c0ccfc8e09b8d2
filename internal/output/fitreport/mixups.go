package fitreport

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// mostMixUps keeps a file with many wrong links from filling the screen.
const mostMixUps = 30

// mixUps names the rows whose responses are not their own. It is for joined files and for many responses, where
// they are what the user came for.
func mixUps(r fit.Result) doc.Document {
	links, from := r.Links()
	if from == nil || from.Doubts != nil || !r.Joined && len(r.YNames) <= mostShown {
		return nil
	}
	name := func(row int) string { return cmp.Or(r.IDs[row], fmt.Sprint("row ", r.RowNumber(row))) }
	s := doc.Section{Header: []string{"responses of", "status", "belong to", "probability"}, TextColumns: 3}
	for row, link := range links {
		switch {
		case link.HasPartner():
			status := link.Status
			if back := links[link.Partner]; back.Status == fit.Relinked && back.Partner == row {
				status = "swapped"
			}
			s.Rows = append(s.Rows, []string{name(row), status, name(link.Partner), chanceOf(link.PartnerProbability)})
		case link.Status == fit.Doubtful:
			wrong := chanceOf(1 - link.Probability)
			s.Rows = append(s.Rows, []string{name(row), link.Status, "another, unknown", wrong})
		}
	}
	s.Title = fmt.Sprintf("Mix-ups by %s: %d of %s", from.Label, len(s.Rows), doc.Count(len(r.Used), "row"))
	if s.Rows == nil {
		s.Header = nil
	}
	if len(s.Rows) > mostMixUps {
		s.Rows = s.Rows[:mostMixUps]
		s.Note(fmt.Sprintf("These are the first %d; --links FILE writes them all.", mostMixUps))
	}
	return doc.Document{s}
}

func chanceOf(probability float64) string { return strconv.FormatFloat(probability, 'f', 3, 64) }
