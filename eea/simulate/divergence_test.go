package simulate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
	"eea/eea/simulate"
)

// divergesByHand runs filtered-x LMS once, on white input, with a plant of ones and the default noise.
func divergesByHand(source *rand.Rand, m model.Model, beta float64, iterations int, limits simulate.Limits) bool {
	push := func(line []float64, sample float64) {
		copy(line[1:], line)
		line[0] = sample
	}
	path := model.Floats(m.PathTaps())
	estimate := model.Floats(m.EstimateTaps())
	x := make([]float64, m.N+len(estimate))
	filtered := make([]float64, m.N)
	wanted := make([]float64, len(path))
	y := make([]float64, len(path))
	w := make([]float64, m.N)
	for k := -2 * (len(x) + len(path)); k < iterations; k++ { // the lines fill before k = 0
		push(x, source.NormFloat64())
		push(filtered, floats.Dot(estimate, x[:len(estimate)]))
		push(wanted, floats.Sum(x[:m.N]))
		push(y, floats.Dot(w, x[:m.N]))
		if k < 0 {
			continue
		}
		e := floats.Dot(path, wanted) - floats.Dot(path, y) + 0.1*source.NormFloat64()
		floats.AddScaled(w, beta*e, filtered)
		if floats.Norm(w, math.Inf(1)) > limits.Tap || e*e > limits.SquareError {
			return true
		}
	}
	return false
}

func delayed(n, delay int) model.Model {
	m := model.New(n)
	m.Path = model.Numbers(append(make([]float64, delay), 1)...)
	return m
}

func share(t *testing.T, s *simulate.Simulation, iterations int, beta float64) float64 {
	return must(s.Divergence(t.Context(), iterations, simulate.Constant(beta)...))[0].Value()
}

func TestDivergenceAgreesWithAFilterWrittenByHand(t *testing.T) {
	const trials = 200
	const beta = 0.044
	m := delayed(16, 24)
	s := must(simulate.New(m, simulate.Options{Trials: trials}))
	iterations := s.DivergenceLength(beta).Iterations
	limits := simulate.Limits{Tap: 10, SquareError: 1e4 * 16.01}
	source := rand.New(rand.NewPCG(1, 1))
	var want float64
	for range trials {
		if divergesByHand(source, m, beta, iterations, limits) {
			want += 1.0 / trials
		}
	}
	got := share(t, s, iterations, beta)
	stderr := math.Sqrt(2 * want * (1 - want) / trials)
	if !(0.2 < want && want < 0.95) || math.Abs(got-want) > 4*stderr {
		t.Errorf("%g of the runs diverge, and by hand %g", got, want)
	}
	if early := share(t, s, 500, beta); early > want/4 {
		t.Errorf("%g of the runs diverge within 500 updates, so this does not need long runs", early)
	}
}

func TestDefaultLengthShowsSlowDivergence(t *testing.T) {
	// The one tap meets the correlation 0.5 - 0.51, so it grows by 0.01 beta at each update.
	wrong := model.New(1)
	wrong.Path = model.Numbers(1, 1)
	wrong.PathEstimate = model.Numbers(0.5, -0.51)
	for name, c := range map[string]struct {
		model.Model
		beta  float64
		cause simulate.Cause
	}{
		"a long filter":    {model.New(256), 1.02 * 2 / 256, simulate.Delay},
		"a long delay":     {delayed(1, 400), 1.15 * math.Pi / 801, simulate.Delay},
		"a wrong estimate": {wrong, 0.002, simulate.SlowestMode},
	} {
		s := must(simulate.New(c.Model, simulate.Options{Trials: 16}))
		length := s.DivergenceLength(c.beta)
		early := share(t, s, 500, c.beta)
		late := share(t, s, length.Iterations, c.beta)
		if early != 0 || late != 1 || length.Cause != c.cause || length.IsCapped() {
			t.Errorf("%s: %g diverge in 500 updates, and %g in %+v", name, early, late, length)
		}
	}
}

