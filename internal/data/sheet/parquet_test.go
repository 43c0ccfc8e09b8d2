package sheet

import (
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/stretchr/testify/require"
)

func parquetFile[T any](rows []T, options ...parquet.WriterOption) string {
	var file strings.Builder
	if err := parquet.Write(&file, rows, options...); err != nil {
		panic(err)
	}
	return file.String()
}

func parquetReadings() map[string]reading {
	type plain struct {
		ID    int64
		Dose  *float64
		Ward  string `parquet:",dict"`
		Died  bool
		Count uint32
	}
	type dated struct {
		Day   int32     `parquet:",date"`
		At    time.Time `parquet:",timestamp(microsecond)"`
		Spark deprecated.Int96
		Price int64 `parquet:",decimal(2:10)"`
	}
	type nested struct {
		Codes []int32 `parquet:",list"`
		Age   int32
	}
	plainRows := []plain{{1 << 60, new(0.25), " a ", true, 1 << 31}, {2, nil, "b", false, 0}}
	const plainTable = "ID|Dose|Ward|Died|Count / 1152921504606846976|0.25|a|1|2147483648 / 2||b|0|0"
	// Each of these is the first day of 2000, which Excel counts as 36526, and the last two are at noon.
	const noon = uint64(12 * time.Hour)
	spark := deprecated.Int96{uint32(noon % (1 << 32)), uint32(noon >> 32), 2451545}
	return map[string]reading{
		"plain":             {parquetFile(plainRows), plainTable, ""},
		"compressed groups": {parquetFile(plainRows, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(1)), plainTable, ""},
		"dates and decimals": {
			parquetFile([]dated{{10957, time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC), spark, -1250}}),
			"Day|At|Spark|Price / 36526|36526.5|36526.5|-1250e-2", "",
		},
		"lists": {parquetFile([]nested{{[]int32{1, 2}, 40}}), "Age / 40", "Codes holds lists"},
	}
}

func TestParquetIsReadAsAWorkbookIs(t *testing.T) { checkReadings(t, "a.parquet", parquetReadings()) }

func TestParquetThatIsCutOrEmptyIsRefused(t *testing.T) {
	whole := parquetReadings()["plain"].content
	checkRefusals(t, "a.parquet", map[string]string{
		"write it again": whole[:len(whole)/2],
		"it has no rows": parquetFile([]struct{ Age int32 }{}),
	})
}

func TestParquetPastTheLimitIsRefusedBeforeItIsUnpacked(t *testing.T) {
	file := parquetFile(make([]struct{ A, B, C, D, E, F, G, H, I, J bool }, maxCells/10+1), parquet.Compression(&parquet.Zstd))
	var err error
	bytes := allocated(func() { _, err = read("a.parquet", file, Options{}) })
	require.ErrorIs(t, err, errTooManyCells)
	require.Less(t, bytes, 10<<20)
}

func FuzzParquet(f *testing.F) {
	for _, r := range parquetReadings() {
		f.Add(r.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		table, err := read("a.parquet", content, Options{})
		if err == nil {
			exercise(t, table)
		}
	})
}
