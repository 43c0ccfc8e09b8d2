package promises

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// leeway is what an output may differ in, besides added fields and the last bits of numbers.
type leeway struct {
	// values names the fields and metrics that must be there, but may hold anything.
	values []string
	// rehashed lets a data file or a generator have another hash than the release gave it.
	rehashed bool
}

var (
	// stored results are printed as they are. Prose may improve.
	stored = leeway{values: []string{"notes", "replay", "stderr"}}
	// fresh results also have their own times, machine and hashes.
	fresh = leeway{
		values:   append([]string{"seconds", "seconds_diff", "time_ratio", "cpu", "workers", "fingerprint"}, stored.values...),
		rehashed: true,
	}
)

var dataHash = regexp.MustCompile(`#(raw-)?[0-9a-f]{12,}`)

func (l leeway) requireSame(t *testing.T, name, want, got string) {
	t.Helper()
	if l.rehashed {
		want = dataHash.ReplaceAllString(want, "")
		got = dataHash.ReplaceAllString(got, "")
	}
	if strings.HasSuffix(name, ".csv") {
		l.requireSameCSV(t, want, got)
		return
	}
	var wanted, found any
	require.NoError(t, json.Unmarshal([]byte(want), &wanted))
	require.NoError(t, json.Unmarshal([]byte(got), &found))
	l.requireSameJSON(t, name, wanted, found)
}

// requireSameCSV wants the same rows, and reads the released columns by name.
func (l leeway) requireSameCSV(t *testing.T, want, got string) {
	t.Helper()
	wanted, err := csv.NewReader(strings.NewReader(want)).ReadAll()
	require.NoError(t, err)
	found, err := csv.NewReader(strings.NewReader(got)).ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(wanted), 1)
	require.Len(t, found, len(wanted))
	header := wanted[0]
	require.Subset(t, found[0], header)
	metric := slices.Index(header, "metric")
	for i, row := range wanted {
		timed := metric >= 0 && slices.Contains(l.values, row[metric])
		for column, value := range row {
			// A name that the release gave to two columns could not be read by name.
			twice := slices.Index(header, header[column]) < column || slices.Contains(header[column+1:], header[column])
			if twice || slices.Contains(l.values, header[column]) || timed && column > metric {
				continue
			}
			if own := found[i][slices.Index(found[0], header[column])]; value != own {
				requireClose(t, value, own, "line %d, %s", i+1, header[column])
			}
		}
	}
}

func requireClose(t *testing.T, want, got string, place ...any) {
	t.Helper()
	wanted, errWant := strconv.ParseFloat(want, 64)
	found, errGot := strconv.ParseFloat(got, 64)
	if errWant != nil || errGot != nil {
		require.Equal(t, want, got, place...)
	}
	require.InDelta(t, wanted, found, tolerance(wanted), place...)
}

// tolerance allows for other processors' last bits, which a p-value can magnify.
func tolerance(v float64) float64 { return 1e-8 * max(1, math.Abs(v)) }

func (l leeway) requireSameJSON(t *testing.T, path string, want, got any) {
	t.Helper()
	require.IsType(t, want, got, path)
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			require.Contains(t, got, key, path)
			if !slices.Contains(l.values, key) {
				l.requireSameJSON(t, path+"."+key, value, got.(map[string]any)[key])
			}
		}
	case []any:
		require.Len(t, got, len(want), path)
		for i, value := range want {
			l.requireSameJSON(t, path+"."+strconv.Itoa(i), value, got.([]any)[i])
		}
	case float64:
		require.InDelta(t, want, got, tolerance(want), path)
	default:
		require.Equal(t, want, got, path)
	}
}
