package fitreport_test

import (
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/fitreport"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// written lays out a fit whose intercept has no interval, on a file whose second row was dropped.
func written(t *testing.T, format string) string {
	result := fit.Result{
		Data: &linked.Data{
			XNames: []string{"x"}, YNames: []string{"y"}, Intercept: true, Family: data.FindFamily(""), IDs: make([]string, 3), Used: []int{0, 2},
		},
		Fits: []*fit.Fit{{
			Label: "mine", Answer: host.Answer{Estimate: framework.Estimate{MovedShare: new(0.25)}},
			ShareEnds: []float64{0, 0.75},
			Terms:     mat.NewDense(2, 1, []float64{12.3456, 2}), Sigma: []float64{1.5},
			// Half of Student's t with one degree of freedom lies within ±1.
			Errors: &fit.Errors{Method: "own", Standard: mat.NewDense(2, 1, []float64{math.NaN(), 0.25}), Freedom: []float64{1, 1}},
		}},
		Level: 0.5,
	}
	var out strings.Builder
	require.NoError(t, fitreport.Output(result).Write(&out, io.Discard, format))
	return out.String()
}

func TestEveryFormatHasTheSameNumbers(t *testing.T) {
	rows := testkit.ParseCSV(t, written(t, doc.CSV))
	require.Equal(t, []string{"12.3456", "", "own"}, []string{rows[0]["estimate"], rows[0]["low"], rows[0]["intervals"]})
	require.InDelta(t, 1.75, testkit.Number(t, rows[1]["low"]), 1e-9)

	var out struct {
		Dropped []int `json:"dropped_rows"`
		Fits    []struct {
			High         [][]float64
			P            [][]float64 `json:"p_values"`
			InterceptLow []*float64  `json:"intercept_low"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(written(t, doc.JSON)), &out))
	require.Equal(t, []int{2}, out.Dropped)
	require.InDelta(t, 2.25, out.Fits[0].High[0][0], 1e-9)
	require.InDelta(t, 1-2*math.Atan(8)/math.Pi, out.Fits[0].P[0][0], 1e-9)
	require.Equal(t, []*float64{nil}, out.Fits[0].InterceptLow)

	table := strings.Join(strings.Fields(written(t, doc.Table)), " ")
	require.Contains(t, table, "s.e. 25% 75% p (intercept) 12.35 - - - - x 2.00 0.25 1.75 2.25 0.079 σ 1.50")
	require.Contains(t, table, "25.0% 0% to 75.0%")
}

func TestLinksAreNumberedFromOne(t *testing.T) {
	var out strings.Builder
	require.NoError(t, fitreport.Links(fit.Result{Data: &linked.Data{IDs: []string{"a", "b", "c"}}}, []fit.Link{
		{Status: fit.Relinked, Probability: 0.01, Partner: 2, PartnerProbability: 0.95},
		{Status: fit.Dropped},
		{Status: fit.Doubtful},
	}).WriteCSV(&out))
	require.Equal(t, "row,id,probability,status,partner_row,partner_id,partner_probability\n"+
		"1,a,0.010000,relinked,3,c,0.950000\n2,b,,dropped,,,\n3,c,0.000000,doubtful,,,\n", out.String())
}
