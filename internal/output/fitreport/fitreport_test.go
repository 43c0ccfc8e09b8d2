package fitreport_test

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/fitreport"
)

// written lays out a fit whose intercept has no interval, on a file whose second row was dropped.
func written(t *testing.T, format string) string {
	result := fit.Result{
		Data: &linked.Data{
			XNames: []string{"x"}, YNames: []string{"y"}, Intercept: true, IDs: make([]string, 3), Used: []int{0, 2},
		},
		Fits: []*fit.Fit{{
			Label: "mine", Method: "own", Estimate: framework.Estimate{MovedShare: new(0.25)}, ShareMargin: 0.5,
			Terms: mat.NewDense(2, 1, []float64{12.3456, 2}), Margins: mat.NewDense(2, 1, []float64{math.NaN(), 0.25}),
		}},
	}
	var out strings.Builder
	require.NoError(t, fitreport.Write(&out, io.Discard, format, result))
	return out.String()
}

func TestEveryFormatHasTheSameNumbers(t *testing.T) {
	require.Equal(t, "estimator,response,term,estimate,low,high,intervals\n"+
		"mine,y,(intercept),12.3456,,,own\nmine,y,x,2,1.75,2.25,own\n", written(t, doc.CSV))
	require.JSONEq(t, `{"predictors": ["x"], "responses": ["y"], "rows": 2, "dropped_rows": [2], "fits": [{
		"estimator": "mine", "permutation": null, "coefficients": [[2]], "low": [[1.75]], "high": [[2.25]],
		"intercept": [12.3456], "intercept_low": [null], "intercept_high": [null], "intervals": "own",
		"moved_share": 0.25, "moved_share_low": 0, "moved_share_high": 0.75}]}`, written(t, doc.JSON))
	table := strings.Join(strings.Fields(written(t, doc.Table)), " ")
	require.Contains(t, table, "(intercept) 12.35 - x 2.00 1.75 to 2.25")
	require.Contains(t, table, "25.0% 0% to 75.0%")
}

func TestLinksAreNumberedFromOne(t *testing.T) {
	var out strings.Builder
	require.NoError(t, fitreport.WriteLinks(&out, []string{"a", "b", "c"}, []fit.Link{
		{Status: fit.Relinked, Probability: 0.01, Partner: 2, PartnerProbability: 0.95},
		{Status: fit.Dropped},
		{Status: fit.Doubtful},
	}))
	require.Equal(t, "row,id,probability,status,partner_row,partner_id,partner_probability\n"+
		"1,a,0.010000,relinked,3,c,0.950000\n2,b,,dropped,,,\n3,c,0.000000,doubtful,,,\n", out.String())
}
