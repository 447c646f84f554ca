package main

import (
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"eea/eea/model"
)

// modelFlags are the same on every command that takes a model.
func modelFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		option(modelGroup, "N", "the filter's `number` of taps"),
		option(modelGroup, "b", "the input is white u filtered by this `list`, such as 1,-0.9 or \"@FILE\""),
		option(modelGroup, "M", "in place of --b, the first `n` of 1, -0.9, 0.8, ... (default 1)"),
		option(modelGroup, "a", "the noise is white eta filtered by this `list`"),
		option(modelGroup, "L", "in place of --a, the first `n` of 1, -0.9, 0.8, ... (default 1)"),
		option(modelGroup, "input", "the `law` of u: gaussian (default), uniform, laplace, binary, pam4 or kurtosis=K"),
		option(modelGroup, "noise", "the `law` of eta"),
		option(modelGroup, "input-var", "the `variance` of u (default 1)"),
		option(modelGroup, "noise-var", "the `variance` of eta (default 0.01)"),
		option(modelGroup, "input-power", "in place of --input-var, the `power` E x^2"),
		option(modelGroup, "snr", "in place of --noise-var, the wanted signal's power over the noise's, in `dB`"),
		option(modelGroup, "plant", "the `list` of taps to identify (default N ones); those beyond N are unmodelled"),
		option(modelGroup, "desired", "in place of a plant, the wanted signal is u filtered by this `list`: an equaliser or predictor"),
		option(modelGroup, "primary", "in place of a plant, the wanted signal is x filtered by this `list`: noise control"),
		option(modelGroup, "sensor-var", "x gains white noise of this `variance`"),
		option(modelGroup, "ar", "x(k) gains c0 x(k-1) + c1 x(k-2) + ..., for this `list` of c"),
		option(modelGroup, "tone", "x is a cosine with this frequency in cycles per sample and amplitude, `f,A`"),
		option(modelGroup, "leak", "the update gains -beta `g` w(k)"),
		option(modelGroup, "drift-var", "each tap of the plant takes a random walk with steps of this `variance`"),
		option(modelGroup, "path", "filtered-x: the output reaches the error through this `list` of taps; 0,1 is delayed LMS"),
		option(modelGroup, "path-estimate", "the `list` of taps that filters the update's input (default the path)"),
		option(modelGroup, "model", "take the model from a JSON `file` that eea wrote, or - for standard input; flags override it"),
	}, algorithmFlags())
}

// model returns the valid model that the flags describe.
func (j *job) model() model.Model {
	m := j.partialModel()
	if m.N == 0 {
		j.require("N", "the number of filter taps", "3")
	}
	if j.err == nil && j.has("input-power") {
		j.fail(m.SetInputPower(j.number("input-power", model.Number{})))
	}
	if j.err == nil && j.has("snr") {
		// Results to many digits need a variance with more.
		digits, _ := model.Parse(j.text("digits"))
		j.fail(m.SetSNR(j.number("snr", model.Number{}), 2*int(min(digits.Float(), 1000))))
	}
	if j.err == nil {
		j.fail(m.Validate())
	}
	j.chooseXi(&m)
	return m
}

// partialModel returns what the flags say, unchecked, and without --input-power and --snr.
func (j *job) partialModel() model.Model {
	m := model.New(0)
	if j.has("model") {
		j.read("model", j.text("model"), func(r io.Reader) error { return j.readModel(r, &m) })
	}
	j.exclude("input-power", "input-var")
	j.exclude("snr", "noise-var")
	j.exclude("tone", "b", "M", "input", "input-var", "input-power")
	m.N = j.count("N", m.N, 1, model.MostTaps)
	m.B, m.A = j.taps("b", "M", m.B), j.taps("a", "L", m.A)
	if slices.ContainsFunc([]string{"plant", "desired", "primary"}, j.has) { // each stands in place of the file's
		m.Plant, m.Desired, m.Primary = j.list("plant", nil), j.list("desired", nil), j.list("primary", nil)
	}
	m.AR, m.Path, m.PathEstimate = j.list("ar", m.AR), j.list("path", m.Path), j.list("path-estimate", m.PathEstimate)
	m.Input, m.Noise = j.law("input", m.Input), j.law("noise", m.Noise)
	m.InputVar, m.NoiseVar, m.SensorVar = j.number("input-var", m.InputVar), j.number("noise-var", m.NoiseVar), j.number("sensor-var", m.SensorVar)
	m.Leak, m.DriftVar = j.number("leak", m.Leak), j.number("drift-var", m.DriftVar)
	if tone := j.list("tone", nil); len(tone) == 2 {
		m.Tone = &model.Tone{Frequency: tone[0], Amplitude: tone[1]}
	} else if j.has("tone") {
		j.invalid("tone", "takes a frequency in cycles per sample and an amplitude, as in 0.05,1")
	}
	j.algorithm(&m.Algorithm)
	return m
}

func (j *job) law(name string, otherwise model.Law) model.Law {
	if !j.has(name) {
		return otherwise
	}
	return model.Law(strings.ToLower(j.text(name)))
}

// taps returns a list that is given by its values or by its length.
func (j *job) taps(values, length string, otherwise []model.Number) []model.Number {
	if j.has(values) {
		taps := j.list(values, otherwise)
		if n := j.count(length, len(taps), 1, model.MostTaps); n != len(taps) {
			j.invalid(length, "is %d, but --%s has %d taps; give only one of them", n, values, len(taps))
		}
		return taps
	}
	n := j.count(length, 0, 1, model.MostTaps)
	switch {
	case n == 0 || n == len(otherwise):
		return otherwise
	case n > model.MostDefaultTaps:
		j.invalid(length, "there are only %d default taps; give %d of your own with --%s", model.MostDefaultTaps, n, values)
	}
	return model.DefaultTaps(n)
}
