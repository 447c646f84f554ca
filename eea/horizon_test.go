package eea

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"eea/eea/internal/closure"
	"eea/eea/model"
)

func horizonAnalysis(t *testing.T, n, m, l int, o Options, vary func(*model.Model)) *Analysis {
	t.Helper()
	filter := model.New(n)
	filter.B, filter.A = model.DefaultTaps(m), model.DefaultTaps(l)
	if vary != nil {
		vary(&filter)
	}
	a, err := New(filter, o)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func replayedMSD(t *testing.T, a *Analysis, steps []float64) float64 {
	t.Helper()
	c, err := a.Curve(t.Context(), Replay(steps), len(steps))
	if err != nil {
		t.Fatal(err)
	}
	return c.FinalMSD
}

func optimalSteps(
	t *testing.T, a *Analysis, objective Objective, iterations int, maxStep float64,
) ([]float64, float64) {
	t.Helper()
	steps, err := a.OptimalSteps(t.Context(), objective, iterations, maxStep)
	if err != nil || len(steps) != iterations {
		t.Fatalf("%d steps, error %v", len(steps), err)
	}
	return steps, replayedMSD(t, a, steps)
}

var horizonVariants = map[string]struct {
	options Options
	vary    func(*model.Model)
}{
	"exact":   {},
	"ia":      {options: Options{IA: true}},
	"order 2": {options: Options{Order: 2}},
	"binary":  {vary: func(m *model.Model) { m.Input, m.NoiseVar = model.Binary, model.Float(0) }},
	"leak":    {vary: func(m *model.Model) { m.Leak = model.Float(0.05) }},
	"drift":   {vary: func(m *model.Model) { m.DriftVar = model.Float(1e-3) }},
	"short":   {vary: func(m *model.Model) { m.Plant = model.Numbers(1, -0.5, 0.3) }},
	"delay":   {vary: func(m *model.Model) { m.B, m.Path = model.Numbers(1), model.Numbers(0, 1) }},
}

func TestFinalStepsBeatTheOneStepRule(t *testing.T) {
	for _, c := range []struct {
		n, m, l, iterations int
		oneStep, target     float64
	}{{3, 2, 3, 200, 0.00118, 0.00068}, {2, 3, 1, 50, 0.0170, 0.0064}} {
		a := horizonAnalysis(t, c.n, c.m, c.l, Options{}, nil)
		_, oneStep := optimalSteps(t, a, NextMSD, c.iterations, 0)
		_, final := optimalSteps(t, a, FinalMSD, c.iterations, 0)
		if math.Abs(oneStep/c.oneStep-1) > 0.005 || !(final <= c.target) {
			t.Errorf("%+v: one step at a time gives %g, and the whole horizon %g", c, oneStep, final)
		}
	}
}

func TestFinalStepsKeepTheirPromises(t *testing.T) {
	for name, v := range horizonVariants {
		for _, maxStep := range []float64{0, 0.15} {
			a := horizonAnalysis(t, 2, 2, 2, v.options, v.vary)
			_, oneStep := optimalSteps(t, a, NextMSD, 25, maxStep)
			steps, final := optimalSteps(t, a, FinalMSD, 25, maxStep)
			if !(final <= oneStep) || slices.Min(steps) < 0 || maxStep > 0 && slices.Max(steps) > maxStep {
				t.Errorf("%s, at most %g: %g against %g, by steps %v", name, maxStep, final, oneStep, steps)
			}
			for k, beta := range steps {
				steps[k] = float64(float32(beta))
			}
			if single := replayedMSD(t, a, steps); !(math.Abs(single/final-1) < 1e-4) {
				t.Errorf("%s, at most %g: %g becomes %g in single precision", name, maxStep, final, single)
			}
		}
	}
}

func TestFinalStepsDoNotExploitATruncation(t *testing.T) {
	// Unchecked, the search takes this model's MSD down by 17 dB, and the exact one up by 20.
	a := horizonAnalysis(t, 1, 3, 1, Options{Order: 2}, nil)
	oneStep, _ := optimalSteps(t, a, NextMSD, 60, 0)
	steps, claimed := optimalSteps(t, a, FinalMSD, 60, 0)
	exact := a.AtOrder(-1)
	real, before := replayedMSD(t, exact, steps), replayedMSD(t, exact, oneStep)
	if real > 1.01*before || claimed < 1e-4 {
		t.Errorf("claims %g, and gives %g where the one-step rule gave %g", claimed, real, before)
	}
}

func TestOptimalStepsRefuses(t *testing.T) {
	a := horizonAnalysis(t, 2, 2, 1, Options{MaxMemory: 1 << 20, Method: Exact}, nil)
	for _, c := range []struct {
		objective  Objective
		iterations int
		maxStep    float64
	}{
		{"best", 5, 0}, {FinalMSD, 0, 0}, {FinalMSD, closure.LongestHorizon + 1, 0},
		{FinalMSD, 5, -1}, {NextMSE, 5, math.NaN()},
	} {
		var invalid *model.InvalidError
		if _, err := a.OptimalSteps(t.Context(), c.objective, c.iterations, c.maxStep); !errors.As(err, &invalid) {
			t.Errorf("%+v: error %v", c, err)
		}
	}
	recursive := horizonAnalysis(t, 2, 1, 1, Options{IA: true}, func(m *model.Model) { m.AR = model.Numbers(0.5) })
	_, err := recursive.OptimalSteps(t.Context(), FinalMSD, 5, 0)
	if err == nil || !strings.Contains(err.Error(), "use next") {
		t.Errorf("an input with no closure: error %v", err)
	}
	if _, err := a.OptimalSteps(t.Context(), FinalMSD, 100_000, 0); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a horizon past the memory: error %v", err)
	}
}