func whiteNoise(n int) []float64 {
	source := rand.New(rand.NewPCG(2, 1))
	x := make([]float64, n)
	for i := range x {
		x[i] = source.NormFloat64()
	}
	return x
}

func TestDivergenceLength(t *testing.T) {
	coloured := model.New(2)
	coloured.B = model.Numbers(1, 1) // R has the eigenvalues 1 and 3
	recorded := whiteNoise(50_000)
	for name, c := range map[string]struct {
		model.Model
		signal []float64
		steps  []float64
		want   float64
		cause  simulate.Cause
	}{
		"fast":             {model.New(2), nil, []float64{0, 0.1}, 1e4, simulate.Shortest},
		"least step":       {coloured, nil, []float64{0.1, 0, 1e-4}, 24e4, simulate.SlowestMode},
		"one pass":         {model.New(2), recorded, []float64{0.1}, 5e4, simulate.Recording},
		"recording's mode": {model.New(2), recorded, []float64{1e-4}, 24e4, simulate.SlowestMode},
	} {
		got := must(simulate.New(c.Model, simulate.Options{Trials: 2, Signal: c.signal})).DivergenceLength(c.steps...)
		if math.Abs(float64(got.Iterations)/c.want-1) > 0.03 || got.Cause != c.cause || got.IsCapped() {
			t.Errorf("%s: got %+v, want %g for %s", name, got, c.want, c.cause)
		}
	}
	slow := must(simulate.New(coloured, simulate.Options{Trials: 2})).DivergenceLength(1e-300)
	if !slow.IsCapped() || slow.Iterations > simulate.MostIterations || slow.MostTrials != simulate.FewestTrials {
		t.Errorf("a tiny step gives %+v", slow)
	}
}

// The weights stay at 0, and the error is the input, whose one click is 20,000 times its power.
func TestTheErrorCountsUnlessAThresholdIsGiven(t *testing.T) {
	const samples = 20_000
	click := make([]float64, samples)
	click[samples/2] = 1
	m := model.New(1)
	m.NoiseVar = model.Number{}
	for threshold, want := range map[float64]float64{0: 1, 10: 0} {
		s := must(simulate.New(m, simulate.Options{Trials: 2, Signal: click, Threshold: threshold}))
		if got := share(t, s, samples, 0); got != want {
			t.Errorf("under the threshold %g, %g of the runs diverge, want %g", threshold, got, want)
		}
	}
}

func TestFollowingADriftIsNotDivergence(t *testing.T) {
	m := model.New(2)
	m.DriftVar = model.Float(0.1)
	s := must(simulate.New(m, simulate.Options{Trials: 32}))
	if stable, unstable := share(t, s, 10_000, 0.1), share(t, s, 10_000, 2); stable != 0 || unstable != 1 {
		t.Errorf("%g of the runs diverge at a stable step, and %g at an unstable one", stable, unstable)
	}
}

func TestUnguarded(t *testing.T) {
	o := simulate.Options{Signal: []float64{2, -2}}
	for _, c := range []struct {
		given model.Algorithm
		guard model.Guard
		eps   float64
	}{
		{model.Algorithm{}, "", 0},
		{model.Algorithm{Name: model.NLMS}, model.GuardOff, 0.032},
		{model.Algorithm{Name: model.TDNLMS}, model.GuardOff, 0.004},
		{model.Algorithm{Name: model.NLMS, Eps: new(model.Float(3))}, model.GuardOff, 3},
		{model.Algorithm{Name: model.NLMS, Guard: model.GuardOn}, model.GuardOn, 0},
	} {
		m := model.New(8)
		m.Algorithm = c.given
		got := must(simulate.Unguarded(m, o)).Algorithm
		if got.Guard != c.guard || got.Eps.Or(0) != c.eps {
			t.Errorf("%+v has the guard %q and the eps %g", c.given, got.Guard, got.Eps.Or(0))
		}
	}
}
