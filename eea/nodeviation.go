package eea

import (
	"maps"
	"math"
	"slices"
	"strings"

	"eea/eea/chart"
	"eea/eea/model"
	"eea/eea/report"
)

// A recursion file need not measure a deviation. The methods then follow a stand-in for it, and this file
// keeps that out of every answer. With no best weights known, there is no excess MSE either.

func (a *Analysis) hasDeviation() bool { return a.subject.File == nil || a.subject.File.HasDeviation() }

// checkDeviation refuses what only a deviation can give, and has a sequence follow the MSE in its place.
func (q *inquiry) checkDeviation() error {
	if q.analysis.hasDeviation() {
		return nil
	}
	const reason = "needs a deviation, which %s does not measure: write measure(e, plant - w)"
	name := model.Quote(q.filter.Algorithm.Name)
	for _, field := range []string{"Best", "Spread", "Moment", "Objective"} {
		isOfDeviation := q.Question != AskStability && (field != "Objective" || q.Objective != NextMSE)
		if q.given(field) && isOfDeviation {
			return model.Invalid(field, reason, name)
		}
	}
	if q.Question == AskSteps {
		q.Objective = NextMSE
	}
	return nil
}

func isOfDeviation(key string) bool {
	parts := strings.Split(key, "_")
	return slices.Contains(parts, "msd") || slices.Contains(parts, "emse") || slices.Contains(parts, "misadjustment")
}

// dropDeviation takes the stand-in out of an answer, if there is one.
func (q *inquiry) dropDeviation(answer *report.Answer) {
	if q.analysis == nil || q.analysis.hasDeviation() {
		return
	}
	answer.Drop(isOfDeviation)
	draw := answer.Figure
	if draw == nil {
		return
	}
	answer.Figure = func(data report.Data) chart.Figure {
		whole := maps.Clone(data)
		for key, column := range data {
			whole[strings.Replace(key, "mse", "msd", 1)] = column
		}
		figure := draw(whole)
		figure.Panels = slices.DeleteFunc(figure.Panels, func(p chart.Panel) bool { return strings.Contains(p.Y.Label, "MSD") })
		return figure
	}
}

// blankSteady sets the figures of a deviation to NaN, if there is none.
func (a *Analysis) blankSteady(s Steady) Steady {
	if a.hasDeviation() {
		return s
	}
	none := math.NaN()
	for i := range s.States {
		state := &s.States[i]
		state.MSD, state.EMSE, state.Misadjustment = none, none, none
		state.MSDStderr, state.EMSEStderr = 0, 0
	}
	return s
}

// blankCurve leaves out the MSD, if there is none.
func (a *Analysis) blankCurve(c Curve) Curve {
	if !a.hasDeviation() {
		c.MSD, c.MSDStderr, c.FinalMSD, c.FinalMSDStderr = nil, nil, math.NaN(), 0
	}
	return c
}
