package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea/chart"
	"eea/eea/fit"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

func fitCommand() command {
	return command{
		name:    "fit",
		summary: "a model of a recording, for the other commands",
		description: "Fits the input's taps, variance and law and, given the desired signal, the plant and the noise.\n" +
			"It says where the model is unlike the recording: tones, a mean, a changing level.\n" + recordingHelp,
		examples: []string{
			"eea fit mic.wav -o m.json --plot spectrum.svg",
			"eea stability --model m.json --N 16",
			"eea fit log.csv:far log.csv:mic --M 2",
		},
		files: "INPUT [DESIRED]", mostFiles: 2,
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "M", "the `number` of input taps (default by the Bayesian information criterion, seldom over 10)"),
			option(ownFlags, "L", "the `number` of noise taps (likewise)"),
			option(ownFlags, "plant-taps", "the `number` of the plant's taps (default by the same criterion, up to 4096)"),
			option(ownFlags, "N", "the filter's `number` of taps, to keep in the model"),
			rateFlag(),
		}, outputFlags(), []cli.Flag{plotFlag()}),
		run: runFit,
	}
}

func runFit(j *job) error {
	in := j.recordings()
	settings := fit.Settings{
		M: j.count("M", 0, 1, fit.MostTaps), L: j.count("L", 0, 1, fit.MostTaps),
		PlantTaps: j.count("plant-taps", 0, 1, fit.MostPlantTaps), Rate: in.rate,
	}
	j.onlyWith(len(in.signals) == 2, "a second recording, of the desired signal", "L", "plant-taps")
	n, out := j.count("N", 0, 1, model.MostTaps), j.output()
	if j.err != nil {
		return j.err
	}
	j.progress.report("fitting", -1)
	var lengths []int64
	fitted, err := fit.Fit(j.ctx, func(visit func([][]float64) error) error {
		whole, err := recording.Stream(j.ctx, in.signals, visit)
		if err == nil {
			lengths = whole
		}
		return err
	}, settings)
	if errors.Is(err, fit.ErrUnusable) {
		return usagef("%v %v", in.signals[0], err)
	} else if err != nil {
		return blameFile(err)
	}
	fitted.Model.N = n
	r := &report.Report{Title: "Fitted model", Model: fitted.Model, Method: "fit", Standing: "fit: an estimate from the recording"}
	in.describe(r, lengths)
	j.reportFit(r, fitted, len(in.signals) == 2)
	if s := in.signals[0]; len(in.signals) == 1 && s.Channels > 1 && !s.Chosen {
		r.Note(fmt.Sprintf("Only the first channel was fitted. If the second is the desired signal, name both, as in %s:1 %[1]s:2.", s.Path))
	}
	r.Figure = func(report.Data) chart.Figure { return fitFigure(fitted, in.rate) }
	return j.writeWithNotes(out, r)
}

func (j *job) reportFit(r *report.Report, fitted *fit.Result, desired bool) {
	m := fitted.Model
	taps := func(key, length, flag string, taps []model.Number) {
		r.Add(key, "", report.Floats(model.Floats(taps), report.AllDigits), "")
		r.Add("", length, report.Int(len(taps)), when(!j.has(flag), "by the Bayesian information criterion"))
		r.Add("", key, report.Text(listed(taps)), "")
	}
	process := func(name string, p *fit.Process, variance model.Number) {
		r.Add(name, name+" law", report.Text(string(p.Law)), fmt.Sprintf("estimated kurtosis %.3g", p.Kurtosis))
		r.Add(name+"_var", name+" variance", report.Float(variance.Float(), report.AllDigits), "")
		r.Add(name+"_power", name+" power", report.Float(p.Power, 6), "as measured")
		r.Add(name+"_misfit_db", name+" misfit", hundredths(p.Misfit), "dB rms between the fitted and the measured spectrum")
	}
	taps("b", "M", "M", m.B)
	process("input", fitted.Input, m.InputVar)
	if desired {
		taps("plant", "plant taps", "plant-taps", m.Plant)
		r.Add("explained", "explained", report.Float(fitted.Explained, 6), "of the desired signal's power")
		if fitted.Noise == nil {
			r.Add("noise_var", "noise variance", report.Int(0), "the plant leaves nothing")
		} else {
			taps("a", "L", "L", m.A)
			process("noise", fitted.Noise, m.NoiseVar)
		}
	}
	r.Add("fits_well", "", report.Bool(len(fitted.Doubts) == 0), "")
	r.Notes = append(r.Notes, fitted.Doubts...)
	if !desired {
		r.Note("Without a desired signal the plant and the noise are defaults. That does not matter to stability; for steady and curve, give --plant and --snr.")
	}
	if !j.has("output") && !j.has("format") {
		r.Note(fmt.Sprintf("To find a step size, save the model:\n  %s -o m.json\n  eea stability --model m.json%s", j.commandLine("plot"), when(m.N == 0, " --N 16")))
	}
}

// hundredths is a figure in dB, to two decimals.
func hundredths(x float64) report.Value {
	return report.Float(math.Round(100*x)/100, report.AllDigits)
}

func fitFigure(fitted *fit.Result, rate int) chart.Figure {
	x, top := chart.Axis{Label: "frequency (cycles per sample)"}, 0.5
	if rate > 0 {
		x.Label, top = "frequency (Hz)", float64(rate)/2
	}
	spectra := func(name string, p *fit.Process) chart.Panel {
		f := evenly(len(p.Measured), top/float64(len(p.Measured)-1))
		return chart.Panel{X: x, Y: chart.Axis{Label: name + " spectrum", Scale: chart.Decibels}, Series: []chart.Series{
			{Name: "measured", X: f, Y: p.Measured}, {Name: "fitted", X: f, Y: p.Fitted},
		}}
	}
	panels := []chart.Panel{spectra("input", fitted.Input)}
	if plant := fitted.Model.Plant; plant != nil {
		panels = append(panels, tapsPanel("plant", model.Floats(plant)))
	}
	if fitted.Noise != nil {
		panels = append(panels, spectra("noise", fitted.Noise))
	}
	return chart.Figure{Panels: panels}
}

// evenly returns 0, step, 2 step and so on.
func evenly(n int, step float64) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = float64(i) * step
	}
	return xs
}

func tapsPanel(label string, taps []float64) chart.Panel {
	series := chart.Series{X: evenly(len(taps), 1), Y: taps, Points: len(taps) <= 32}
	return chart.Panel{X: chart.Axis{Label: "tap"}, Y: chart.Axis{Label: label}, Series: []chart.Series{series}}
}
