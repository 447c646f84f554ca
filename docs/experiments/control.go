package main

import (
	"fmt"
	"math"
	"strings"

	"eea/eea"
	"eea/eea/model"
)

// duct returns a noise controller whose estimate of the path has an error of -6 dB.
func duct(n int, pole float64, a model.Algorithm) model.Model {
	m := newModel(n, pole)
	m.Path = model.Numbers(0, 0.8, 0.6)
	m.PathEstimate = model.Numbers(0, 0.8, 1.1)
	controller := shaped(n-2, 1, func(j float64) float64 { return math.Pow(0.9, j) * math.Cos(0.5*j) })
	m.Primary = model.Numbers(model.Convolve(model.Floats(m.Path), controller)...)
	m.NoiseVar = model.Float(0.064)
	m.Algorithm = a
	return m
}

func (b *bench) tableTwo() {
	const title = "Table II: per cent diverged at 0.1, 1, 2, 10 and 20 times the published beta_max"
	b.table(title, "case", "beta_max", "published", "simulated")
	for _, row := range []struct {
		name        string
		n           int
		pole, bound float64
		published   string
	}{
		{"short, white", 12, 0, 0.05, "0, 0, few, 100, 100"}, {"short, AR", 12, 0.9, 0.01, "0, 0, 0, few, 100"},
		{"long, white", 100, 0, 0.004, "0, 0, few, 100, 100"}, {"long, AR", 100, 0.9, 0.001, "0, 0, few, 100, 100"},
	} {
		var shares []string
		for _, multiple := range []float64{0.1, 1, 2, 10, 20} {
			m := duct(row.n, row.pole, model.Algorithm{Name: model.VRTDNLMS})
			_, diverged := b.measure(trial{model: m, beta: multiple * row.bound, samples: 5000})
			shares = append(shares, fmt.Sprintf("%.0f", float64(100*diverged)/float64(b.runs)))
		}
		b.row(row.name, fmt.Sprint(row.bound), row.published, strings.Join(shares, ", "))
	}
}

// noiseControl is the paper's Figure 5, and the corrected design for the same targets.
func (b *bench) noiseControl() {
	b.table("Noise control, N = 100: EMSE in dB", "input", "filter", "beta", "theory", "simulated")
	for _, row := range []struct {
		input                       string
		pole, beta, lmsBeta, target float64
	}{{"white", 0, 0.0025, 0.002, 0.06}, {"AR", 0.9, 0.0008, 0.0005, 0.015}} {
		run := func(name string, a model.Algorithm, beta float64) {
			m := duct(100, row.pole, a)
			t := trial{model: m, beta: beta, samples: 60000, from: 40000}
			b.row(row.input, name, fmt.Sprintf("%.3g", beta), b.predicted(m, beta), b.measured(t))
		}
		run("FxTDNLMS", model.Algorithm{Name: model.TDNLMS}, row.beta)
		run("VR-FxTDNLMS", model.Algorithm{Name: model.VRTDNLMS}, row.beta)
		run("VR-FxTDNLMS, scale 0.1", model.Algorithm{Name: model.VRTDNLMS, XiScale: new(model.Float(0.1))}, row.beta)
		run("R-FxLMS, xi 0.1", model.Algorithm{Xi: model.Float(0.1)}, row.lmsBeta)
		design := eea.Request{Question: eea.AskDesign, Model: duct(100, row.pole, model.Algorithm{}), EMSE: row.target}
		design.Trials = 2
		design.Iterations = 100 // the check is the run below
		if d, err := eea.Ask(b.ctx, design); b.ok(err) {
			name := fmt.Sprintf("designed for %g, xi %.3g", row.target, d.Float("xi"))
			run(name, d.Model.Algorithm, d.Float("beta_step3"))
		}
	}
}
