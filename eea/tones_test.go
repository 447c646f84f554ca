package eea_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
)

// humModel is delayed, leaky LMS on two tones, a mean and white noise.
func humModel() model.Model {
	m := model.New(4)
	m.Tones = []model.Tone{
		{Frequency: model.Float(0.05), Amplitude: model.Float(1)},
		{Frequency: model.Float(0.15), Amplitude: model.Float(0.5)},
	}
	m.InputVar, m.InputMean, m.Path, m.Leak = model.Float(0.1), model.Float(0.3), model.Numbers(0, 1), model.Float(0.02)
	return m
}

// runHum returns the squared errors and deviations of one run of humModel, from a plain filter.
func runHum(random *rand.Rand, beta float64, length int) (errors, deviations []float64) {
	first, second := random.Float64(), random.Float64()
	x := make([]float64, length+4)
	for k := range x {
		x[k] = math.Cos(2*math.Pi*(0.05*float64(k)+first)) + 0.5*math.Cos(2*math.Pi*(0.15*float64(k)+second))
		x[k] += 0.3 + math.Sqrt(0.1)*random.NormFloat64()
	}
	plant, w, before := []float64{1, 1, 1, 1}, make([]float64, 4), make([]float64, 4)
	for k := range length {
		delayed := x[k : k+4]
		e := floats.Dot(plant, delayed) - floats.Dot(before, delayed) + 0.1*random.NormFloat64()
		errors, deviations = append(errors, e*e), append(deviations, math.Pow(floats.Distance(plant, w, 2), 2))
		copy(before, w)
		floats.Scale(1-beta*0.02, w)
		floats.AddScaled(w, beta*e, delayed)
	}
	return errors, deviations
}

func TestTonesAgreeWithAPlainFilter(t *testing.T) {
	const beta, runs, length, early = 0.05, 400, 3000, 20
	random := rand.New(rand.NewPCG(3, 3))
	var steadyMSE, steadyMSD, earlyMSE, earlyMSD []float64
	for range runs {
		errors, deviations := runHum(random, beta, length)
		earlyMSE, earlyMSD = append(earlyMSE, errors[early]), append(earlyMSD, deviations[early])
		steadyMSE = append(steadyMSE, stat.Mean(errors[length/2:], nil))
		steadyMSD = append(steadyMSD, stat.Mean(deviations[length/2:], nil))
	}
	check := func(question eea.Question, iterations, row int, mse, msd []float64) {
		r := eea.Request{Question: question, Model: humModel(), Beta: model.Numbers(beta), Iterations: iterations}
		answer := must(eea.Ask(t.Context(), r))(t)
		if answer.Standing != report.Estimate {
			t.Errorf("%s is %s", question, answer.Standing)
		}
		data := must(answer.Table.Data())(t)
		for key, samples := range map[string][]float64{"mse": mse, "msd": msd} {
			want, deviation := stat.MeanStdDev(samples, nil)
			doubt := math.Hypot(deviation/math.Sqrt(runs), data[key+"_stderr"][row])
			if got := data[key][row]; !(math.Abs(got-want) < 4*doubt) {
				t.Errorf("the %s of %s is %g, and not %g within %g", key, question, got, want, doubt)
			}
		}
	}
	check(eea.AskSteady, 0, 0, steadyMSE, steadyMSD)
	check(eea.AskCurve, early+1, early, earlyMSE, earlyMSD)
}

// The unmodelled taps pass the mean, which is a term of the error that holds no sample.
func TestExcessWithAMeanIsAllButTheNoise(t *testing.T) {
	m := model.New(2)
	m.InputMean, m.Plant = model.Float(1.5), model.Numbers(1, -0.5, 0.7)
	for _, noise := range []float64{0, 0.25} {
		m.NoiseVar = model.Float(noise)
		a := analyse(t, m, eea.Options{})
		state := must(a.Steady(t.Context(), 0.02))(t).States[0]
		near(t, state.EMSE, state.MSE-noise, 1e-10, m)
		curve := must(a.Curve(t.Context(), eea.Constant(0.02), 3000))(t)
		near(t, state.MSE, curve.MSE[2999], 1e-10, m)
		r := eea.Request{Question: eea.AskSteady, Model: m, Beta: model.Numbers(0.02), Digits: 20}
		precise := must(must(eea.Ask(t.Context(), r))(t).Table.Data())(t)
		near(t, precise["emse"][0], state.EMSE, 1e-10, m)
	}
}
