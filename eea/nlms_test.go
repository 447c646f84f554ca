package eea_test

import (
	"math"
	"testing"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

// The tuned filter divides in floating point, and knows nothing of the polynomial.
func TestExactNLMSFollowsTheFilter(t *testing.T) {
	for name, change := range map[string]func(*model.Model){
		"a regressor that can be 0": func(m *model.Model) { m.B = model.Numbers(1, 1) },
		"pam4 and a mean":           func(m *model.Model) { m.Input, m.InputMean = model.PAM4, model.Float(0.3) },
		"a sensor":                  func(m *model.Model) { m.Noise, m.SensorVar = model.Binary, model.Float(0.2) },
		"a path and a leak": func(m *model.Model) {
			m.Path, m.PathEstimate, m.Leak = model.Numbers(0.5, 1), model.Numbers(0.4, 1.1), model.Float(0.1)
		},
		"a weighted regulariser": func(m *model.Model) {
			m.B, m.Algorithm.Xi, m.Algorithm.XiWeights = model.Numbers(1, 0.5), model.Float(0.4), model.Numbers(1, 3)
		},
	} {
		const beta, steps = 0.4, 6
		m := model.New(2)
		m.Input, m.Algorithm.Name = model.Binary, model.NLMS
		change(&m)
		want := must(analyse(t, m, eea.Options{}).Curve(t.Context(), eea.Constant(beta), steps))(t)
		s := must(simulate.New(m, simulate.Options{Trials: 50_000, Seed: 1}))(t)
		got := must(s.Curves(t.Context(), steps, simulate.Constant(beta)...))(t)[0]
		within(t, name+": the MSE", got.MSE[steps-1].Mean, got.MSE[steps-1].Stderr, want.MSE[steps-1])
		within(t, name+": the MSD", got.FinalMSD.Mean, got.FinalMSD.Stderr, want.FinalMSD)
		if want.Standing != report.Exact {
			t.Errorf("%s: the curve is %s", name, want.Standing)
		}
	}
}

// At beta = 2 each update is a reflection, so many modes reach 1 together.
func TestExactNLMSWithoutEpsHasTheBoundTwo(t *testing.T) {
	for _, b := range [][]float64{{1}, {1, 1}, {1, -0.9}, {1, 2, 1}} {
		m := model.New(4)
		m.B, m.Input = model.Numbers(b...), model.Binary
		m.Algorithm = model.Algorithm{Name: model.NLMS, Eps: new(model.Number)}
		s := must(analyse(t, m, eea.Options{}).Stability(t.Context(), eea.StabilityOptions{}))(t)
		if math.Abs(s.BetaMax-2) > 1e-9 || s.States == 0 {
			t.Errorf("b = %v: the bound of %d states is %.12g", b, s.States, s.BetaMax)
		}
	}
}
