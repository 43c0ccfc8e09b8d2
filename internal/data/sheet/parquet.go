package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

func (t *Table) readParquet(content string) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // The library panics on some damaged files.
			err = fmt.Errorf("%v", cause)
		}
		if _, isLimit := errors.AsType[limitError](err); err != nil && !isLimit {
			err = fmt.Errorf("not a Parquet file that can be read (%w); write it again, or save it as CSV", err)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", t.File, err)
		}
	}()
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	columns := t.flatColumns(file)
	if err := checkParquetSize(file, len(columns)); err != nil {
		return err
	}
	t.options.Decimal = '.'
	t.Rows = make([]Row, file.NumRows())
	for i := range t.Rows {
		t.Rows[i] = Row{Line: i + 1, cells: make([]string, len(columns))}
	}
	for j, column := range columns {
		if err := t.readColumn(j, column); err != nil {
			return err
		}
	}
	return nil
}

// flatColumns names and returns those that have one value for each row.
func (t *Table) flatColumns(file *parquet.File) (columns []*parquet.Column) {
	for _, column := range file.Root().Columns() {
		if !column.Leaf() || column.Repeated() {
			t.notef("the column %.60s holds lists or records, and is passed over", column.Name())
			continue
		}
		if _, isHalf := logicalType(column.Type()).(*format.Float16Type); isHalf {
			t.notef("the column %.60s holds 16-bit numbers, and is passed over; write it with 32 bits", column.Name())
			continue
		}
		// pandas stores its index under such a name.
		if strings.HasPrefix(column.Name(), "__index_level_") {
			t.Unnamed = append(t.Unnamed, len(columns))
		}
		columns = append(columns, column)
		t.Names = append(t.Names, unquote(column.Name()))
	}
	return columns
}

func checkParquetSize(file *parquet.File, columns int) error {
	if file.NumRows() <= 0 || columns == 0 {
		return errors.New("it has no rows")
	}
	if file.NumRows() > int64(maxCells/columns) {
		return errTooManyCells
	}
	var size int64
	for _, group := range file.Metadata().RowGroups {
		size += min(group.TotalByteSize, MaxBytes+1)
	}
	if size > MaxBytes {
		return errTooLarge
	}
	return nil
}

func (t *Table) readColumn(j int, column *parquet.Column) error {
	pages := column.Pages()
	defer pages.Close()
	textOf := textsOf(column.Type())
	values := make([]parquet.Value, 1024)
	for row := 0; row < len(t.Rows); {
		page, err := pages.ReadPage()
		if err != nil {
			return err
		}
		for reader := page.Values(); err == nil; {
			var count int
			count, err = reader.ReadValues(values)
			for _, v := range values[:count] {
				if !v.IsNull() {
					t.Rows[row].cells[j] = textOf(v)
				}
				row++
			}
		}
		parquet.Release(page)
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

func logicalType(kind parquet.Type) any {
	return cmp.Or(kind.LogicalType(), &format.LogicalType{}).Value
}

// textsOf spells values as a workbook's are: a date or an instant is its number of days, and a boolean is 0 or 1.
func textsOf(kind parquet.Type) func(parquet.Value) string {
	switch logical := logicalType(kind).(type) {
	case *format.DecimalType:
		return func(v parquet.Value) string { return fmt.Sprintf("%ve%d", unscaled(v), -logical.Scale) }
	case *format.DateType:
		return func(v parquet.Value) string { return floatText(float64(v.Int32()) + daysTo1970) }
	case *format.TimestampType:
		perDay := float64(secondsPerDay * time.Second / logical.Unit.Value.Duration())
		return func(v parquet.Value) string { return floatText(float64(v.Int64())/perDay + daysTo1970) }
	case *format.IntType:
		if !logical.IsSigned {
			mask := uint64(math.MaxUint64) >> (64 - int(logical.BitWidth))
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64()&mask, 10) }
		}
	}
	if kind.Kind() != parquet.ByteArray {
		return plainValueText
	}
	// A dictionary stores a text once, however many rows repeat it, and so must we.
	texts := map[string]string{}
	return func(v parquet.Value) string {
		text, known := texts[string(v.ByteArray())]
		if !known {
			stored := string(v.ByteArray())
			text = strings.TrimSpace(stored)
			texts[stored] = text
		}
		return text
	}
}

func plainValueText(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Boolean:
		return bitText(v.Boolean())
	case parquet.Float:
		return floatText(float64(v.Float()))
	case parquet.Double:
		return floatText(v.Double())
	case parquet.Int32, parquet.Int64:
		return v.String()
	case parquet.Int96: // Spark writes an instant so, as the nanoseconds of a day and then its Julian number.
		const julian1970 = 2440588
		parts := v.Int96()
		nanoseconds := uint64(parts[1])<<32 | uint64(parts[0])
		return floatText(float64(parts[2]) - julian1970 + float64(nanoseconds)/(secondsPerDay*1e9) + daysTo1970)
	default:
		return fmt.Sprintf("bytes %x", v.Bytes()) // This can be an ID, and never passes for a number.
	}
}

// floatText writes a whole number out, since it may be an ID.
func floatText(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// unscaled is a decimal's digits, which bytes hold in two's complement with the highest first.
func unscaled(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	bytes := v.ByteArray()
	digits := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && bytes[0] >= 0x80 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return digits
}
