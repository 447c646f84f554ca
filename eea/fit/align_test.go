package fit

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

// talk is like speech at 8 kHz: syllables of a gliding pitch and of breath through a resonance, with pauses.
func talk(n int, seed uint64) []float64 {
	x, choices := white(model.Gaussian, n, seed), white(model.Uniform, n, seed+1000)
	var phase, last, earlier float64
	for k := range x {
		syllable := choices[k/1500*3:]
		phase += (0.02 + 0.005*syllable[0]) * (1 + float64(k%1500)/15000)
		source := 0.1*x[k] + math.Floor(phase)
		phase -= math.Floor(phase)
		last, earlier = source+1.9*math.Cos(0.5+0.2*syllable[1])*last-0.9025*earlier, last
		x[k] = last * (0.003 + max(0, syllable[2]+0.5)*math.Sin(math.Pi*float64(k%1500)/1500))
	}
	return x
}

// room returns random taps that fall by 30 dB, and whose first and last are not small by chance.
func room(taps int) []float64 {
	h := white(model.Binary, taps, 7)
	for i := range h {
		h[i] *= math.Pow(0.03, float64(i)/float64(taps))
	}
	return h
}

// echoed returns a part of a signal, and its echo with noise 40 dB down.
func echoed(signal, path []float64, delay int) (x, d []float64) {
	d = through(path, signal, 1)
	x = signal[len(path)-1:][max(0, delay):]
	d = d[max(0, -delay):]
	n := min(len(x), len(d))
	floats.AddScaled(d[:n], 0.01*floats.Norm(d, 2)/math.Sqrt(float64(len(d))), white(model.Gaussian, n, 99))
	return x[:n], d[:n]
}

func tones(n int, phase float64, frequencies ...float64) []float64 {
	x := make([]float64, n)
	for k := range x {
		for i, f := range frequencies {
			x[k] += math.Cos(2*math.Pi*f*float64(k)+phase*float64(i+1)) / float64(i+1)
		}
	}
	return x
}

func mustAlign(t testing.TB, x, d []float64) Alignment {
	t.Helper()
	a, err := Align(t.Context(), Samples(x, d), 8000)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAlignFindsTheResponse(t *testing.T) {
	twoEchoes := padded([]float64{1}, 1500)
	twoEchoes[1499] = 0.3
	for _, signal := range [][]float64{white(model.Gaussian, 60_000, 1), talk(80_000, 1)} {
		for _, path := range [][]float64{{0.5}, room(64), room(700), twoEchoes} {
			for _, delay := range []int{0, 20, -300, 8000, -8000} {
				x, d := echoed(signal, path, delay)
				a := mustAlign(t, x, d)
				hidden := len(path) - a.Taps // the last tap of a long path may lie under the noise
				if !a.Found || a.Delay != delay || hidden < 0 || hidden > len(path)/500 || a.Copy {
					t.Errorf("%d taps after %d: got %d after %d", len(path), delay, a.Taps, a.Delay)
				}
			}
		}
	}
}

func TestAlignThroughDoubleTalk(t *testing.T) {
	for seed := range uint64(5) {
		x, d := echoed(talk(120_000, seed), room(64), 900)
		other := talk(len(d), seed+50)
		floats.AddScaled(d, floats.Norm(d, 2)/floats.Norm(other, 2), other)
		// The other talker hides the faint end of the path.
		if a := mustAlign(t, x, d); a.Delay < 890 || a.Delay > 900 || a.Taps < 32 || a.Taps > 96 {
			t.Errorf("seed %d: got %d taps after %d", seed, a.Taps, a.Delay)
		}
	}
}

func TestAlignInventsNothing(t *testing.T) {
	for _, n := range []int{10, 100, 2000, 60_000} {
		for seed := range uint64(5) {
			hum := tones(n, 1, 0.05, 0.15, 0.25)
			floats.AddScaled(hum, 0.3, talk(n, seed))
			buzz := slices.Repeat(white(model.Gaussian, 25, seed), n)
			for name, pair := range map[string][2][]float64{
				"noises":  {white(model.Gaussian, n, seed), white(model.Laplace, n, seed+50)},
				"talkers": {talk(n, seed), talk(n, seed+50)},
				"a tone":  {tones(n, 0, 0.0123), tones(n, 1+float64(seed), 0.0123)},
				"hum":     {tones(n, 0, 0.05, 0.15, 0.25), hum},
				"a buzz":  {buzz[:n], buzz[7:]},
				"silence": {make([]float64, n), hum},
			} {
				if a := mustAlign(t, pair[0], pair[1]); a.Found || a.Missed(1) != 0 {
					t.Errorf("%s, %d samples, seed %d: got %d taps after %d", name, n, seed, a.Taps, a.Delay)
				}
			}
		}
	}
}

func TestAlignSeesACopy(t *testing.T) {
	for _, x := range [][]float64{talk(20_000, 1), tones(500, 0, 0.05)} {
		if a := mustAlign(t, x, through([]float64{-0.3}, x, 1)); !a.Copy || a.Delay != 0 || a.Taps != 1 {
			t.Errorf("got %+v", a)
		}
	}
	if x := talk(20_000, 1); !mustAlign(t, x, x[5:]).Copy {
		t.Error("a shifted copy was not seen")
	}
}

func TestMissedIsThePowerOutsideTheFilter(t *testing.T) {
	path := room(64)
	x, d := echoed(white(model.Gaussian, samples, 1), path, -4)
	a := mustAlign(t, x, d)
	for _, n := range []int{1, 10, 30, 60, 500} {
		within := path[4:min(64, 4+n)]
		if want := 1 - floats.Dot(within, within)/floats.Dot(path, path); math.Abs(a.Missed(n)-want) > 0.02 {
			t.Errorf("%d taps miss %g, not %g", n, want, a.Missed(n))
		}
	}
}

func TestAlignRefusals(t *testing.T) {
	x := talk(1000, 1)
	if _, err := Align(t.Context(), Samples(x), 0); !errors.Is(err, ErrUnusable) {
		t.Errorf("one signal: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Align(ctx, Samples(x, x), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func BenchmarkAlignHalfAMinute(b *testing.B) {
	x, d := echoed(talk(240_000, 1), room(64), 20)
	for b.Loop() {
		mustAlign(b, x, d)
	}
}
