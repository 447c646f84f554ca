package figure

import (
	"cmp"
	"slices"

	"eea/eea/chart"
	"eea/eea/simulate"
)

// Risks draws the chance of divergence against the step size: some points, and perhaps a curve through them.
func Risks(points, curve []simulate.Risk, marks []chart.Mark) Drawing {
	asked := riskSeries("estimated, with 95% intervals", points)
	asked.Points = true
	series := []chart.Series{asked}
	if curve != nil {
		series = append(series, riskSeries("at other step sizes", curve))
	}
	y := chart.Axis{Label: "chance that a run diverges", Scale: chart.Log}
	return fixed(chart.Panel{X: stepAxis(), Y: y, Series: series, Marks: marks})
}

func riskSeries(name string, risks []simulate.Risk) chart.Series {
	s := chart.Series{Name: name}
	byStep := func(a, b simulate.Risk) int { return cmp.Compare(a.Beta, b.Beta) }
	for _, r := range slices.SortedFunc(slices.Values(risks), byStep) {
		s.X = append(s.X, r.Beta)
		s.Y = append(s.Y, r.Chance)
		s.Low = append(s.Low, r.Low)
		s.High = append(s.High, r.High)
	}
	return s
}
