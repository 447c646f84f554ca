package eea_test

import (
	"math"
	"os"
	"sync"
	"testing"

	"eea/eea"
	"eea/eea/model"
)

// The bounds are exact for binary input, and otherwise estimates to 1%.
func TestRoughBounds(t *testing.T) {
	cases := []estimated{
		{name: "gaussian", n: 9, exact: 0.0910207328},
		{name: "long", n: 256, exact: 0.756 / 256},
		{name: "laplace", n: 128, law: model.Laplace, exact: 0.00022},
		{name: "binary", n: 64, law: model.Binary, exact: 2.0 / 64},
		{name: "autoregressive", n: 32, ar: []float64{0.9}, exact: 0.000280},
		{name: "long memory", n: 16, ar: []float64{0.99}, exact: 5.617e-6},
		{name: "resonant", n: 64, ar: []float64{1.6, -0.9}, exact: 4.309e-5},
	}
	if os.Getenv("EEA_SLOW") != "" {
		cases = append(cases, []estimated{
			{name: "uniform", n: 48, m: 2, law: model.Uniform, exact: 0.008361},
			{name: "kurtosis 3.3", n: 64, law: "kurtosis=3.3", exact: 0.005126},
			{name: "transform", n: 48, m: 2, algorithm: model.TDNLMS, exact: 0.0139},
			{name: "delay", n: 24, m: 2, path: []float64{0, 0, 0, 0, 0, 0, 0, 1}, exact: 0.0118},
		}...)
	}
	for _, c := range cases {
		low, betaMax, high, err := c.analysis(t, eea.Options{IA: true}).TrueBound(t.Context(), 2, math.Inf(1))
		t.Logf("%s: %.3g of the bound", c.name, betaMax/c.exact)
		if err != nil || !(low <= c.exact && c.exact <= high) || math.IsInf(high, 1) {
			t.Errorf("%s: got %v to %v (%v), and the bound is %v", c.name, low, high, err, c.exact)
		}
	}
}

func TestTheTrueBoundOfAConstantNormIsExact(t *testing.T) {
	a := estimated{n: 56, law: model.Binary}.analysis(t, eea.Options{IA: true})
	low, _, high, err := a.TrueBound(t.Context(), 2, math.Inf(1))
	if err != nil || low != high || math.Abs(low*56/2-1) > 1e-12 {
		t.Errorf("got %v to %v (%v)", low, high, err)
	}
}

func TestClearStepsAreStable(t *testing.T) {
	for _, law := range []model.Law{model.Binary, model.Gaussian, model.Laplace, "kurtosis=200"} {
		for _, c := range []estimated{
			{n: 1}, {n: 4}, {n: 1, m: 4}, {n: 2, m: 2}, {n: 2, leak: 30}, {n: 2, sensor: 2},
			{n: 1, path: []float64{0, 0, 0, 1}}, {n: 2, m: 2, algorithm: model.TDNLMS},
		} {
			c.law = law
			a := c.analysis(t, eea.Options{})
			for _, moment := range []int{2, 4} {
				clear, _, _, _ := a.TrueBound(t.Context(), moment, 0)
				s, err := a.Stability(t.Context(), eea.StabilityOptions{Moment: moment})
				if err != nil || !(0 < clear && clear < s.BetaMax) {
					t.Errorf("%+v, degree %d: %v is called clear of %v (%v)", c, moment, clear, s.BetaMax, err)
				}
			}
		}
	}
}

// Under the race detector, this shows that calls share no cache of pi.
func TestManyDigitsAreSafeConcurrently(t *testing.T) {
	a := estimated{n: 1}.analysis(t, eea.Options{})
	var group sync.WaitGroup
	for digits := 400; digits < 800; digits += 100 {
		group.Go(func() {
			s, err := a.PreciseStability(t.Context(), digits, eea.StabilityOptions{}, model.Float(0.5))
			if err != nil || s.Decays[0].TimeConstant[:20] != "3.476059496782206910" { // 1 / log(4/3)
				t.Errorf("%d digits: got %v, %v", digits, s, err)
			}
		})
	}
	group.Wait()
}
