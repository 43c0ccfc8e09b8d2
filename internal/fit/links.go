package fit

import "slices"

const (
	// sure is the least probability at which a partner is proposed.
	sure = 0.9
	// doubtful is the probability below which a link is more likely wrong than right.
	doubtful = 0.5
)

// What became of a row's link.
const (
	Kept     = "kept"
	Doubtful = "doubtful"
	Relinked = "relinked"
	Dropped  = "dropped"
	// A Duplicate's responses belong to a row that has its own too.
	Duplicate = "duplicate"
	// An Unpaired row's ID is in only one of two files.
	Unpaired = "unpaired"
)

// Link is the verdict on one row of the file.
type Link struct {
	Status string
	// Probability is that the link is right as it stands. A Dropped row has none.
	Probability float64
	// Partner is the file's row, from 0, whose predictors go with this row's responses, if it has one.
	Partner            int
	PartnerProbability float64
}

// HasPartner reports whether the row's responses are known to be another's.
func (l Link) HasPartner() bool { return l.Status == Relinked || l.Status == Duplicate }

// Links has an entry for each row of the file, from the first fit that gives probabilities.
// That fit is nil if there is none.
func (r Result) Links() ([]Link, *Fit) {
	f := firstWithProbabilities(r.Fits)
	if f == nil {
		return nil, nil
	}
	links := slices.Repeat([]Link{{Status: Dropped}}, len(r.IDs))
	for i, row := range r.Used {
		link := Link{Status: Kept, Probability: f.InPlace[i]}
		if f.relinks(i) {
			link.Status = Relinked
			link.Partner = r.Used[f.Permutation[i]]
			link.PartnerProbability = f.LinkProbability[i]
		} else if link.Probability < doubtful {
			link.Status = Doubtful
		}
		links[row] = link
	}
	for _, d := range f.Inference.Duplicates {
		if link := &links[r.Used[d.Row]]; link.Status == Doubtful && d.Probability >= sure {
			link.Status, link.Partner, link.PartnerProbability = Duplicate, r.Used[d.Source], d.Probability
		}
	}
	return links, f
}

func firstWithProbabilities(fits []*Fit) *Fit {
	for _, f := range fits {
		if f.InPlace != nil {
			return f
		}
	}
	return nil
}

// relinks reports whether the fit is sure that this row of Y belongs to another row of X.
func (f *Fit) relinks(row int) bool {
	return f.LinkProbability != nil && f.Permutation[row] != row && f.LinkProbability[row] >= sure
}

// SurePartners counts the rows that the fit re-links with confidence.
func (f *Fit) SurePartners() (count int) {
	for row := range f.LinkProbability {
		if f.relinks(row) {
			count++
		}
	}
	return count
}
