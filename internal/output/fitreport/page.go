package fitreport

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"path/filepath"

	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/figure"
)

// These keep a page small and legible.
const (
	mostResponses, mostTerms = 6, 12
	mostPoints               = 1500
	probabilityBins          = 20
)

// WritePage writes the fits as one HTML page, with plots of the leading one. Since such a page may leave the room
// that the data may not, it has nothing of single rows unless they are asked for.
func WritePage(out io.Writer, r fit.Result, withRows bool) error {
	page := doc.Page{Title: "Regression on " + filepath.Base(r.File), Lead: layout(r, withRows)}
	if len(r.WithTerms()) == 0 {
		return page.Write(out)
	}
	f := r.Leading()
	var sheets []figure.Sheet
	for response := 0; r.Family.IsLinear() && response < min(len(r.YNames), mostResponses); response++ {
		sheets = append(sheets, residualSheet(r, f, response, withRows))
	}
	if f.InPlace != nil {
		sheets = append(sheets, probabilitySheet(f))
	}
	for response := 0; f.Sensitivity != nil && response < min(len(r.YNames), mostResponses); response++ {
		sheets = append(sheets, sensitivitySheet(r, f, response))
	}
	if len(r.YNames) > mostResponses {
		remark := fmt.Sprintf("The figures show the first %d responses.", mostResponses)
		page.Lead = append(page.Lead, doc.Remarks(remark))
	}
	for _, sheet := range sheets {
		var svg, table bytes.Buffer
		if err := sheet.Write(&svg); err != nil {
			return err
		}
		if err := sheet.Frame().WriteCSV(&table); err != nil {
			return err
		}
		drawn := doc.PageFigure{Caption: sheet.Caption, SVG: svg.Bytes(), CSV: table.Bytes()}
		page.Figures = append(page.Figures, drawn)
	}
	return page.Write(out)
}

func residualSheet(r fit.Result, f *fit.Fit, response int, withRows bool) figure.Sheet {
	fitted, residuals := f.AsLinked(r.Data, response)
	const caption = "Residuals of %s under %s, on the links as the file has them."
	sheet := figure.Sheet{Caption: fmt.Sprintf(caption, r.YNames[response], f.Label)}
	if withRows {
		step := (len(fitted) + mostPoints - 1) / mostPoints
		sheet.Caption += " Right links should form an even band, and wrong ones slope down across it."
		if step > 1 {
			sheet.Caption += fmt.Sprintf(" The left panel shows one row in %d.", step)
		}
		sheet.Panels = []figure.Panel{scatter("fitted "+r.YNames[response], fitted, residuals, f.InPlace, step)}
	}
	// The range comes from the spread, since the extremes are single rows' values.
	const bins, deviations = 40, 4
	end := deviations * stat.StdDev(residuals, nil)
	sheet.Caption += " The outermost bars include all that lies beyond them."
	bars := []figure.Series{
		histogram("expected to be right", residuals, f.InPlace, -end, end, bins),
		histogram("all rows", residuals, nil, -end, end, bins),
	}
	sheet.Panels = append(sheet.Panels, figure.Panel{X: "residual", Y: "rows", Kind: figure.Bars, Series: bars})
	return sheet
}

// scatter has one row in so many.
func scatter(title string, fitted, residuals, inPlace []float64, step int) figure.Panel {
	right, wrong := figure.Series{Name: "likely right"}, figure.Series{Name: "likely wrong"}
	for i := 0; i < len(fitted); i += step {
		series := &right
		if inPlace != nil && inPlace[i] < 0.5 {
			series = &wrong
		}
		series.X, series.Y = append(series.X, fitted[i]), append(series.Y, residuals[i])
	}
	return figure.Panel{X: title, Y: "residual", Kind: figure.Points, Series: []figure.Series{right, wrong}}
}

func probabilitySheet(f *fit.Fit) figure.Sheet {
	return figure.Sheet{
		Caption: "Each link's probability of being right, under " + f.Label + ". " +
			"Many near the middle mean that single rows cannot be judged, though the coefficients may be sound.",
		Panels: []figure.Panel{{
			X: "probability that the link is right", Y: "rows", Kind: figure.Bars,
			Series: []figure.Series{histogram("", f.InPlace, nil, 0, 1, probabilityBins)},
		}},
	}
}

// histogram has each bin's middle and the sum of its weights, which may be nil.
func histogram(name string, values, weights []float64, low, high float64, bins int) figure.Series {
	s := figure.Series{Name: name, Y: make([]float64, bins)}
	width := max((high-low)/float64(bins), math.SmallestNonzeroFloat64)
	for bin := range bins {
		s.X = append(s.X, low+(float64(bin)+0.5)*width)
	}
	for i, v := range values {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		s.Y[int(min(max((v-low)/width, 0), float64(bins-1)))] += weight
	}
	return s
}

func sensitivitySheet(r fit.Result, f *fit.Fit, response int) figure.Sheet {
	sheet := figure.Sheet{Caption: fmt.Sprintf("Coefficients for %s under an assumed share of wrong links, "+
		"with %.6g%% intervals as bands.", r.YNames[response], 100*r.Level)}
	if f.MovedShare != nil {
		sheet.Caption += " The dashed line is at the share that " + f.Label + " estimates."
	}
	names := fit.TermNames(r.Data)
	if len(names) > mostTerms {
		sheet.Caption += fmt.Sprintf(" These are the first %d terms.", mostTerms)
	}
	for i, name := range names[:min(len(names), mostTerms)] {
		var curve figure.Series
		for _, a := range f.Sensitivity {
			t := a.Term(i, response, r.Level)
			curve.X, curve.Y = append(curve.X, 100*a.Share), append(curve.Y, t.Estimate)
			// The band ends at the first share that has no interval.
			if !math.IsNaN(t.Low) && len(curve.Low) == len(curve.X)-1 {
				curve.Low, curve.High = append(curve.Low, t.Low), append(curve.High, t.High)
			}
		}
		panel := figure.Panel{X: "wrong links, %", Y: name, Kind: figure.Line, Series: []figure.Series{curve}}
		if f.MovedShare != nil {
			panel.Mark = new(100 * *f.MovedShare)
		}
		sheet.Panels = append(sheet.Panels, panel)
	}
	return sheet
}
