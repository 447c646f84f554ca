package eea_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"eea/eea"
	"eea/eea/model"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

func analyse(t testing.TB, m model.Model, o eea.Options) *eea.Analysis {
	t.Helper()
	return must(eea.New(m, o))(t)
}

func near(t *testing.T, got, want, tolerance float64, m model.Model) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		description, _ := json.Marshal(m)
		t.Errorf("got %.15g, want %.15g, for %s", got, want, description)
	}
}

func betaMax(t *testing.T, m model.Model, o eea.Options) float64 {
	t.Helper()
	return must(analyse(t, m, o).Stability(t.Context(), eea.StabilityOptions{}))(t).BetaMax
}

// forRandomModels checks small models of every law, with N + M at most 5.
func forRandomModels(count int, check func(m model.Model, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(2, uint64(count)))
	laws := []model.Law{model.Gaussian, model.Uniform, model.Laplace, model.Binary, model.PAM4, model.WithKurtosis(model.Float(4.5))}
	for i := range count {
		m := model.New(1 + random.IntN(4))
		m.B, m.A, m.Plant = randomTaps(random, 1+random.IntN(5-m.N)), randomTaps(random, 1+random.IntN(4)), randomTaps(random, m.N)
		m.Input, m.Noise = laws[i%len(laws)], laws[random.IntN(len(laws))]
		check(m, random)
	}
}

func TestScalingTheInputScalesTheBound(t *testing.T) {
	forRandomModels(24, func(m model.Model, random *rand.Rand) {
		c, scaled := []float64{1e-12, 0.5, 3, 1e12}[random.IntN(4)], m
		scaled.B = nil
		for _, b := range m.B {
			scaled.B = append(scaled.B, model.Float(c*b.Float()))
		}
		near(t, betaMax(t, scaled, eea.Options{})*c*c, betaMax(t, m, eea.Options{}), 1e-9, m)
	})
}

// The curve shares only the operator with the search for the bound.
func TestTheCurveTurnsAtTheBound(t *testing.T) {
	forRandomModels(30, func(m model.Model, random *rand.Rand) {
		changes := variants(random)
		if m.N+len(m.B) <= 4 {
			changes[[]string{"plain", "leak", "path"}[random.IntN(3)]](&m)
		}
		bound := betaMax(t, m, eea.Options{})
		m.NoiseVar = model.Number{}
		a := analyse(t, m, eea.Options{})
		below, above := must(a.Curve(t.Context(), eea.Constant(0.995*bound), 3000))(t), must(a.Curve(t.Context(), eea.Constant(1.005*bound), 3000))(t)
		change := func(c eea.Curve, k int) float64 { return math.Abs(c.MSD[k+500] - c.MSD[k]) }
		if change(below, 2400) > change(below, 1900)+1e-13 || !(change(above, 2400) > change(above, 1900)) {
			t.Errorf("the curve does not turn at %g for %s", bound, must(json.Marshal(m))(t))
		}
	})
}

func TestRhoIsOneAtTheBoundByEitherMethod(t *testing.T) {
	forRandomModels(12, func(m model.Model, _ *rand.Rand) {
		bound := betaMax(t, m, eea.Options{})
		power := must(analyse(t, m, eea.Options{}).Stability(t.Context(), eea.StabilityOptions{PowerMethod: true, Steps: []float64{bound}}))(t)
		near(t, power.BetaMax, bound, 1e-9, m)
		near(t, power.Decays[0].Rho(), 1, 1e-8, m)
	})
}

func TestTheCurveReachesTheSteadyState(t *testing.T) {
	forRandomModels(22, func(m model.Model, random *rand.Rand) {
		changes := variants(random)
		if m.N+len(m.B) <= 4 {
			m.Plant = nil
			changes[sortedKeys(changes)[random.IntN(len(changes))]](&m)
			m.PathEstimate = nil
		}
		a := analyse(t, m, eea.Options{})
		beta := 0.6 * betaMax(t, m, eea.Options{})
		decay := must(a.Stability(t.Context(), eea.StabilityOptions{Steps: []float64{beta}}))(t).Decays[0]
		steady := must(a.Steady(t.Context(), beta))(t).States[0]
		curve := must(a.Curve(t.Context(), eea.Constant(beta), 50+int(70*decay.TimeConstant())))(t)
		near(t, curve.FinalMSD+1e-12, steady.MSD+1e-12, 1e-10, m)
		near(t, curve.MSE[len(curve.MSE)-1]+1e-12, steady.MSE+1e-12, 1e-10, m)
		floor := m.NoisePower()
		if !m.HasPlant() {
			_, floor, _ = m.Wiener()
		}
		near(t, steady.EMSE+floor+1e-12, steady.MSE+1e-12, 1e-12, m)
		if floor > 1e-9 {
			near(t, steady.Misadjustment*floor+1, steady.EMSE+1, 1e-9, m)
		}
	})
}

