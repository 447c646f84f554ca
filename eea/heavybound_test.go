package eea_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"eea/eea"
	"eea/eea/model"
)

// Heavy tails make A so far from normal that an early Ritz value can be well above 1 where rho is below it.
// These models are too large for dense eigenvalues, but the steady state needs none, and has its pole at the bound.
func TestTheBoundOfHeavyTailsIsThePoleOfTheSteadyState(t *testing.T) {
	cases := 6
	if os.Getenv("EEA_SLOW") != "" {
		cases = 200
	}
	random := rand.New(rand.NewPCG(8, 1))
	for range cases {
		m := model.New(5)
		m.B = model.Numbers(1, random.Float64()*2-1)
		m.Input = model.WithKurtosis(model.Float(float64(6 + random.IntN(200))))
		a := must(eea.New(m, eea.Options{}))(t)
		bound := must(a.Stability(t.Context(), eea.StabilityOptions{}))(t).BetaMax
		near := must(a.Steady(t.Context(), bound*(1-1e-4), bound*(1-1e-5), bound*(1-1e-6)))(t).States
		// Towards a pole each rise is ten times the last. Anywhere else it is a tenth.
		ratio := (near[2].MSD - near[1].MSD) / (near[1].MSD - near[0].MSD)
		if !(9.5 < ratio && ratio < 10.5) || near[0].MSD <= 0 {
			t.Errorf("b = %v, %s: towards the bound %g the rises have a ratio of %g", m.B, m.Input, bound, ratio)
		}
	}
}
