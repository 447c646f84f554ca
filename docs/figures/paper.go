package main

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"eea/eea"
	"eea/eea/chart"
	"eea/eea/model"
	"eea/eea/simulate"
)

// paper makes the figures. All have Gaussian sources and the default taps, variances and plant.
type paper struct {
	ctx    context.Context
	trials int // 0 for the paper's
}

var (
	stepAxis      = chart.Axis{Label: "step size β"}
	sequenceAxis  = chart.Axis{Label: "step size β(k)"}
	iterationAxis = chart.Axis{Label: "iteration k"}
	msdAxis       = chart.Axis{Label: "MSD", Scale: chart.Decibels}
)

func filter(n, m, l int) model.Model {
	f := model.New(n)
	f.B = model.DefaultTaps(m)
	f.A = model.DefaultTaps(l)
	return f
}

func evenly(count int, first, last float64) []float64 {
	return floats.Span(make([]float64, count), first, last)
}

// bounds returns the exact analysis of a filter, and the marks of its two bounds.
func (p paper) bounds(f model.Model) (*eea.Analysis, []chart.Mark, error) {
	exact, err := eea.New(f, eea.Options{})
	if err != nil {
		return nil, nil, err
	}
	s, err := exact.Stability(p.ctx, eea.StabilityOptions{})
	return exact, []chart.Mark{{Name: "exact bound", At: s.BetaMax}, {Name: "IA bound", At: s.BetaMaxIA}}, err
}

// steadyMSE is Figure 1. The simulation stops short of the bound, near which rare bursts make
// most of the mean.
func (p paper) steadyMSE() (chart.Figure, error) {
	f := filter(1, 2, 2)
	trials := cmp.Or(p.trials, 1_000_000)
	exact, marks, err := p.bounds(f)
	if err != nil {
		return chart.Figure{}, err
	}
	mseAxis := chart.Axis{Label: "steady MSE", Scale: chart.Decibels, Min: 0.0178, Max: 0.0316}
	panel := chart.Panel{X: stepAxis, Y: mseAxis, Marks: marks[:1]}
	for i, a := range []*eea.Analysis{exact, exact.AtOrder(0)} {
		series := chart.Series{Name: []string{"exact", "IA"}[i], X: evenly(280, 0.001, 0.28)}
		steady, err := a.Steady(p.ctx, series.X...)
		if err != nil {
			return chart.Figure{}, err
		}
		for _, s := range steady.States {
			series.Y = append(series.Y, s.MSE)
		}
		panel.Series = append(panel.Series, series)
	}
	simulation, err := simulate.New(f, simulate.Options{Trials: trials, Seed: 1})
	if err != nil {
		return chart.Figure{}, err
	}
	points := chart.Series{Name: "simulated, ± 2 standard errors", X: evenly(9, 0.02, 0.18), Points: true}
	states, err := simulation.Steady(p.ctx, 0, points.X...)
	for _, s := range states {
		addPoint(&points, s.MSE.Mean, s.MSE.Mean-2*s.MSE.Stderr, s.MSE.Mean+2*s.MSE.Stderr)
	}
	panel.Series = append(panel.Series, points)
	title := fmt.Sprintf("N = 1, M = 2, L = 2; %d runs for each point", trials)
	return chart.Figure{Title: title, Panels: []chart.Panel{panel}}, err
}

func addPoint(s *chart.Series, y, low, high float64) {
	s.Y = append(s.Y, y)
	s.Low = append(s.Low, low)
	s.High = append(s.High, high)
}

