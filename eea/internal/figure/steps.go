package figure

import (
	"fmt"
	"math"
	"slices"

	"eea/eea/chart"
	"eea/eea/internal/edge"
	"eea/eea/internal/tune"
)

func logStepAxis() chart.Axis {
	axis := stepAxis()
	axis.Scale = chart.Log
	return axis
}

// Gains draws the highest gain of each run against its step size, up to the edge.
func Gains(found edge.Result) Drawing {
	var gains chart.Series
	trials, marks := found.Stable, []chart.Mark{{At: edge.Limit, Horizontal: true}}
	if found.Edge.Failed {
		trials = append(trials, found.Edge)
		marks = slices.Insert(marks, 0, chart.Mark{Name: "estimated edge", At: found.Edge.Beta})
	}
	for _, t := range trials {
		gains.X = append(gains.X, t.Beta)
		gains.Y = append(gains.Y, t.Gain)
	}
	const margin = 1.5 // beyond the edge
	x := logStepAxis()
	x.Min, x.Max = gains.X[0], margin*slices.Max(gains.X)
	return fixed(chart.Panel{X: x, Y: decibels("highest gain"), Series: []chart.Series{gains}, Marks: marks})
}

// Tuning draws the held-out attenuation against the step size for each eps.
func Tuning(p tune.Problem, r tune.Result) Drawing {
	scores := chart.Panel{X: logStepAxis(), Y: decibels("settled held-out attenuation")}
	scores.Series = make([]chart.Series, len(p.Filters))
	for _, s := range r.Grid {
		score := math.NaN()
		if s.Outcome != nil {
			late := s.Outcome.Settled()
			score = late.Desired / late.HeldOut
		}
		series := &scores.Series[s.Filter]
		series.X = append(series.X, s.Beta)
		series.Y = append(series.Y, score)
		series.Name = "held out"
		if eps := p.Filters[s.Filter].Algorithm.Eps; eps != nil {
			series.Name = fmt.Sprintf("eps %g", eps.Float())
		}
	}
	scores.Marks = []chart.Mark{{Name: "chosen", At: r.Beta}}
	if r.Edge.Edge.Failed {
		scores.Marks = append(scores.Marks, chart.Mark{Name: "edge", At: r.Edge.Edge.Beta})
	}
	return fixed(scores)
}
