// Package linked turns the columns of a user's files into a regression problem.
//
// A [Source] goes in, and [Data] come out: complete rows, centred and scaled, with their side information.
// Start at [Load]. The packages' [Arrays] take the same steps from the rows in use on.
package linked

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/sheet"
)

// Source says what to read. Its lists of columns are as the user wrote them.
type Source struct {
	// YFile, if given, has the responses, with its rows in the order claimed.
	File, YFile           string
	X, Y, ID, Text, WithY string
	// Join, if given, is the column of IDs by which the two files' rows are paired.
	Join string
	// Family is "" unless the user has named one.
	Family string
	// Side has the columns of each role, by its name.
	Side map[string]string
	sheet.Options
	// Raw leaves the numbers untouched: no centring, no scaling and no intercept.
	Raw bool
	// KeepAliased keeps the columns that add nothing to those before them.
	KeepAliased bool
	// Given, if set, stands in for the files and the lists.
	Given *Arrays
}

// Data is the complete rows, as estimators get them.
type Data struct {
	X, Y           *mat.Dense
	XNames, YNames []string
	// XColumns has the place of each column of X among the given arrays.
	XColumns []int
	// Aliases are the columns that were left out of X.
	Aliases []Alias
	// XUnits and YUnits lead back to the file's numbers.
	XUnits, YUnits Units
	Family         *data.Family
	// LikelyFamily, if the user has named none, is one that the responses suggest, or "".
	LikelyFamily string
	// Intercept is false for raw data, and in a Cox model.
	Intercept bool
	data.Side
	// BlockBy names the columns behind the blocks.
	BlockBy string
	// WithY counts the last columns of X, which stay with Y.
	WithY int
	// IDs has an entry for each row of the file, and Used lists the complete ones.
	IDs   []string
	Used  []int
	Notes []string
	// RowNotes are those that quote a single row.
	RowNotes []string
	// Unpaired has the rows of either file whose ID the other lacks.
	Unpaired []Unpaired
	Joined   bool
	// Hash covers the numbers as the file has them. No arithmetic comes before it, so every
	// processor gives the same.
	Hash string

	// rowNumbers is nil unless the user's numbers for the rows are other than their places, from 1.
	rowNumbers                       []int
	fromArrays, centred, keepAliased bool
	// unused lists the columns of the file that have no role.
	unused []place
}

// Units has a file's value as Centre + Scale × the estimators' value, by column.
type Units struct{ Centre, Scale []float64 }

type column struct {
	name   string
	values []float64
	withY  bool
	index  int
}

// Load reads and checks the data.
func Load(s Source) (*Data, error) {
	if s.Given != nil {
		return s.Given.load(s)
	}
	d := newData(s)
	xTable, yTable, err := d.readTables(s)
	if err != nil {
		return nil, err
	}
	s.ID = cmp.Or(s.ID, s.Join)
	chosen, err := choose(s, xTable, yTable)
	if err != nil {
		return nil, err
	}
	if err := chosen.use(); err != nil {
		return nil, err
	}
	d.unused = chosen.unused()
	d.readIDs(s.ID, chosen)
	truths, err := chosen.readTruths()
	if err != nil {
		return nil, err
	}
	if err := d.findCompleteRows(chosen, truths[framework.Trusted]); err != nil {
		return nil, err
	}
	x, y, err := d.read(chosen, truths)
	if err != nil {
		return nil, err
	}
	var fileNotes []string
	for _, t := range chosen.tables() {
		fileNotes = append(fileNotes, t.Notes...)
	}
	d.Notes = append(fileNotes, d.Notes...)
	return d, d.prepare(s, x, y)
}

func newData(s Source) *Data {
	d := &Data{Family: data.FindFamily(s.Family), centred: !s.Raw, keepAliased: s.KeepAliased}
	d.Intercept = d.centred && d.Family.Mean != nil
	return d
}

// readTables returns one table twice if there is no second file.
func (d *Data) readTables(s Source) (xTable, yTable *sheet.Table, err error) {
	if s.Join != "" && s.YFile == "" {
		return nil, nil, errors.New("--join pairs two files; name that of the responses with --y-file")
	}
	xTable, err = sheet.Read(s.File, s.Options)
	if err != nil || s.YFile == "" {
		return xTable, xTable, err
	}
	yTable, err = sheet.Read(s.YFile, s.Options)
	if err != nil {
		return nil, nil, err
	}
	if s.Join != "" {
		return xTable, yTable, d.join(s.Join, xTable, yTable)
	}
	return xTable, yTable, sheet.Pair(xTable, yTable)
}

// RowNumber is that by which the user knows a row, given its place among the IDs.
func (d *Data) RowNumber(row int) int {
	if d.rowNumbers != nil {
		return d.rowNumbers[row]
	}
	return row + 1
}

// Option spells a role or another option as the user would write it: as a flag, or for arrays as an argument.
func (d *Data) Option(name string) string {
	if d.fromArrays {
		return name
	}
	return flagOf(name)
}

func flagOf(name string) string {
	if role := data.FindRole(name); role != nil {
		name = role.Option()
	}
	return "--" + data.FlagName(name)
}

func (d *Data) notef(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}
