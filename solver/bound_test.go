package solver_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"

	"eea/eea"
	"eea/eea/model"
	"eea/moments"
	"eea/solver"
)

// denseRadius forms the matrix and finds all of its eigenvalues.
func denseRadius(t *testing.T, a solver.Operator, beta float64) (rho float64) {
	n := a.Size()
	transpose, unit := mat.NewDense(n, n, nil), make([]float64, n)
	for i := range n {
		unit[i] = 1
		a.Apply(transpose.RawRowView(i), unit, beta)
		unit[i] = 0
	}
	var eigen mat.Eigen
	if !eigen.Factorize(transpose, mat.EigenNone) {
		t.Fatal("no eigenvalues")
	}
	for _, z := range eigen.Values(nil) {
		rho = max(rho, cmplx.Abs(z))
	}
	return rho
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// awkwardModel returns a small model, which may be invalid. It favours those whose modes lie
// close together: binary input, spectra with nulls, and input that is nearly white.
func awkwardModel(random *rand.Rand) model.Model {
	taps := func(n int) (taps []model.Number) {
		for range n {
			taps = append(taps, model.Float(float64(random.IntN(21)-10)/10))
		}
		return taps
	}
	m := model.New(1 + random.IntN(6))
	m.B = pick(random, taps(1), taps(2), taps(3),
		model.Numbers(1, 2, 1), model.Numbers(1, 1), model.Numbers(1, 1e-4))
	m.Input = pick(random,
		model.Gaussian, model.Uniform, model.Laplace, model.Binary, model.Binary, model.PAM4)
	switch random.IntN(6) {
	case 0:
		m.Leak = model.Float(random.Float64())
	case 1:
		m.Path = taps(1 + random.IntN(3))
	case 2:
		m.Path, m.PathEstimate = taps(2), taps(2)
	}
	return m
}

func TestBoundAgainstDenseEigenvalues(t *testing.T) {
	cases, largest := 40, 130.0
	if os.Getenv("EEA_SLOW") != "" {
		cases, largest = 500, 220
	}
	random := rand.New(rand.NewPCG(3, 3))
	for cases > 0 {
		m := awkwardModel(random)
		moment := pick(random, 1, 2, 2, 2, 3, 4)
		order := pick(random, moments.Unlimited, moments.Unlimited, 0, 2, 4)
		if m.Validate() != nil {
			continue
		}
		r, err := m.Recursion(model.Symbols{})
		if err != nil {
			t.Fatal(err)
		}
		options := moments.Options{Seeds: r.Powers(moment), Order: order, MaxMemory: 1 << 20}
		size, _, err := moments.Estimate(r.Homogeneous(), options)
		if err != nil || size.States > largest {
			continue
		}
		if size.States < 30 && random.IntN(4) > 0 { // tiny closures would be most of the cases
			continue
		}
		closure, err := moments.Close(t.Context(), r.Homogeneous(), options)
		if err != nil || float64(closure.States()) > 1.5*largest {
			continue
		}
		cases--
		operator, _ := closure.Operator()
		block, _ := operator.Block(t.Context(), moment)
		a, _ := eea.New(m, eea.Options{})
		s, err := a.AtOrder(int(order)).Stability(t.Context(), eea.StabilityOptions{Moment: moment})
		var fault string
		switch {
		case errors.Is(err, solver.ErrNeverStable):
			if denseRadius(t, block, 1e-5/m.InputPower()) < 1 {
				fault = "a small step is stable"
			}
		case err != nil:
			fault = err.Error()
		case denseRadius(t, block, s.BetaMax*(1+1e-8)) < 1:
			fault = "it is stable above"
		default:
			for _, share := range []float64{1e-3, 0.5, 0.9, 1 - 1e-8} {
				if denseRadius(t, block, s.BetaMax*share) > 1 {
					fault = "it is unstable below"
				}
			}
			beta := s.BetaMax * random.Float64()
			got, err := new(solver.Workspace).LogRadius(t.Context(), block, beta, solver.Krylov)
			want := math.Log(denseRadius(t, block, beta))
			if err != nil || math.Abs(got/want-1) > 1e-6 {
				fault += "; rho is wrong"
			}
		}
		if fault != "" {
			description, _ := json.Marshal(m)
			t.Errorf("moment %d, order %d, %d states, bound %g: %s: %s",
				moment, order, block.Size(), s.BetaMax, fault, description)
		}
	}
}
