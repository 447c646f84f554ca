// Package figure says what the picture of each kind of answer shows.
package figure

import (
	"fmt"
	"slices"
	"strings"

	"eea/eea/chart"
	"eea/eea/report"
)

// A Drawing makes a figure from the columns of an answer's table.
type Drawing = func(report.Data) chart.Figure

const (
	simulatedName = "simulated, ± 2 standard errors"
	mostLines     = 6 // that can be told apart in one panel
)

func iterationAxis() chart.Axis { return chart.Axis{Label: "iteration k"} }

func stepAxis() chart.Axis { return chart.Axis{Label: "step size β"} }

func decibels(label string) chart.Axis { return chart.Axis{Label: label, Scale: chart.Decibels} }

func of(panels ...chart.Panel) chart.Figure { return chart.Figure{Panels: panels} }

// banded returns a series with a band of some multiple of a deviation about it.
func banded(s chart.Series, deviations []float64, multiple float64) chart.Series {
	for i, deviation := range deviations {
		s.Low = append(s.Low, s.Y[i]-multiple*deviation)
		s.High = append(s.High, s.Y[i]+multiple*deviation)
	}
	return s
}

// compared draws a method's column in dB, with the columns that other methods put beside it.
// They stand against k if the table has that, and otherwise against beta.
func compared(d report.Data, method, key, label string) chart.Panel {
	x, axis := d["k"], iterationAxis()
	if x == nil {
		x, axis = d["beta"], stepAxis()
	}
	own := banded(chart.Series{Name: method, X: x, Y: d[key]}, d[key+"_std"], 1)
	if own.Low != nil {
		own.Name += ", ± one deviation between runs"
	}
	if stderrs := d[key+"_stderr"]; stderrs != nil {
		own = banded(own, stderrs, 2)
		own.Name += ", ± 2 standard errors"
		own.Points = d["k"] == nil
	}
	panel := chart.Panel{X: axis, Y: decibels(label), Series: []chart.Series{own}}
	for _, other := range []struct{ suffix, name string }{
		{"_ia", "IA"}, {"_exact", "exact"}, {"_next", "one-step rule"}, {"_under_ia", method + ", with IA's steps"},
	} {
		if y := d[key+other.suffix]; y != nil {
			panel.Series = append(panel.Series, chart.Series{Name: other.name, X: x, Y: y})
		}
	}
	if y := d[key+"_sim"]; y != nil {
		simulated := chart.Series{Name: simulatedName, X: x, Y: y, Points: d["k"] == nil}
		panel.Series = append(panel.Series, banded(simulated, d[key+"_sim_stderr"], 2))
	}
	return panel
}

// Steady draws the MSE above the MSD, with the bounds that are near the sweep.
func Steady(method string, bounds []chart.Mark) Drawing {
	return func(d report.Data) chart.Figure {
		isFar := func(m chart.Mark) bool { return m.At > 2*slices.Max(d["beta"]) }
		near := slices.DeleteFunc(slices.Clone(bounds), isFar)
		mse, msd := compared(d, method, "mse", "steady MSE"), compared(d, method, "msd", "steady MSD")
		mse.Marks, msd.Marks = near, near
		return of(mse, msd)
	}
}

// Curve draws the MSE above the MSD, and then the first taps' moments of a degree that is not 0.
func Curve(method string, degree int) Drawing {
	return func(d report.Data) chart.Figure {
		figure := of(compared(d, method, "mse", "MSE"), compared(d, method, "msd", "MSD"))
		if degree > 0 {
			figure.Panels = append(figure.Panels, moments(d, degree))
		}
		return figure
	}
}

func moments(d report.Data, degree int) chart.Panel {
	key := "moment"
	panel := chart.Panel{X: iterationAxis(), Y: chart.Axis{Label: fmt.Sprint("deviation's moment of degree ", degree)}}
	if degree == 1 {
		key, panel.Y.Label = "mean_weight", "mean weight"
	} else if degree%2 == 0 {
		panel.Y.Scale = chart.Log
	}
	for tap := range mostLines {
		if y := d[fmt.Sprint(key, "_tap", tap)]; y != nil {
			panel.Series = append(panel.Series, chart.Series{Name: fmt.Sprint("tap ", tap), X: d["k"], Y: y})
		}
	}
	return panel
}

// Sequence draws the step sizes, their MSD, and the one against the other.
func Sequence(method string) Drawing {
	return func(d report.Data) chart.Figure {
		beta, msd := chart.Axis{Label: "step size β(k)"}, compared(d, method, "msd", "MSD")
		steps := chart.Panel{X: iterationAxis(), Y: beta}
		plane := chart.Panel{X: beta, Y: msd.Y}
		for _, rule := range []struct{ suffix, name string }{{"", method}, {"_ia", "IA"}} {
			if betas := d["beta"+rule.suffix]; betas != nil {
				steps.Series = append(steps.Series, chart.Series{Name: rule.name, X: d["k"], Y: betas})
				plane.Series = append(plane.Series, chart.Series{Name: rule.name, X: betas, Y: d["msd"+rule.suffix]})
			}
		}
		return of(steps, msd, plane)
	}
}

// SimulatedCurves draws the curve, or a few that span a sweep.
func SimulatedCurves(d report.Data) (f chart.Figure) {
	k, starts := d["k"], []int{0}
	for row := 1; row < len(k); row++ {
		if k[row] <= k[row-1] {
			starts = append(starts, row)
		}
	}
	curves := len(starts)
	shown := min(curves, mostLines)
	starts = append(starts, len(k))
	for _, key := range []string{"mse", "msd"} {
		panel := chart.Panel{X: iterationAxis(), Y: decibels(strings.ToUpper(key))}
		for n := range shown {
			i, name := 0, simulatedName
			if curves > 1 {
				i = n * (curves - 1) / (shown - 1)
				name = fmt.Sprintf("β = %.6g", d["beta"][starts[i]])
			}
			from, to := starts[i], starts[i+1]
			series := chart.Series{Name: name, X: k[from:to], Y: d[key][from:to]}
			panel.Series = append(panel.Series, banded(series, d[key+"_stderr"][from:to], 2))
		}
		f.Panels = append(f.Panels, panel)
	}
	return f
}

// SimulatedSteady draws the steady MSE above the MSD.
func SimulatedSteady(d report.Data) (f chart.Figure) {
	for _, key := range []string{"mse", "msd"} {
		points := chart.Series{Name: simulatedName, X: d["beta"], Y: d[key], Points: true}
		f.Panels = append(f.Panels, chart.Panel{
			X: stepAxis(), Y: decibels("steady " + strings.ToUpper(key)),
			Series: []chart.Series{banded(points, d[key+"_stderr"], 2)},
		})
	}
	return f
}
