package simulate_test

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"eea/eea/model"
	"eea/eea/simulate"
)

const riskTolerance = 0.3

func riskOf(t *testing.T, m model.Model, o simulate.Options, iterations int, steps ...float64) []simulate.Risk {
	t.Helper()
	o.Trials = 1000
	s, err := simulate.New(m, o)
	if err != nil {
		t.Fatal(err)
	}
	risks, err := s.Risk(t.Context(), iterations, riskTolerance, steps...)
	if err != nil {
		t.Fatal(err)
	}
	return risks
}

// oneTapRisk solves the backward equation of the default filter of one tap, whose deviation starts at 1.
// Given x, the next deviation is Gaussian about (1 - beta x^2) w, with a spread of 0.1 beta |x|.
func oneTapRisk(beta, threshold float64, iterations int) float64 {
	const cells, points, reach, core, settled = 300, 200, 13.0, 0.01, 100
	// The cells are even in asinh(w / core), and the weight 1 - w lies within the threshold.
	low, high := math.Asinh((1-threshold)/core), math.Asinh((1+threshold)/core)
	at := func(i float64) float64 { return core * math.Sinh(low+(high-low)*i/cells) }
	edges := make([]float64, cells+1)
	for i := range edges {
		edges[i] = at(float64(i))
	}
	kernel := func(w float64) (row []float64, out float64) {
		row = make([]float64, cells)
		for j := range points {
			x := reach * (float64(j) + 0.5) / points
			weight := 2 * distuv.UnitNormal.Prob(x) * reach / points
			next := distuv.Normal{Mu: (1 - beta*x*x) * w, Sigma: 0.1 * beta * x}
			out += weight * (next.CDF(edges[0]) + tailAbove(next, edges[cells]))
			cell := func(w float64) int { return int((math.Asinh(w/core) - low) / (high - low) * cells) }
			for i := max(0, cell(next.Mu-7*next.Sigma)); i <= min(cells-1, cell(next.Mu+7*next.Sigma)); i++ {
				row[i] += weight * chanceBetween(next, edges[i], edges[i+1])
			}
		}
		return row, out
	}
	rows, outs := make([][]float64, cells), make([]float64, cells)
	for i := range rows {
		rows[i], outs[i] = kernel(at(float64(i) + 0.5))
	}
	mass, risk := kernel(1)
	var rate float64
	for range min(iterations, settled) - 1 {
		next := make([]float64, cells)
		rate = 0
		for i, row := range rows {
			rate += mass[i] * outs[i]
			for j, p := range row {
				next[j] += mass[i] * p
			}
		}
		mass, risk = next, risk+rate
	}
	return risk + (1-risk)*-math.Expm1(-rate*float64(max(0, iterations-settled)))
}

func tailAbove(n distuv.Normal, x float64) float64 { return math.Erfc((x-n.Mu)/n.Sigma/math.Sqrt2) / 2 }

func chanceBetween(n distuv.Normal, a, b float64) float64 {
	if a > n.Mu {
		return tailAbove(n, a) - tailAbove(n, b)
	}
	return n.CDF(b) - n.CDF(a)
}

func checkNear(t *testing.T, r simulate.Risk, want, wantError float64) {
	t.Helper()
	ownError := math.Log(r.High/r.Low) / 4
	if !(math.Abs(math.Log(r.Chance/want)) < 3*math.Hypot(ownError, wantError)) || r.High >= 2*r.Low {
		t.Errorf("%+v, want %.3g", r, want)
	}
}

func TestTheRiskOfOneTapSolvesTheBackwardEquation(t *testing.T) {
	for _, c := range []struct {
		beta       float64
		iterations int
	}{{0.7, 10}, {0.4, 1e7}, {0.2, 1e11}, {0.135, 1000}} { // the last is below 1e-13
		r := riskOf(t, model.New(1), simulate.Options{Threshold: 10}, c.iterations, c.beta)[0]
		want := oneTapRisk(c.beta, 10, c.iterations)
		t.Logf("%+v, and by the equation %.4g", r, want)
		checkNear(t, r, want, 0.02)
	}
}

