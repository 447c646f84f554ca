package chart

import (
	"math"
	"strings"
)

func tabulate(name string, n int, first, last float64, f func(x float64) float64) Series {
	s := Series{Name: name}
	for i := range n {
		x := first + (last-first)*float64(i)/float64(max(1, n-1))
		s.X = append(s.X, x)
		s.Y = append(s.Y, f(x))
	}
	return s
}

func withBand(s Series, share float64, points bool) Series {
	s.Points = points
	for _, y := range s.Y {
		s.Low = append(s.Low, y*(1-share))
		s.High = append(s.High, y*(1+share))
	}
	return s
}

const awkward = `a<b>&c $x^2$ \alpha 100%d "q" ]]> in_max.wav`

// gallery has a figure of each kind. With EEA_GALLERY set to a folder, the tests leave them there.
func gallery() map[string]Figure {
	iteration := Axis{Label: "iteration k"}
	step := Axis{Label: "step size β"}
	msd := Axis{Label: "MSD", Scale: Decibels}

	decay := func(k float64) float64 { return 3*math.Exp(-k/30) + 1e-3 }
	ragged := func(k float64) float64 { return decay(k) * (1 + 0.15*math.Sin(k*k)) }
	pole := func(b float64) float64 { return b / (0.1 - b) }
	parabola := func(b float64) float64 { return 1 - b + 12*b*b }
	fifth := func(b float64) float64 { return math.Pow(b, 5) }
	growth := func(k float64) float64 { return 3 * math.Pow(10, k) }
	steep := func(b float64) float64 { return (b - 2e-7) * 1e307 }
	zero := func(float64) float64 { return 0 }

	exact := tabulate("exact", 500, 0, 499, decay)
	ia := tabulate("IA", 500, 0, 499, func(k float64) float64 { return decay(1.2*k) * 0.8 })
	simulated := withBand(tabulate("simulation", 500, 0, 499, ragged), 0.3, false)
	curves := Panel{X: iteration, Y: msd, Series: []Series{exact, ia, simulated}}
	steps := tabulate("exact", 500, 0, 499, func(k float64) float64 { return 0.14 / (1 + k*k/4000) })
	long := tabulate("long", 100_000, 0, 99_999, func(k float64) float64 { return ragged(k / 100) })
	long.Y[54_321] = 1
	var many []Series
	for i := range mostEntries + 2 {
		name := "tap " + strings.Repeat("i", i+1)
		shifted := func(k float64) float64 { return decay(k) * float64(i+1) }
		many = append(many, withBand(tabulate(name, 9, 0, 99, shifted), 0.1, i%2 == 0))
	}

	one := func(x, y Axis, series ...Series) Figure {
		return Figure{Panels: []Panel{{X: x, Y: y, Series: series}}}
	}
	return map[string]Figure{
		"curves": {
			Title:  awkward + strings.Repeat(" N = 3, β_max = 0.07, and a title that goes on,", 3),
			Panels: []Panel{curves},
		},
		"marks": {Panels: []Panel{{
			X: step, Y: Axis{Label: "spectral radius ρ"},
			Series: []Series{tabulate("exact", 50, 0, 0.2, parabola)},
			Marks: []Mark{
				{Name: "exact β_max", At: 0.083},
				{Name: "IA bound", At: 0.09},
				{Name: "2/(3 tr R)", At: 0.091},
				{Name: "2/tr R", At: 0.27},
				{Name: "2/λ_max", At: 9},
				{Name: "ρ = 1", At: 1, Horizontal: true},
				{Name: "a close one", At: 1.001, Horizontal: true},
			},
		}}},
		"points": {Panels: []Panel{
			{X: Axis{Label: "β", Scale: Log}, Y: msd, Series: []Series{
				tabulate("exact", 200, 0.001, 0.12, pole),
				withBand(tabulate("simulation", 9, 0.01, 0.09, pole), 0.4, true),
			}},
			{X: step, Y: Axis{Label: "share", Scale: Log}, Series: []Series{
				withBand(tabulate("L = 5", 9, 0.01, 0.09, fifth), 1.5, true),
			}},
		}},
		"three": {Title: "Three panels", Panels: []Panel{
			{X: iteration, Y: step, Series: []Series{steps}},
			curves,
			{X: step, Y: msd, Series: []Series{{Name: "exact", X: steps.Y, Y: exact.Y}}},
		}},
		"runaway": one(iteration, msd, exact, tabulate("unstable", 500, 0, 499, growth)),
		"huge":    one(step, Axis{Label: "moment"}, tabulate("", 50, 1e-7, 5e-7, steep)),
		"single":  one(iteration, msd, tabulate("exact", 1, 0, 0, decay)),
		"gaps":    one(iteration, msd, tabulate("exact", 9, 0, 8, zero)),
		"long":    one(iteration, msd, long),
		"many":    one(iteration, msd, many...),
		"nothing": {},
	}
}
