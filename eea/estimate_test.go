package eea_test

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea"
	"eea/eea/model"
)

// An estimated is a filter whose bound is estimated. Nil lists keep their defaults.
type estimated struct {
	name               string
	n, m               int
	law                model.Law
	b, ar, path, guess []float64
	leak, sensor       float64
	variance           float64
	algorithm          model.AlgorithmName
	exact              float64 // where it is slow to find
}

func (c estimated) analysis(t testing.TB, o eea.Options) *eea.Analysis {
	m := model.New(c.n)
	m.B, m.Leak, m.SensorVar = model.DefaultTaps(max(c.m, 1)), model.Float(c.leak), model.Float(c.sensor)
	for list, values := range map[*[]model.Number][]float64{&m.B: c.b, &m.AR: c.ar, &m.Path: c.path, &m.PathEstimate: c.guess} {
		if values != nil {
			*list = model.Numbers(values...)
		}
	}
	if m.Algorithm.Name = c.algorithm; c.law != "" {
		m.Input = c.law
	}
	if c.variance != 0 {
		m.InputVar = model.Float(c.variance)
	}
	a, err := eea.New(m, o)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func estimateBound(t testing.TB, a *eea.Analysis, seed uint64) eea.Stability {
	e, err := a.Estimating(seed).Stability(context.Background(), eea.StabilityOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// compareBounds checks an estimate against the exact bound of an analysis, unless that is given,
// and reports whether the interval holds it.
func compareBounds(t *testing.T, name string, e eea.Stability, a *eea.Analysis, exact float64) bool {
	if exact == 0 {
		s, err := a.Stability(context.Background(), eea.StabilityOptions{})
		if err != nil {
			t.Fatal(err)
		}
		exact = s.BetaMax
	}
	off, holds := e.BetaMax/exact-1, e.Interval[0] <= exact && exact <= e.Interval[1]
	t.Logf("%-28s exact %.6g, off by %+.2f%%, in %.6g: %v", name, exact, 100*off, e.Interval, holds)
	if !(math.Abs(off) < 0.01) || e.Interval[0] < 0.99*e.BetaMax || e.Interval[1] > 1.01*e.BetaMax {
		t.Errorf("%s: got %+v, and the exact bound is %v", name, e, exact)
	}
	return holds
}

func needSlow(t *testing.T) {
	if os.Getenv("EEA_SLOW") == "" {
		t.Skip("set EEA_SLOW=1")
	}
}

func TestEstimatesAgreeWithExactBounds(t *testing.T) {
	cases := []estimated{
		{name: "laplace, faint", n: 3, law: model.Laplace, variance: 1e-12},
		{name: "pam4, coloured, filtered-x", n: 2, m: 2, law: model.PAM4, path: []float64{0, 1, 0.4}, leak: 0.05},
	}
	if os.Getenv("EEA_SLOW") != "" {
		cases = append(cases, []estimated{
			{name: "gaussian, 9 taps", n: 9, exact: 0.0910207328},
			{name: "gaussian, 1 tap", n: 1},
			{name: "gaussian, 8 taps", n: 8, exact: 0.103013901},
			{name: "gaussian, coloured", n: 5, m: 2},
			{name: "gaussian, low-pass, loud", n: 3, b: []float64{1, 2, 1}, variance: 1e12},
			{name: "gaussian, band-pass", n: 3, b: []float64{1, 0, -1}},
			{name: "uniform", n: 7, law: model.Uniform},
			{name: "uniform, coloured", n: 3, m: 3, law: model.Uniform},
			{name: "laplace", n: 7, law: model.Laplace},
			{name: "laplace, coloured", n: 4, m: 2, law: model.Laplace},
			{name: "binary", n: 9, law: model.Binary, exact: 2.0 / 9},
			{name: "binary, 64 taps", n: 64, law: model.Binary, exact: 2.0 / 64},
			// Bursts cross 11% higher. With |X|^2 = N, the bound is 2 (1 + leak) / (N + 2 leak), to first order.
			{name: "binary, 128 taps, leak", n: 128, law: model.Binary, leak: 0.02, exact: 2 * 1.02 / 128.04},
			{name: "binary, coloured", n: 8, m: 2, law: model.Binary},
			{name: "binary, a channel", n: 5, b: []float64{0.9, 0.3, 0.5, -0.1}, law: model.Binary},
			{name: "pam4", n: 8, law: model.PAM4},
			{name: "pam4, coloured", n: 5, m: 2, law: model.PAM4},
			{name: "kurtosis 1.2", n: 6, law: "kurtosis=1.2"},
			{name: "kurtosis 2.5, coloured", n: 4, m: 2, law: "kurtosis=2.5"},
			{name: "kurtosis 4", n: 6, law: "kurtosis=4"},
			{name: "kurtosis 12", n: 5, law: "kurtosis=12"},
			{name: "leak", n: 5, leak: 0.5},
			{name: "delay", n: 3, path: []float64{0, 0, 1}},
			{name: "wrong path estimate", n: 3, path: []float64{1, 0.5}, guess: []float64{1, 0.2}},
			{name: "sensor noise", n: 3, m: 2, law: model.Binary, sensor: 0.3},
			{name: "transform domain", n: 3, m: 2, algorithm: model.TDNLMS},
		}...)
	}
	missed := 0
	for i, c := range cases {
		if a := c.analysis(t, eea.Options{Method: eea.Exact}); !compareBounds(t, c.name, estimateBound(t, a, uint64(i)), a, c.exact) {
			missed++
		}
	}
	if missed > len(cases)/10 {
		t.Errorf("%d of %d intervals miss the exact bound", missed, len(cases))
	}
}

func TestEstimateOfAnAutoregressionIsThatOfItsResponse(t *testing.T) {
	e := estimateBound(t, estimated{n: 2, ar: []float64{0.2}}.analysis(t, eea.Options{}), 0)
	response := estimated{n: 2, b: []float64{1, 0.2, 0.04, 0.008, 0.0016}}
	compareBounds(t, "autoregression", e, response.analysis(t, eea.Options{Method: eea.Exact}), 0)
}

func TestEstimateOfAUsersRecursionIsTheSameOnAnyCores(t *testing.T) {
	r, err := momentumLMS(3, 0.5)
	if err != nil {
		t.Fatal(err)
	}
	a, err := eea.FromRecursion(r, eea.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := estimateBound(t, a, 7)
	runtime.GOMAXPROCS(3)
	if shared := estimateBound(t, a, 7); !reflect.DeepEqual(alone, shared) {
		t.Errorf("one core gives %+v, and three give %+v", alone, shared)
	}
	compareBounds(t, "momentum", alone, a, 0)
}

// No method has IA's bound of this model, and that must not cost it the estimate.
func TestEstimateOfAnAutoregressionThroughAPath(t *testing.T) {
	path := []float64{0, 1}
	e := estimateBound(t, estimated{n: 2, ar: []float64{0.1}, path: path}.analysis(t, eea.Options{}), 1)
	firstTaps := estimated{n: 2, b: []float64{1, 0.1, 0.01, 0.001}, path: path}
	if !compareBounds(t, "ar and path", e, firstTaps.analysis(t, eea.Options{}), 0) || !math.IsNaN(e.BetaMaxIA) {
		t.Errorf("got %+v", e)
	}
}

// longLimit returns the limit of N beta_max for white Gaussian input and a path P, by large deviations. In a
// burst of spectrum S, the weights are multiplied by z at each step if N beta times the mean of S g is 1, where
//
//	g = -P(z) Re(P(1/x) x / (z - x)),  x = e^(i omega).
//
// The log of the chance of that, for each step, is minus the largest value over theta of theta/(N beta) +
// mean log(1 - 2 theta g)/2. So a burst grows in the mean square once, for every theta, 2 log |z| exceeds that.
// Only real z are tried, which are the worst for the paths here.
func longLimit(path ...float64) float64 {
	const points = 200
	response := func(z complex128) (sum complex128) {
		for _, tap := range slices.Backward(path) {
			sum = sum/z + complex(tap, 0)
		}
		return sum
	}
	limit := math.Inf(1)
	g := make([]float64, points)
	for size := 1.05; size < 4; size *= 1.02 {
		for _, z := range []complex128{complex(size, 0), complex(-size, 0)} {
			for i := range g {
				x := cmplx.Rect(1, math.Pi*(float64(i)+0.5)/points)
				g[i] = -real(response(z) * response(1/x) * x / (z - x))
			}
			needed, top := 0.0, floats.Max(g)
			for spare := 0.5; spare > 1e-4; spare *= 0.9 {
				theta, meanLog := (1-spare)/(2*top), 0.0
				for _, gain := range g {
					meanLog += math.Log(1-2*theta*gain) / points
				}
				needed = max(needed, theta/(2*math.Log(size)-meanLog/2))
			}
			if top > 0 {
				limit = min(limit, needed)
			}
		}
	}
	return limit
}

// Bursts in plain runs can put these bounds from a fifth to two thirds above their limits. At this length the
// true bounds are above them too, but by a few in a hundred.
func TestEstimatesFindTheBurstsThatRingAPath(t *testing.T) {
	const n = 64
	paths := [][]float64{{0, 1}, {0, 0, 1}, {0, 0.73, 0.61, 0.8}, {0.56, -0.3, -0.22}}
	if os.Getenv("EEA_SLOW") == "" {
		paths = paths[:1]
	}
	for _, path := range paths {
		got := n * estimateBound(t, estimated{n: n, path: path}.analysis(t, eea.Options{}), 1).BetaMax
		limit := longLimit(path...)
		if t.Logf("path %v: N beta_max is %.4f, and tends to %.4f", path, got, limit); got < limit || got > 1.06*limit {
			t.Fail()
		}
	}
}

func TestLongEstimatesTendToTheirLimit(t *testing.T) {
	needSlow(t)
	scaled := func(n int) float64 {
		return float64(n) * estimateBound(t, estimated{n: n}.analysis(t, eea.Options{}), 0).BetaMax
	}
	got, want := 2*scaled(128)-scaled(64), longLimit(1) // the gap falls as 1/N
	if t.Logf("N beta_max tends to %.5f, and theory gives %.5f", got, want); math.Abs(got/want-1) > 0.002 {
		t.Fail()
	}
}

func TestEstimateRefuses(t *testing.T) {
	cases := map[string]estimated{
		"only for lms":           {n: 4, ar: []float64{0.5}, algorithm: model.TDNLMS},
		"no step size is stable": {n: 40, path: []float64{0, 1}, guess: []float64{1, -0.3}},
		"reach 1024 taps":        {n: 65536},
		"too long for particles": {n: 4, ar: []float64{0.9999}},
	}
	if os.Getenv("EEA_SLOW") != "" {
		cases["too gently"] = estimated{n: 3, guess: []float64{0.3, 1}}
	}
	for want, c := range cases {
		if _, err := c.analysis(t, eea.Options{}).Estimating(0).Stability(context.Background(), eea.StabilityOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, tolerance := range []float64{-1, 1e-9, 1, math.NaN()} {
		var invalid *model.InvalidError
		options := eea.Options{Method: eea.Particles, Tolerance: tolerance}
		_, err := eea.Ask(t.Context(), eea.Request{Question: eea.AskStability, Model: model.New(2), Options: options})
		if !errors.As(err, &invalid) {
			t.Errorf("a tolerance of %v gives %v", tolerance, err)
		}
	}
}

func TestEstimateStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	a := estimated{n: 16}.analysis(t, eea.Options{Progress: func(task string, _ float64) {
		if task == "estimating beta_max" {
			cancel()
		}
	}})
	if _, err := a.Stability(ctx, eea.StabilityOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
