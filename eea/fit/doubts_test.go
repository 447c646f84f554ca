package fit

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

// A change makes sample k of a signal from that of white noise.
type change func(k int, x float64) float64

func changed(law model.Law, n int, c change) []float64 {
	x := white(law, n, 3)
	for k := range x {
		x[k] = c(k, x[k])
	}
	return x
}

func louder(gain float64, from, length int) change {
	return func(k int, x float64) float64 {
		if from <= k && k < from+length {
			return gain * x
		}
		return x
	}
}

// sweep rises through every frequency in each period, above noise of some size.
func sweep(period int, noise float64) change {
	return func(k int, x float64) float64 {
		t := float64(k % period)
		return math.Cos(math.Pi/2*t*t/float64(period)) + noise*x
	}
}

func TestEachFlawGetsItsOwnDoubt(t *testing.T) {
	previous := 0.0
	for want, c := range map[string]change{
		"tone at 0.05 ":     func(k int, x float64) float64 { return x + math.Cos(0.1*math.Pi*float64(k)) },
		"`Tones: 0.125,2` ": func(k int, _ float64) float64 { return 2 * math.Cos(math.Pi/4*float64(k)) },
		"level changes":     louder(2, samples/2, samples),
		"lopsided":          func(_ int, x float64) float64 { return x*x - 1 },
		"from the fitted":   func(_ int, x float64) float64 { previous = 0.97*previous + x; return previous },
		"drifts":            func(k int, x float64) float64 { return x + 1.2*float64(k)/samples },
		"clicks":            func(k int, x float64) float64 { return x + 20*float64(k%7000/6999*(k%4/2*2-1)) },
		"sweep":             sweep(samples, 1),
	} {
		r := mustFit(t, Settings{}, changed(model.Gaussian, samples, c))
		if len(r.Doubts) != 1 || !strings.Contains(r.Doubts[0], want) || r.InputFits || len(r.Model.B) > usualTaps {
			t.Errorf("want one doubt with %q, got %q and taps %v", want, r.Doubts, r.Model.B)
		}
	}
}

func TestUnsteadyInputsDoNotFit(t *testing.T) {
	gaussian := func(c change) []float64 { return changed(model.Gaussian, samples, c) }
	colour := []float64{1, 0.9, 0.5}
	half := white(model.Gaussian, samples/2, 1)
	low, high := through([]float64{1, 1}, half, 1), through([]float64{1, -1}, half, 1)
	for name, c := range map[string]struct {
		x    []float64
		want string
	}{
		"a short sweep":        {changed(model.Gaussian, 500, sweep(500, 0)), "sweep"},
		"a repeated sweep":     {gaussian(sweep(1000, 0)), "sweep"},
		"a long sweep":         {gaussian(sweep(samples, 0)), "sweep"},
		"a change of colour":   {slices.Concat(low, high), "sweep"},
		"20 dB for 20 samples": {gaussian(louder(10, 7001, 20)), "level"},
		"10 dB for 50 samples": {gaussian(louder(3.2, 7001, 50)), "level"},
		"6 dB for 200 samples": {gaussian(louder(2, 7001, 200)), "level"},
		"a loud end":           {gaussian(louder(4, samples-50, 50)), "level"},
		"a step of 3 dB":       {gaussian(louder(1.41, samples/2, samples)), "level"},
		"a coloured burst":     {through(colour, gaussian(louder(3.2, 7001, 150)), 1), "level"},
		"a binary burst":       {changed(model.Binary, samples, louder(2, 7001, 30)), "level"},
		"a Laplace burst":      {changed(model.Laplace, samples, louder(3.2, 7001, 100)), "level"},
		"a short recording":    {changed(model.Gaussian, 500, louder(4, 100, 50)), "level"},
		"speech":               {talk(samples, 1), "level"},
		"two tones":            {tones(samples, 1, 0.05, 0.15), "tone"},
		"a short tone":         {tones(100, 1, 0.11), "tone"},
	} {
		if r := mustFit(t, Settings{}, c.x); r.InputFits || !strings.Contains(strings.Join(r.Doubts, ""), c.want) {
			t.Errorf("%s: want a doubt with %q, got %q", name, c.want, r.Doubts)
		}
	}
}

func TestSteadyInputsFit(t *testing.T) {
	decaying := make([]float64, 40)
	for i := range decaying {
		decaying[i] = math.Pow(0.7, float64(i))
	}
	colours := [][]float64{{1}, {1, -0.9}, {1, 1}, {0.3, 1, 0.3}, {1, 0, 0, 0.9}, {1, -0.9, 0.8, -0.7, 0.6}, decaying}
	seed := uint64(0)
	for _, n := range []int{100, 300, 1000, 5000, 40_000} {
		for _, law := range []model.Law{model.Gaussian, model.Uniform, model.Laplace, model.Binary} {
			for _, taps := range colours {
				seed++
				x := through(taps, white(law, n+len(taps), seed), 1)
				if r := mustFit(t, Settings{}, x); !r.InputFits {
					t.Errorf("%d samples of %s through %.2g: %q", n, law, taps, r.Doubts)
				}
			}
		}
	}
}

func TestTheModelKeepsAMean(t *testing.T) {
	for _, mean := range []float64{0, 0.1, -0.5, 10} {
		x := white(model.Gaussian, samples, 3)
		floats.AddConst(mean, x)
		r := mustFit(t, Settings{}, x)
		got, variance := r.Model.InputMean.Float(), r.Model.InputVar.Float()
		if math.Abs(got-mean) > 0.02 || (got == 0) != (mean == 0) || math.Abs(variance-1) > 0.03 || r.Doubts != nil {
			t.Errorf("mean %g: got %g, variance %g, doubts %q", mean, got, variance, r.Doubts)
		}
	}
}

func TestPoorNoiseLeavesTheInputFitting(t *testing.T) {
	x, d := white(model.Gaussian, samples, 1), white(model.Gaussian, samples, 2)
	floats.Add(d, x)
	floats.AddConst(0.5, d)
	r := mustFit(t, Settings{}, x, d)
	if !r.InputFits || len(r.Doubts) != 1 || !strings.Contains(r.Doubts[0], "noise has a mean") {
		t.Errorf("got %v and the doubts %q", r.InputFits, r.Doubts)
	}
}