func TestASweepEqualsItsSingleSteps(t *testing.T) {
	m := model.New(3)
	m.B, m.A = model.DefaultTaps(2), model.DefaultTaps(3)
	a := analyse(t, m, eea.Options{})
	steps := []float64{0.08, 1e-9, 0.01, 0.02, 0.03, 0.04, 0.05, 0.05, 0.2, 0.06, 0.085}
	for i, state := range must(a.Steady(t.Context(), steps...))(t).States {
		if single := must(a.Steady(t.Context(), steps[i]))(t).States[0]; state.Stable != (steps[i] < 0.1) {
			t.Errorf("%g: stable is %v", steps[i], state.Stable)
		} else if state.Stable {
			near(t, state.EMSE, single.EMSE, math.Pow10(-state.Digits), m)
		}
	}
}

// With one white tap the weight is independent of the input, and MSD = beta var v / (2 - 3 beta).
func TestSteadyStateNearBothEnds(t *testing.T) {
	m := model.New(1)
	for _, beta := range []float64{1e-20, 1e-8, 0.5, 0.6666, 0.666666} {
		state := must(analyse(t, m, eea.Options{}).Steady(t.Context(), beta))(t).States[0]
		near(t, state.MSD, 0.01*beta/math.FMA(-3, beta, 2), math.Pow10(-state.Digits), m)
		if state.Digits < 7 {
			t.Errorf("%g: only %d digits", beta, state.Digits)
		}
	}
}

func TestOrdersLieBetweenIAAndExact(t *testing.T) {
	forRandomModels(12, func(m model.Model, _ *rand.Rand) {
		exact := betaMax(t, m, eea.Options{})
		near(t, betaMax(t, m, eea.Options{Order: 40}), exact, 1e-9, m)
		near(t, betaMax(t, m, eea.Options{Order: 1}), betaMax(t, m, eea.Options{IA: true}), 1e-9, m)
		near(t, betaMax(t, m, eea.Options{Order: 3}), betaMax(t, m, eea.Options{Order: 2}), 1e-9, m)
	})
}

func TestGreedyStepsMinimiseWhatTheyClaim(t *testing.T) {
	forRandomModels(6, func(m model.Model, _ *rand.Rand) {
		a := analyse(t, m, eea.Options{})
		for objective, read := range map[eea.Objective]func(eea.Curve) float64{
			eea.NextMSD: func(c eea.Curve) float64 { return c.MSD[2] }, eea.NextMSE: func(c eea.Curve) float64 { return c.MSE[2] },
		} {
			best := must(a.Curve(t.Context(), must(a.Greedy(objective, 0))(t), 3))(t)
			for _, change := range []float64{-1e-3, 1e-3} {
				steps := slices.Clone(best.Beta)
				steps[1] = max(0, steps[1]+change)
				if other := must(a.Curve(t.Context(), eea.Replay(steps), 3))(t); read(other) < read(best)*(1-1e-13) {
					t.Errorf("%s: %g beats %g", objective, steps[1], best.Beta[1])
				}
			}
		}
	})
}

func TestBestStepUnderDrift(t *testing.T) {
	for _, drift := range []float64{1e-3, 1e-20} {
		m := model.New(1)
		m.DriftVar = model.Float(drift)
		// MSD = (s beta^2 + q) / (2 beta - 3 beta^2) is least where s beta^2 + 3 q beta = q.
		want := (math.Sqrt(9*drift*drift+0.04*drift) - 3*drift) / 0.02
		near(t, must(analyse(t, m, eea.Options{}).BestStep(t.Context()))(t).States[0].Beta, want, 5e-4, m)
	}
	if still := must(analyse(t, model.New(2), eea.Options{}).BestStep(t.Context()))(t).States[0]; still.Beta != 0 || still.MSD != 0 {
		t.Errorf("without drift, got %+v", still)
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	m := model.New(6)
	alone := betaMax(t, m, eea.Options{})
	runtime.GOMAXPROCS(5)
	near(t, betaMax(t, m, eea.Options{}), alone, 0, m)
}

func TestNoAnswer(t *testing.T) {
	stability := func(ctx context.Context, m model.Model) error {
		_, err := analyse(t, m, eea.Options{Method: eea.Exact, MaxMemory: 1 << 30}).Stability(ctx, eea.StabilityOptions{})
		return err
	}
	wrong := model.New(2)
	wrong.Path, wrong.PathEstimate = model.Numbers(1, 0.5), model.Numbers(-1, 0.2)
	if err := stability(t.Context(), wrong); !errors.Is(err, eea.ErrNeverStable) {
		t.Errorf("a reversed estimate: %v", err)
	}
	for _, n := range []int{11, 30, 1000, model.MostTaps} {
		if err := stability(t.Context(), model.New(n)); !errors.Is(err, eea.ErrTooLarge) {
			t.Errorf("N = %d: %v", n, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := stability(ctx, model.New(7)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
