package theory

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
	"eea/solver"
)

func toneModel(n int, frequency float64, path ...float64) model.Model {
	m := model.New(n)
	m.InputVar = model.Number{}
	m.Tones = []model.Tone{{Frequency: model.Float(frequency), Amplitude: model.Float(1.5)}}
	if len(path) > 0 {
		m.Path = model.Numbers(path...)
	}
	return m
}

// grows runs the filter itself, without noise, at many phases, and reports whether any run's
// error is far larger in its second half than it ever was in its first.
func grows(m model.Model, beta float64) bool {
	const steps, phases = 12000, 8
	path, omega := reversed(model.Floats(m.PathTaps())), 2*math.Pi*m.Tones[0].Frequency.Float()
	lead := m.N + len(m.EstimateTaps())
	for phase := range phases {
		x := make([]float64, steps+lead)
		for k := range x {
			x[k] = m.Tones[0].Amplitude.Float() * math.Cos(omega*float64(k)+math.Pi*float64(phase)/phases)
		}
		u, outputs := model.Convolve(x, model.Floats(m.EstimateTaps())), make([]float64, len(path)-1)
		w := each(make([]float64, m.N), func(float64) float64 { return 1 })
		early := 0.0
		for k := range steps {
			outputs = append(outputs, floats.Dot(w, x[k+lead-m.N:][:m.N]))
			e := floats.Dot(path, outputs[k:])
			floats.Scale(1-beta*m.Leak.Float(), w)
			floats.AddScaled(w, -beta*e, u[k+lead-m.N:][:m.N])
			if k < steps/2 && math.Abs(e) < 1e100 {
				early = max(early, math.Abs(e))
			} else if math.Abs(e) > min(10*early, 1e100) {
				return true
			}
		}
	}
	return false
}

func TestToneBoundMatchesARun(t *testing.T) {
	leaky, mismatched := toneModel(5, 0.07), toneModel(4, 0.11, 0, 0.8, 0.6)
	leaky.Leak, mismatched.PathEstimate = model.Float(0.8), model.Numbers(0, 0.8, 1.1)
	for _, m := range []model.Model{
		toneModel(1, 0.25), toneModel(1, 0.137), toneModel(2, 0.05), toneModel(3, 0.4),
		toneModel(16, 0.0123), toneModel(7, 0.0987654321),
		leaky, mismatched,
		toneModel(2, 0.2, 0, 1), toneModel(8, 0.03, 0, 0, 0, 0, 0, 1, -0.5, 0.2),
	} {
		bound := must(must(NewTone(m)).Bound(t.Context())).Beta
		if grows(m, 0.99*bound) || !grows(m, 1.02*bound) {
			t.Errorf("the filter does not start to grow at %g for %s", bound, must(m.MarshalJSON()))
		}
	}
}

func TestToneOfOneTap(t *testing.T) {
	// At a quarter of the sample rate, the worst phase has x = A, 0, -A, 0.
	tone := must(NewTone(toneModel(1, 0.25)))
	near(t, "bound", must(tone.Bound(t.Context())).Beta, 2/2.25, 1e-9)
	decay := toneStability(t, toneModel(1, 0.25), 0.1).Decays[0]
	near(t, "growth", decay.LogRho, math.Log(1-0.1*2.25/2), 1e-9)
}

func TestToneWithEstimateOutOfPhase(t *testing.T) {
	m := toneModel(4, 0.3, 0, 1)
	m.PathEstimate = model.Numbers(1)
	if _, err := must(NewTone(m)).Bound(t.Context()); !errors.Is(err, solver.ErrNeverStable) {
		t.Errorf("an error of 108 degrees gives %v", err)
	}
}
