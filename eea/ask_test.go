package eea_test

import (
	"bytes"
	"io"
	"math"
	"strings"
	"testing"

	"eea/eea"
	"eea/eea/export"
	"eea/eea/model"
	"eea/eea/report"
)

func coloured(n int) model.Model {
	m := model.New(n)
	m.B = model.DefaultTaps(2)
	return m
}

func TestEveryFormatHasTheStandingAndTheAssumptions(t *testing.T) {
	beta, ia := model.Numbers(0.01), eea.Options{IA: true}
	exact := eea.Options{Method: eea.Exact}
	held := coloured(3)
	held.Algorithm.Name = model.TDNLMS
	for _, c := range []struct {
		request    eea.Request
		assumption string
	}{
		{eea.Request{Question: eea.AskStability, Model: held}, "held at their means"},
		{eea.Request{Question: eea.AskStability, Model: coloured(2), Options: ia, Certify: true}, "independent"},
		{eea.Request{Question: eea.AskSteady, Model: held, Options: exact, Beta: beta}, "held at their means"},
		{eea.Request{Question: eea.AskSteady, Model: coloured(1), Options: ia, Symbolic: true}, "independent"},
		{eea.Request{Question: eea.AskCurve, Model: coloured(2), Options: ia, Beta: beta, Digits: 20}, "independent"},
		{eea.Request{Question: eea.AskSteps, Model: coloured(2), Options: eea.Options{Order: 2}}, "degree 2"},
		{eea.Request{Question: eea.AskSystem, Model: coloured(2), Options: ia}, "independent"},
	} {
		for _, format := range c.request.Question.Formats() {
			isSource := format == export.LaTeX || format == export.SymPy || format == export.MATLAB
			if isSource && c.request.Question == eea.AskSteady && !c.request.Symbolic {
				continue
			}
			if format == export.NPZ || format == export.MAT { // binary, and checked in the real tools
				continue
			}
			c.request.Format = format
			answer := must(eea.Ask(t.Context(), c.request))(t)
			var file bytes.Buffer
			if err := answer.Write(t.Context(), &file, format, report.Style{}); err != nil {
				t.Fatal(err)
			}
			text := strings.Join(strings.Fields(strings.NewReplacer("% ", "", "# ", "").Replace(file.String())), " ")
			if !strings.Contains(text, "approximation") {
				t.Errorf("%s as %s has no standing", c.request.Question, format)
			}
			if format == export.CSV {
				text += answer.Aside(format, "", report.Style{})
			}
			if !strings.Contains(text, c.assumption) {
				t.Errorf("%s as %s lacks %q", c.request.Question, format, c.assumption)
			}
		}
	}
}

// starts counts the times that each task begins.
func starts(t *testing.T, r eea.Request) map[string]int {
	counts := map[string]int{}
	r.Stream = true
	r.Progress = func(task string, done float64) {
		if done <= 0 {
			counts[task]++
		}
	}
	answer := must(eea.Ask(t.Context(), r))(t)
	if err := answer.Write(t.Context(), io.Discard, export.JSON, report.Style{}); err != nil {
		t.Fatal(err)
	}
	return counts
}

func TestNoWorkIsDoneTwice(t *testing.T) {
	if n := starts(t, eea.Request{Question: eea.AskStability, Model: coloured(3), Plot: true})["finding beta_max"]; n != 1 {
		t.Errorf("a plot finds the bound %d times", n)
	}
	if n := starts(t, eea.Request{Question: eea.AskSteps, Model: coloured(3), Simulate: 10})["following the curve"]; n != 1 {
		t.Errorf("a sequence beside a simulation is followed %d times", n)
	}
}

func TestARecursionGetsEveryQuestion(t *testing.T) {
	r, beta := must(momentumLMS(2, 0.5))(t), model.Numbers(0.05)
	for _, request := range []eea.Request{
		{Question: eea.AskStability, Beta: beta, Plot: true},
		{Question: eea.AskStability, Beta: beta, Options: eea.Options{IA: true}},
		{Question: eea.AskSteady, Beta: beta, Compare: true, Simulate: 10},
		{Question: eea.AskCurve, Beta: beta, Moment: 2, Spread: true},
		{Question: eea.AskSteps, Iterations: 20, Objective: eea.FinalMSD, Format: report.C},
		{Question: eea.AskSystem},
		{Question: eea.AskSimulation, Beta: beta, Trials: 10},
	} {
		request.Recursion = r
		if request.Format == "" {
			request.Format = export.Text
		}
		answer := must(eea.Ask(t.Context(), request))(t)
		if err := answer.Write(t.Context(), io.Discard, request.Format, report.Style{}); err != nil {
			t.Errorf("%s: %v", request.Question, err)
		}
	}
	want := must(must(eea.FromRecursion(r, eea.Options{}))(t).Stability(t.Context(), eea.StabilityOptions{}))(t)
	got := must(eea.Ask(t.Context(), eea.Request{Question: eea.AskStability, Recursion: r}))(t)
	if math.Abs(got.Float("beta_max")/want.BetaMax-1) > 1e-12 {
		t.Errorf("Ask gives %v, and the analysis %v", got.Float("beta_max"), want.BetaMax)
	}
}
