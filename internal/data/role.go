package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
)

// Role is what some columns beside X and Y may say of each row.
type Role struct {
	// Name is that of its input to estimators, and of its argument in the packages.
	Name string
	// Key is its flag's, if that is another.
	Key  string
	Help string

	Holds Content
	Gaps  Gaps
	// Rate means that it gives the rate of wrong links, which only one thing may do.
	Rate bool
	// Prepare, if set, checks the values and may change them. It returns a note, or "".
	Prepare func(RoleValues) (note string, err error)
	// Offered says in which cells of a study estimators can have it. If it is set, a generator may return it.
	Offered func(Cell) bool
}

// Content says what a role's columns hold. The packages know these words.
type Content string

// The contents. Labels and Predictors may take several columns.
const (
	// Labels become numbers from 0, which are equal for the rows that agree in every column.
	Labels Content = "labels"
	// Truths are yes or no, and become 1 or 0.
	Truths  Content = "truths"
	Numbers Content = "numbers"
	// Predictors are numbers, or categories that become indicators.
	Predictors Content = "predictors"
)

// Gaps says what becomes of a row without a value. The packages know these words.
type Gaps string

// The choices.
const (
	Dropped       Gaps = "dropped"
	KeptIfTrusted Gaps = "kept if trusted"
	Kept          Gaps = "kept"
)

// RoleValues are a role's values in the rows in use, row by row, with NaN for a gap.
type RoleValues struct {
	Values []float64
	// Option is what the user calls the role, and Columns names the columns that have it.
	Option, Columns string
	// Rows has the number by which the user knows each row, and Trusted says whether it is.
	Rows    []int
	Trusted []bool
}

// Roles is the one table of them. Flags, the file reader, the packages, plugins and reports all read it.
var Roles = []*Role{
	{
		Name: framework.Blocks, Key: BlockBy, Holds: Labels, Gaps: Dropped, Prepare: describeBlocks,
		Help:    "`columns` whose equal values make the blocks, within which alone rows move",
		Offered: Cell.TellsBlocks,
	},
	{
		Name: framework.Trusted, Holds: Truths, Gaps: Kept, Prepare: countTrusted,
		Help:    "the `column` that is 1 or true where a link is known to be right",
		Offered: func(c Cell) bool { return c.Text(Trusted) != "" || c.Gives(framework.Trusted) },
	},
	{
		Name: framework.LinkScores, Holds: Predictors, Gaps: KeptIfTrusted, Prepare: fillGaps,
		Help:    "`columns` that may predict a wrong link, such as the linker's score",
		Offered: func(c Cell) bool { return c.Gives(framework.LinkScores) },
	},
	{
		Name: framework.Probability, Holds: Numbers, Gaps: KeptIfTrusted, Rate: true, Prepare: checkProbability,
		Help: "the `column` with each link's probability of being right",
	},
	{
		Name: framework.Audit, Holds: Truths, Gaps: Kept, Rate: true, Prepare: checkAudit,
		Help: "the `column` of a random check: true where right, false where wrong, else missing",
	},
	{
		Name: framework.Cluster, Holds: Labels, Gaps: Dropped, Prepare: countClusters,
		Help: "rows with equal values in these `columns` may be dependent",
	},
	{
		Name: framework.Weights, Holds: Numbers, Gaps: Dropped, Prepare: scaleWeights,
		Help: "the `column` of sampling weights",
	},
	{
		Name: framework.Event, Holds: Truths, Gaps: Dropped, Prepare: countEvents,
		Help: "for cox, the `column` that is true where the time in --y is an event, and false where it is censored",
	},
	{
		Name: framework.Offset, Holds: Numbers, Gaps: Dropped,
		Help: "the `column` that is added to the linear predictor; it stays with the responses",
	},
}

// FindRole returns nil for a name that is not in the table.
func FindRole(name string) *Role {
	i := slices.IndexFunc(Roles, func(r *Role) bool { return r.Name == name })
	if i < 0 {
		return nil
	}
	return Roles[i]
}

