package main

import (
	"fmt"

	"eea/eea"
	"eea/eea/chart"
	"eea/eea/report"
)

func iterationAxis() chart.Axis { return chart.Axis{Label: "iteration k"} }

// methodName is for a legend.
func methodName(a *eea.Analysis) string {
	if a.Options().IA {
		return "IA"
	}
	return a.Options().Method()
}

// banded returns a series with a band of some multiple of a deviation about it.
func banded(s chart.Series, deviations []float64, multiple float64) chart.Series {
	for i, deviation := range deviations {
		s.Low, s.High = append(s.Low, s.Y[i]-multiple*deviation), append(s.High, s.Y[i]+multiple*deviation)
	}
	return s
}

// comparedPanel draws a column in dB, with the columns that other methods put beside it.
func comparedPanel(d report.Data, a *eea.Analysis, xKey string, x chart.Axis, key, label string) chart.Panel {
	own := banded(chart.Series{Name: methodName(a), X: d[xKey], Y: d[key]}, d[key+"_std"], 1)
	if own.Low != nil {
		own.Name += ", ± one deviation between runs"
	}
	panel := chart.Panel{X: x, Y: chart.Axis{Label: label, Scale: chart.Decibels}, Series: []chart.Series{own}}
	for _, line := range [][2]string{{"_ia", "IA"}, {"_exact", "exact"}, {"_next", "one-step rule"}, {"_under_ia", methodName(a) + ", with IA's steps"}} {
		if y := d[key+line[0]]; y != nil {
			panel.Series = append(panel.Series, chart.Series{Name: line[1], X: d[xKey], Y: y})
		}
	}
	if y := d[key+"_sim"]; y != nil {
		simulated := chart.Series{Name: simulatedName, X: d[xKey], Y: y, Points: xKey == "beta"}
		panel.Series = append(panel.Series, banded(simulated, d[key+"_sim_stderr"], 2))
	}
	return panel
}

// meanSquareFigure draws the MSE above the MSD.
func meanSquareFigure(a *eea.Analysis, xKey string, x chart.Axis) func(report.Data) chart.Figure {
	return func(d report.Data) chart.Figure {
		return chart.Figure{Panels: []chart.Panel{comparedPanel(d, a, xKey, x, "mse", "MSE"), comparedPanel(d, a, xKey, x, "msd", "MSD")}}
	}
}

// momentPanel draws a moment of the first few taps.
func momentPanel(d report.Data, degree int) chart.Panel {
	const mostTaps = 6
	key, panel := "moment", chart.Panel{X: iterationAxis(), Y: chart.Axis{Label: fmt.Sprint("deviation's moment of degree ", degree)}}
	if degree == 1 {
		key, panel.Y.Label = "mean_weight", "mean weight"
	} else if degree%2 == 0 {
		panel.Y.Scale = chart.Log
	}
	for tap := range mostTaps {
		if y := d[fmt.Sprint(key, "_tap", tap)]; y != nil {
			panel.Series = append(panel.Series, chart.Series{Name: fmt.Sprint("tap ", tap), X: d["k"], Y: y})
		}
	}
	return panel
}

// sequenceFigure draws the step sizes, their MSD, and the one against the other.
func sequenceFigure(d report.Data, a *eea.Analysis) chart.Figure {
	beta := chart.Axis{Label: "step size β(k)"}
	steps := chart.Panel{X: iterationAxis(), Y: beta, Series: []chart.Series{{Name: methodName(a), X: d["k"], Y: d["beta"]}}}
	msd := comparedPanel(d, a, "k", iterationAxis(), "msd", "MSD")
	plane := chart.Panel{X: beta, Y: msd.Y, Series: []chart.Series{{Name: methodName(a), X: d["beta"], Y: d["msd"]}}}
	if ia := d["beta_ia"]; ia != nil {
		steps.Series = append(steps.Series, chart.Series{Name: "IA", X: d["k"], Y: ia})
		plane.Series = append(plane.Series, chart.Series{Name: "IA", X: ia, Y: d["msd_ia"]})
	}
	return chart.Figure{Panels: []chart.Panel{steps, msd, plane}}
}

func rhoPanel() chart.Panel {
	return chart.Panel{
		X: chart.Axis{Label: "step size β"}, Y: chart.Axis{Label: "spectral radius ρ"},
		Marks: []chart.Mark{{At: 1, Horizontal: true}},
	}
}

func rhoSeries(name string, decays []eea.Decay) chart.Series {
	series := chart.Series{Name: name}
	for _, d := range decays {
		series.X, series.Y = append(series.X, d.Beta), append(series.Y, d.Rho())
	}
	return series
}

// addRho draws rho against beta, to a little beyond a method's bound.
func (j *job) addRho(panel *chart.Panel, a *eea.Analysis, o eea.StabilityOptions, bound float64) error {
	o.Steps = nil
	for percent := 0; percent <= 112; percent++ {
		if percent%4 == 0 || 86 < percent && percent < 100 { // rho turns sharply just below the bound
			o.Steps = append(o.Steps, bound*float64(percent)/100)
		}
	}
	s, err := a.Stability(j.ctx, o)
	panel.Series = append(panel.Series, rhoSeries(methodName(a), s.Decays))
	panel.Marks = append(panel.Marks, chart.Mark{Name: methodName(a) + " bound", At: bound})
	return err
}

func onePanel(panel chart.Panel) func(report.Data) chart.Figure {
	return func(report.Data) chart.Figure { return chart.Figure{Panels: []chart.Panel{panel}} }
}
