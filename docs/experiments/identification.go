package main

import (
	"fmt"
	"math"
	"strings"

	"eea/eea/model"
)

// tableOne measures R-TDNLMS with (9) at three multiples of the regulariser (34).
func (b *bench) tableOne() {
	const title = "Table I: EMSE in dB at 0.1, 1 and 5 times xi"
	b.table(title, "N", "beta", "SNR", "xi, published", "xi", "published", "theory", "simulated")
	for _, row := range []struct {
		n          int
		beta, norm float64
		published  [3]string // at 0, 10 and 20 dB
	}{
		{15, 0.007, 9, [3]string{"0.68; 4.2, 2.4, 8.4", "0.22; -4.6, -5.6, 0.7", "0.07; -14.0, -14.2, -8.3"}},
		{15, 0.03, 9, [3]string{"1.3; 10.2, 7.5, 17", "0.37; 1.2, -1.4, 5.6", "0.13; -7.3, -9.0, -2.1"}},
		{50, 0.001, 100, [3]string{"0.6; 14.2, 11.0, 18.9", "0.2; 4.8, 2.3, 9.3", "0.06; -4.9, -5.0, 0.1"}},
		{50, 0.005, 100, [3]string{"1.2; 19.7, 15.9, 20.6", "0.38; 11.1, 8.0, 13.7", "0.12; 2.0, 0.4, 5.5"}},
	} {
		for i, published := range row.published {
			m := newModel(row.n, 0.9)
			m.Plant = model.Numbers(shaped(row.n, row.norm, func(j float64) float64 { return float64(row.n) - j })...)
			m.Algorithm = model.Algorithm{Name: model.TDNLMS, Norm: model.NormEq9, Eps: new(model.Number)}
			b.ok(m.SetSNR(model.Float(float64(10*i)), 0))
			xi := b.publishedXi(m, row.beta)
			var predicted, measured []string
			for _, multiple := range []float64{0.1, 1, 5} {
				m.Algorithm.Xi = model.Float(multiple * xi)
				predicted = append(predicted, b.predicted(m, row.beta))
				measured = append(measured, b.measured(trial{model: m, beta: row.beta, samples: 30000, from: 15000}))
			}
			theirXi, levels, _ := strings.Cut(published, "; ")
			b.row(fmt.Sprint(row.n), fmt.Sprint(row.beta), fmt.Sprint(10*i), theirXi, fmt.Sprintf("%.2g", xi),
				levels, strings.Join(predicted, ", "), strings.Join(measured, ", "))
		}
	}
}

// room returns the identification of a dense, decaying response at an SNR of 15 dB.
func (b *bench) room(n int, name model.AlgorithmName, scale float64) trial {
	m := newModel(n, 0.9)
	m.Plant = model.Numbers(shaped(n, 1, func(j float64) float64 { return math.Exp(-j/40) * math.Cos(0.02*j*j) })...)
	m.Algorithm.Name = name
	if m.Algorithm.IsVariable() {
		m.Algorithm.XiScale = new(model.Float(scale))
	}
	b.ok(m.SetSNR(model.Float(15), 0))
	return trial{model: m, beta: 0.005, samples: 32000, from: 16000}
}

// acoustic stands for music with an input whose level swings by 30 dB.
func (b *bench) acoustic() {
	b.table("Acoustic identification, N = 200", "filter", "scale", "EMSE in dB")
	for _, row := range []struct {
		name  model.AlgorithmName
		scale float64
	}{
		{model.TDNLMS, 0},
		{model.VRTDNLMS, 1}, {model.VRTDNLMS, 0.1},
		{model.L1VRTDNLMS, 1}, {model.L1VRTDNLMS, 0.1}, {model.L1VRTDNLMS, 0.01},
	} {
		t := b.room(200, row.name, row.scale)
		t.level = func(k int) float64 { return 0.03 + 0.97*math.Pow(math.Cos(math.Pi*float64(k)/8000), 2) }
		t.model.NoiseVar = model.Float(t.model.NoiseVar.Float() * t.meanSquareLevel())
		b.row(string(row.name), fmt.Sprint(row.scale), b.measured(t))
	}
}

func (b *bench) dataReuse() {
	b.table("Data reuse, N = 100: EMSE in dB", "filter", "theory, 1 update", "1 update", "2 updates", "3 updates")
	for _, name := range []model.AlgorithmName{model.VRTDNLMS, model.L1VRTDNLMS} {
		t := b.room(100, name, 1)
		cells := []string{string(name), b.predicted(t.model, t.beta)}
		for updates := 1; updates <= 3; updates++ {
			t.model.Algorithm.Updates = updates
			cells = append(cells, b.measured(t))
		}
		b.row(cells...)
	}
}