// divergence is Figure 2.
func (p paper) divergence() (chart.Figure, error) {
	const iterations, threshold = 340, 10
	trials := cmp.Or(p.trials, 200_000)
	_, marks, err := p.bounds(filter(2, 3, 1)) // they do not depend on the noise
	if err != nil {
		return chart.Figure{}, err
	}
	// Both bounds are among the step sizes.
	spacing := (marks[1].At - marks[0].At) / 10
	steps := evenly(19, marks[0].At-3*spacing, marks[1].At+5*spacing)
	panel := chart.Panel{X: stepAxis, Y: chart.Axis{Label: "runs that diverge (%)"}, Marks: marks}
	for _, l := range []int{1, 5, 10} {
		o := simulate.Options{Trials: trials, Seed: uint64(l), Threshold: threshold}
		simulation, err := simulate.New(filter(2, 3, l), o)
		if err != nil {
			return chart.Figure{}, err
		}
		shares, err := simulation.Divergence(p.ctx, iterations, simulate.Constant(steps...)...)
		if err != nil {
			return chart.Figure{}, err
		}
		points := chart.Series{Name: fmt.Sprint("L = ", l), X: steps, Points: true}
		for _, share := range shares {
			low, high := share.Interval()
			addPoint(&points, 100*share.Value(), 100*low, 100*high)
		}
		panel.Series = append(panel.Series, points)
	}
	title := fmt.Sprintf("N = 2, M = 3; %d runs of %d steps for each point", trials, iterations)
	return chart.Figure{Title: title, Panels: []chart.Panel{panel}}, nil
}

// A sequence is the objective and the method that choose some steps, and the method that
// gives their curve.
type sequence struct {
	name           string
	objective      eea.Objective
	chosen, judged eea.Options
}

var underIA = eea.Options{IA: true}

var oneStep = []sequence{
	{name: "exact steps", objective: eea.NextMSD},
	{name: "IA's steps, as IA predicts", objective: eea.NextMSD, chosen: underIA, judged: underIA},
	{name: "IA's steps, in truth", objective: eea.NextMSD, chosen: underIA},
}

const sequenceTitle = "N = 3, M = 2, L = 3"

// panels returns beta(k), the MSD and the learning plane of some sequences.
func (p paper) panels(iterations int, sequences ...sequence) (steps, msd, plane chart.Panel, err error) {
	steps = chart.Panel{X: iterationAxis, Y: sequenceAxis}
	msd = chart.Panel{X: iterationAxis, Y: msdAxis}
	plane = chart.Panel{X: sequenceAxis, Y: msdAxis}
	k := evenly(iterations, 0, float64(iterations-1))
	for _, s := range sequences {
		c, err := p.curve(s, iterations)
		if err != nil {
			return steps, msd, plane, err
		}
		if s.chosen.IA == s.judged.IA {
			steps.Series = append(steps.Series, chart.Series{Name: s.name, X: k, Y: c.Beta})
		}
		msd.Series = append(msd.Series, chart.Series{Name: s.name, X: k, Y: c.MSD})
		plane.Series = append(plane.Series, chart.Series{Name: s.name, X: c.Beta, Y: c.MSD})
	}
	return steps, msd, plane, nil
}

func (p paper) curve(s sequence, iterations int) (eea.Curve, error) {
	chooser, err := eea.New(filter(3, 2, 3), s.chosen)
	if err != nil {
		return eea.Curve{}, err
	}
	steps, err := chooser.OptimalSteps(p.ctx, s.objective, iterations, 0)
	if err != nil {
		return eea.Curve{}, err
	}
	judge, err := eea.New(filter(3, 2, 3), s.judged)
	if err != nil {
		return eea.Curve{}, err
	}
	return judge.Curve(p.ctx, eea.Replay(steps), iterations)
}

// stepSequences is Figure 3.
func (p paper) stepSequences() (chart.Figure, error) {
	steps, msd, _, err := p.panels(300, oneStep...)
	return chart.Figure{Title: sequenceTitle, Panels: []chart.Panel{steps, msd}}, err
}

// learningPlane is Figure 4.
func (p paper) learningPlane() (chart.Figure, error) {
	_, _, plane, err := p.panels(500, oneStep...)
	return chart.Figure{Title: sequenceTitle, Panels: []chart.Panel{plane}}, err
}

func (p paper) wholeHorizon() (chart.Figure, error) {
	whole := sequence{name: "the whole horizon", objective: eea.FinalMSD}
	greedy := sequence{name: "one step at a time", objective: eea.NextMSD}
	steps, msd, _, err := p.panels(200, whole, greedy)
	return chart.Figure{Title: sequenceTitle, Panels: []chart.Panel{steps, msd}}, err
}
