package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
)

// newReport starts a report that describes the model in words.
func (j *job) newReport(title string, m model.Model, method, standing string) *report.Report {
	return &report.Report{Title: title, Model: m, Setting: j.describe(m), Method: method, Standing: standing}
}

// analysisReport is newReport for the method of an analysis.
func (j *job) analysisReport(title string, m model.Model, o eea.Options) *report.Report {
	standing := "exact"
	switch {
	case o.IA:
		standing = "ia: an approximation, which assumes that the weights are independent of the input"
	case o.Order > 0:
		standing = fmt.Sprintf("order %d: an approximation, which keeps the weights' dependence on the input to degree %[1]d", o.Order)
	}
	r := j.newReport(title, m, o.Method(), standing)
	addAssumptions(r, o)
	return r
}

// addWiener gives the best fixed filter, where no plant is that already.
func addWiener(r *report.Report) {
	if r.Model.HasPlant() {
		return
	}
	const digits = 10
	if w, mse, err := r.Model.Wiener(); err == nil { // the analysis has needed it, and would have failed
		r.Add("wiener_mse", "Wiener MSE", report.Float(mse, digits), "of the best fixed weights, w*")
		r.Add("wiener", "w*", report.Floats(model.Floats(w), digits), "")
	}
}

// marked adds to a value that no flag gave it.
func (j *job) marked(text string, flags ...string) string {
	if j.has("model") || slices.ContainsFunc(flags, j.has) {
		return text
	}
	return text + " (default)"
}

func short(x float64) string { return fmt.Sprintf("%.6g", x) }

// listed writes the first numbers of a list.
func listed(numbers []model.Number) string {
	const shown = 8
	var words []string
	for _, n := range numbers[:min(len(numbers), shown)] {
		words = append(words, short(n.Float()))
	}
	if len(numbers) > shown {
		words = append(words, fmt.Sprintf("... (%d taps)", len(numbers)))
	}
	return "[" + strings.Join(words, " ") + "]"
}

func (j *job) describe(m model.Model) (facts []report.Fact) {
	add := func(label string, parts ...string) {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		facts = append(facts, report.Fact{Label: label, Value: report.Text(strings.Join(parts, ", "))})
	}
	number := func(name string, n model.Number) string { return when(!n.IsZero(), name+" "+short(n.Float())) }
	list := func(name string, numbers []model.Number) string {
		return when(len(numbers) > 0, name+" "+listed(numbers))
	}

	if m.N > 0 {
		add("filter", describeAlgorithm(m.Algorithm), fmt.Sprint("N = ", m.N), number("leak", m.Leak), list("path", m.Path), list("estimated as", m.PathEstimate))
	}
	input := []string{
		j.marked("b = "+listed(m.B), "b"), j.marked(string(m.Input), "input"),
		j.marked("variance "+short(m.InputVar.Float()), "input-var", "input-power"), list("ar", m.AR),
	}
	if m.Tone != nil {
		input = []string{"a tone", number("frequency", m.Tone.Frequency), number("amplitude", m.Tone.Amplitude)}
	}
	add("input", append(input, number("sensor variance", m.SensorVar), "power "+short(m.InputPower()))...)
	if m.N == 0 {
		return facts
	}
	snr := m.SNR()
	add("noise", j.marked("a = "+listed(m.A), "a"), j.marked(string(m.Noise), "noise"),
		j.marked("variance "+short(m.NoiseVar.Float()), "noise-var", "snr"),
		when(!math.IsNaN(snr) && !math.IsInf(snr, 0), fmt.Sprintf("SNR %.1f dB", snr)))
	if m.HasPlant() {
		add("plant", j.marked(listed(m.PlantTaps()), "plant"), number("drift variance", m.DriftVar))
	} else {
		add("wanted", list("u filtered by", m.Desired), list("x filtered by", m.Primary), number("drift variance", m.DriftVar))
	}
	return facts
}

// when returns the text if the condition holds, and otherwise nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