func TestRisksAgreeWithCounts(t *testing.T) {
	with := func(n int, change func(*model.Model)) model.Model {
		m := model.New(n)
		change(&m)
		return m
	}
	for name, c := range map[string]struct {
		model.Model
		beta float64
	}{
		"a steady rate": {with(1, func(m *model.Model) { m.Plant = model.Numbers(0.1) }), 0.4},
		"heavy tails":   {with(3, func(m *model.Model) { m.Input = model.Laplace }), 0.14},
		"slow modes":    {with(4, func(m *model.Model) { m.AR = model.Numbers(0.9) }), 0.012},
		"a path":        {with(3, func(m *model.Model) { m.Path = model.Numbers(0, 0.8, 0.6) }), 0.15},
		"quiet input":   {with(2, func(m *model.Model) { m.Algorithm.Name = model.NLMS }), 0.4},
	} {
		t.Run(name, func(t *testing.T) {
			const iterations = 600
			r := riskOf(t, c.Model, simulate.Options{}, iterations, c.beta)[0]
			s, _ := simulate.New(c.Model, simulate.Options{Trials: 20_000, Seed: 5})
			shares, err := s.Divergence(t.Context(), iterations, simulate.Constant(c.beta)...)
			if err != nil || r.Counted || shares[0].Count < 30 {
				t.Fatalf("the case tests nothing: %+v, %v, %v", r, shares, err)
			}
			checkNear(t, r, shares[0].Value(), 1/math.Sqrt(float64(shares[0].Count)))
		})
	}
}

func TestARecursionHasTheRiskOfItsModel(t *testing.T) {
	m := model.New(2)
	m.Plant = model.Numbers(0.1, 0.1) // so that a limit on the deviations is nearly one on the taps
	o := simulate.Options{Trials: 1000, Threshold: 10}
	recursion, _ := m.Recursion(model.Symbols{})
	s, _ := simulate.FromRecursion(recursion, o)
	got, err := s.Risk(t.Context(), 1e6, riskTolerance, 0.2)
	if err != nil {
		t.Fatal(err)
	}
	want := riskOf(t, m, o, 1e6, 0.2)[0]
	checkNear(t, got[0], want.Chance, math.Log(want.High/want.Low)/4)
}

func TestARiskDoesNotDependOnTheCores(t *testing.T) {
	steps := []float64{0.3, 0, 2, 0.02, 0.3}
	first := riskOf(t, model.New(2), simulate.Options{}, 1e5, steps...)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if again := riskOf(t, model.New(2), simulate.Options{}, 1e5, steps...); !slices.Equal(first, again) {
		t.Errorf("%v, and on one core %v", first, again)
	}
	safe := first[3]
	if first[0] != first[4] || first[1].Chance != 0 || first[2].Chance != 1 || safe.High != simulate.LeastRisk {
		t.Errorf("a sweep gives %v", first)
	}
}

func TestTheLargestStepHasItsTarget(t *testing.T) {
	s, _ := simulate.New(model.New(1), simulate.Options{Trials: 1000, Threshold: 10})
	for _, target := range []float64{0.5, 1e-9} {
		found, err := s.LargestStep(t.Context(), 1e6, riskTolerance, target, 1)
		if err != nil || found.Chance > target || found.Beta < found.Interval[0] || found.Beta > found.Interval[1] {
			t.Fatalf("%+v, %v", found, err)
		}
		checkNear(t, found.Risk, oneTapRisk(found.Beta, 10, 1e6), 0.02)
	}
}

// A wrong estimate of the path makes every run diverge in the end, with no burst.
func TestACreepIsNeverCalledSafe(t *testing.T) {
	m := model.New(2)
	m.Path, m.PathEstimate = model.Numbers(0, 1), model.Numbers(0, -1)
	s, _ := simulate.New(m, simulate.Options{Trials: 1000})
	if risks, err := s.Risk(t.Context(), 1e9, riskTolerance, 1e-3); err != nil || risks[0].Chance != 1 {
		t.Errorf("%v, %v", risks, err)
	}
	if os.Getenv("EEA_SLOW") == "" {
		return
	}
	if risks, err := s.Risk(t.Context(), 1e12, riskTolerance, 1e-9); !errors.Is(err, simulate.ErrRiskUnsure) {
		t.Errorf("%v, %v", risks, err)
	}
}

func TestQuietInputIsNeverCalledSafe(t *testing.T) {
	m := model.New(7)
	m.Algorithm.Name = model.NLMS
	s, _ := simulate.New(m, simulate.Options{Trials: 1000})
	// One update passes the threshold with a chance near 1e-15.
	if risks, err := s.Risk(t.Context(), 1e9, riskTolerance, 1); err == nil && risks[0].Chance < 1e-8 {
		t.Errorf("%v", risks)
	} else if err != nil && !errors.Is(err, simulate.ErrRiskUnsure) {
		t.Error(err)
	}
}

func TestARiskCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := simulate.Options{Trials: 1000, Progress: func(task string, _ float64) {
		if task == "estimating the risk" {
			cancel()
		}
	}}
	s, _ := simulate.New(model.New(32), o)
	if _, err := s.Risk(ctx, 1e9, riskTolerance, 0.02); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
