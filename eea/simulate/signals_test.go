package simulate_test

import (
	"math"
	"testing"

	"eea/eea/model"
	"eea/eea/simulate"
)

// Three neighbours in a loop of three samples have the same sum, wherever they start.
func TestShortRecordingsLoop(t *testing.T) {
	m := model.New(3)
	m.NoiseVar = model.Number{}
	for k, mse := range curve(t, m, simulate.Options{Trials: 40, Signal: []float64{1, 2, 4}}, 0, 20).MSE {
		if mse != (simulate.Estimate{Mean: 49}) {
			t.Errorf("MSE %d is %v", k, mse)
		}
	}
	m.Plant = model.Numbers(0)
	for _, mse := range curve(t, m, simulate.Options{Trials: 4000, NoiseSignal: []float64{1, 2, 4}}, 0, 7).MSE {
		near(t, "the power over all offsets", mse, 7)
	}
}

// With one phase between them, two tones of one frequency would have twice this power.
func TestPartsOfTheInputAddInPower(t *testing.T) {
	m := model.New(2)
	tone := model.Tone{Frequency: model.Float(0.1), Amplitude: model.Float(2)}
	m.Tones, m.InputMean, m.AR = []model.Tone{tone, tone}, model.Float(-1.5), model.Numbers(0.5)
	want := 2*4*(1+math.Cos(0.2*math.Pi)) + 4*1.5*1.5 + 2*(1+0.5)/(1-0.25) + 0.01
	for _, mse := range curve(t, m, simulate.Options{Trials: 20_000}, 0, 4).MSE {
		near(t, "the power of x(k) + x(k-1) + v(k)", mse, want)
	}
}