// Option is the name of its flag, with _ for -.
func (r *Role) Option() string { return cmp.Or(r.Key, r.Name) }

// Several reports whether it may take more than one column.
func (r *Role) Several() bool { return r.Holds == Labels || r.Holds == Predictors }

// Needed reports whether a row must have a value.
func (r *Role) Needed(trusted bool) bool {
	return r.Gaps == Dropped || r.Gaps == KeptIfTrusted && !trusted
}

func describeBlocks(r RoleValues) (string, error) {
	sizes := make([]int, int(floats.Max(r.Values))+1)
	for _, block := range r.Values {
		sizes[int(block)]++
	}
	alone := len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size > 1 }))
	text := fmt.Sprintf("blocks by %s: %d", r.Columns, len(sizes))
	if alone == 0 {
		ends := slices.Compact([]string{strconv.Itoa(slices.Min(sizes)), strconv.Itoa(slices.Max(sizes))})
		return fmt.Sprintf("%s, of %s rows", text, strings.Join(ends, " to ")), nil
	}
	const format = "%s, of up to %d rows; %d are alone in their block, " +
		"so any wrong partner of theirs is not in the file"
	return fmt.Sprintf(format, text, slices.Max(sizes), alone), nil
}

// fillGaps takes 0 for a missing value.
func fillGaps(r RoleValues) (string, error) {
	for i, v := range r.Values {
		if math.IsNaN(v) {
			r.Values[i] = 0
		}
	}
	return "", nil
}

func countTrusted(r RoleValues) (string, error) {
	_, err := fillGaps(r)
	return fmt.Sprintf("%.0f of %d rows are trusted", floats.Sum(r.Values), len(r.Rows)), err
}

// checkProbability takes 1 for a trusted row's.
func checkProbability(r RoleValues) (string, error) {
	for i, v := range r.Values {
		if v < 0 || v > 1 {
			return "", fmt.Errorf("%s: row %d has %g; give a number from 0 to 1, or give the column as scores",
				r.Option, r.Rows[i], v)
		}
		if r.Trusted[i] {
			r.Values[i] = 1
		}
	}
	if floats.Sum(r.Values) == 0 {
		return "", errors.New(r.Option + " is 0 in every row; give each link's probability of being right")
	}
	return "", nil
}

func checkAudit(r RoleValues) (string, error) {
	var checked, wrong int
	for i, v := range r.Values {
		if v == 0 && r.Trusted[i] {
			return "", fmt.Errorf("row %d is trusted, but %s says that its link is wrong; mend one of the two",
				r.Rows[i], r.Option)
		}
		if !math.IsNaN(v) {
			checked++
			wrong += 1 - int(v)
		}
	}
	if checked == 0 {
		return "", errors.New(r.Option + " has no value in any row that is used")
	}
	return fmt.Sprintf("the audit found %d of %d links wrong", wrong, checked), nil
}

func countClusters(r RoleValues) (string, error) {
	count := int(floats.Max(r.Values)) + 1
	if count == 1 {
		return "", errors.New(r.Option + " has one value in every row; intervals need at least two clusters")
	}
	return fmt.Sprintf("%d clusters", count), nil
}

func countEvents(r RoleValues) (string, error) {
	events := floats.Sum(r.Values)
	if events == 0 {
		return "", errors.New(r.Option + " shows no event in any row that is used, so there is no hazard to fit")
	}
	return fmt.Sprintf("%.0f of %d times are events", events, len(r.Rows)), nil
}

// scaleWeights gives them a mean of 1, since only their ratios count.
func scaleWeights(r RoleValues) (string, error) {
	if i := floats.MinIdx(r.Values); r.Values[i] < 0 {
		return "", fmt.Errorf("%s: row %d has %g; a weight cannot be negative", r.Option, r.Rows[i], r.Values[i])
	}
	total := floats.Sum(r.Values)
	if total == 0 {
		return "", errors.New(r.Option + " is 0 in every row")
	}
	for i, v := range r.Values {
		r.Values[i] = v / total * float64(len(r.Values))
	}
	return "", nil
}
