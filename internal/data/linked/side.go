package linked

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

var (
	trueWords  = []string{"1", "1.0", "1,0", "true", "t", "yes", "y"}
	falseWords = []string{"0", "0.0", "0,0", "false", "f", "no", "n"}
)

// readTruths has 1, 0 or NaN for each row of the file, or is nil. The question is what the column answers.
func readTruths(s selection, question string) ([]float64, error) {
	if len(s.columns) == 0 {
		return nil, nil
	}
	column := s.columns[0]
	truths := make([]float64, len(s.Rows))
	for row, text := range s.Texts(column) {
		switch word := strings.ToLower(text); {
		case slices.Contains(trueWords, word):
			truths[row] = 1
		case slices.Contains(falseWords, word):
		case s.Missing(row, column):
			truths[row] = math.NaN()
		default:
			const format = "does not say whether %s; write 1 or 0, true or false, or yes or no"
			return nil, s.Errorf(row, column, format, question)
		}
	}
	return truths, nil
}

// isTrue takes a missing value for false. It is nil for nil.
func isTrue(truths []float64) (flags []bool) {
	for _, v := range truths {
		flags = append(flags, v == 1)
	}
	return flags
}

// setTrusted keeps the entries of the rows in use.
func (d *Data) setTrusted(trusted []bool) {
	d.Trusted = picked(trusted, d.Used)
	count := len(slices.DeleteFunc(slices.Clone(d.Trusted), func(own bool) bool { return !own }))
	if trusted != nil {
		d.notef("%d of %d rows are trusted", count, len(d.Used))
	}
}

// setScores takes 0 for the score that a trusted row lacks, which nothing reads.
func (d *Data) setScores(scores []column) {
	if scores == nil {
		return
	}
	d.Scores = mat.NewDense(len(d.Used), len(scores), nil)
	for j, c := range scores {
		for i, v := range c.values {
			if !math.IsNaN(v) {
				d.Scores.Set(i, j, v)
			}
		}
	}
}

// setNumbers checks and keeps what the rows in use have of these. Any may be nil.
func (d *Data) setNumbers(probability, audit, weights []float64) error {
	d.Probability, d.Audit, d.Weights = probability, audit, weights
	return cmp.Or(d.checkProbability(), d.checkAudit(), d.checkWeights())
}

func (d *Data) isTrusted(i int) bool { return d.Trusted != nil && d.Trusted[i] }

// checkProbability takes 1 for a trusted row's.
func (d *Data) checkProbability() error {
	for i, v := range d.Probability {
		if v < 0 || v > 1 {
			return fmt.Errorf("--probability: row %d has %g; give a number from 0 to 1, or give the column as --scores",
				d.rowNumber(d.Used[i]), v)
		}
		if d.isTrusted(i) {
			d.Probability[i] = 1
		}
	}
	if d.Probability != nil && floats.Sum(d.Probability) == 0 {
		return errors.New("--probability is 0 in every row; give each link's probability of being right")
	}
	return nil
}

func (d *Data) checkAudit() error {
	if d.Audit == nil {
		return nil
	}
	var checked, wrong int
	for i, v := range d.Audit {
		if v == 0 && d.isTrusted(i) {
			return fmt.Errorf("row %d is trusted, but --audit says that its link is wrong; mend one of the two",
				d.rowNumber(d.Used[i]))
		}
		if !math.IsNaN(v) {
			checked++
			wrong += 1 - int(v)
		}
	}
	if checked == 0 {
		return errors.New("--audit has no value in any row that is used")
	}
	d.notef("the audit found %d of %d links wrong", wrong, checked)
	return nil
}

// checkWeights gives them a mean of 1, since only their ratios count.
func (d *Data) checkWeights() error {
	for i, v := range d.Weights {
		if v < 0 {
			return fmt.Errorf("--weights: row %d has %g; a weight cannot be negative", d.rowNumber(d.Used[i]), v)
		}
	}
	total := floats.Sum(d.Weights)
	if d.Weights != nil && total == 0 {
		return errors.New("--weights is 0 in every row")
	}
	for i, v := range d.Weights {
		d.Weights[i] = v / total * float64(len(d.Weights))
	}
	return nil
}

// setClusters takes a number from 0 for each row in use, or nil.
func (d *Data) setClusters(clusters []int) error {
	if clusters == nil {
		return nil
	}
	d.Cluster = clusters
	count := slices.Max(clusters) + 1
	if count == 1 {
		return errors.New("--cluster has one value in every row; intervals need at least two clusters")
	}
	d.notef("%d clusters", count)
	return nil
}
