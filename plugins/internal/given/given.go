// Package given holds a problem together with what the analyst has said of it: which rows may change
// places, which predictors stay with Y, and whether there is an intercept.
//
// A framework.Problem goes in, and [New] returns what the other parts of the mixture share.
package given

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// Data is a prepared problem. Nothing changes it.
type Data struct {
	framework.Problem
	// Design has the user's regressors: X, and then a column of ones if there is an intercept.
	Design *mat.Dense
	// Plain is least squares on X, and Full on Design.
	Plain, Full *lsq.Design
	// Blocks lists the rows of each block. Without blocks there is one of all the rows.
	Blocks [][]int
	// Partition keeps matches within blocks, and leaves in place the rows that are known to be right.
	Partition *assign.Partition
	// Parts lists its parts.
	Parts  [][]int
	partOf []int
}

// New prepares a problem.
func New(p framework.Problem) *Data {
	n, _ := p.X.Dims()
	d := &Data{Problem: p, Design: p.X, Plain: lsq.Factorize(p.X), partOf: make([]int, n)}
	d.Full = d.Plain
	if d.HasIntercept() {
		d.Design = rows.WithOnes(p.X)
		d.Full = lsq.Factorize(d.Design)
	}
	d.Blocks = assign.NewPartition(p.Blocks(), nil).Parts(n)
	d.Partition = assign.NewPartition(p.Blocks(), knownRight(p))
	d.Parts = d.Partition.Parts(n)
	for part, members := range d.Parts {
		for _, i := range members {
			d.partOf[i] = part
		}
	}
	return d
}

// knownRight marks the rows that are trusted or have passed an audit, or is nil.
func knownRight(p framework.Problem) []bool {
	right := p.Trusted()
	audit := p.Numbers(framework.Audit)
	if right == nil && audit != nil {
		right = make([]bool, len(audit))
	}
	for i, verdict := range audit {
		right[i] = right[i] || verdict == 1
	}
	return right
}

// Rows counts those of X.
func (d *Data) Rows() int { return len(d.partOf) }

// Lost counts the rows that Y is shorter by. Only the searches for a full shuffle take such problems.
func (d *Data) Lost() int { return d.Rows() - d.Y.RawMatrix().Rows }

// HasForeign reports whether some rows of Y may have no partner.
func (d *Data) HasForeign() bool { return d.Inputs[framework.Foreign] != nil }

// OneToOne reports whether every row of X and of Y has a partner.
func (d *Data) OneToOne() bool { return d.Lost() == 0 && !d.HasForeign() }

// HasIntercept reports whether Design has a column more than X.
func (d *Data) HasIntercept() bool { return d.Inputs[framework.Intercept] != nil }

// PartOf is the number of a row's part.
func (d *Data) PartOf(row int) int { return d.partOf[row] }

// TypicalPart is the number of rows in the part of an average row.
func (d *Data) TypicalPart() (size float64) {
	for _, part := range d.Parts {
		size += float64(len(part)) * float64(len(part)) / float64(d.Rows())
	}
	return size
}

// Covariates returns the columns of Design, from the first up to the end, that stay with Y.
func (d *Data) Covariates() (first, end int) {
	_, end = d.X.Dims()
	if w := d.Inputs[framework.Covariates]; w != nil {
		return end - w.RawMatrix().Cols, end
	}
	return end, end
}

// HasCovariates reports whether any predictor or offset stays with Y.
func (d *Data) HasCovariates() bool {
	return d.Inputs[framework.Covariates] != nil || d.Inputs[framework.Offset] != nil
}

// Sides splits Design into the columns that a wrong link parts from Y, and those that stay with it, or nil.
func (d *Data) Sides() (moving, staying *mat.Dense) {
	first, end := d.Covariates()
	if first == end {
		return d.Design, nil
	}
	_, all := d.Design.Dims()
	moving = rows.Beside(rows.Columns(d.Design, 0, first), rows.Columns(d.Design, end, all))
	return moving, rows.Columns(d.Design, first, end)
}

// Linked has the regressors that go with each row of Y under a permutation.
func (d *Data) Linked(perm []int) *mat.Dense {
	x := rows.Pick(d.Design, perm)
	first, end := d.Covariates()
	for i := range perm {
		copy(x.RawRowView(i)[first:end], d.Design.RawRowView(i)[first:end])
	}
	return x
}

// WithCovariatesOf has each row's regressors, were it linked to the responses of its partner.
func (d *Data) WithCovariatesOf(partners []int) *mat.Dense {
	first, end := d.Covariates()
	if first == end {
		return d.Design
	}
	x := mat.DenseCopyOf(d.Design)
	for i, j := range partners {
		copy(x.RawRowView(i)[first:end], d.Design.RawRowView(j)[first:end])
	}
	return x
}

// SamplingWeights are all 1 unless they are told.
func (d *Data) SamplingWeights() []float64 {
	if weights := d.Numbers(framework.Weights); weights != nil {
		return weights
	}
	return rows.Ones(d.Rows())
}

// Warnings are the design's, and then some more.
func (d *Data) Warnings(more ...string) []string { return slices.Concat(d.Plain.Warnings(), more) }
