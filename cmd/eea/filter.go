package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"eea/eea/chart"
	"eea/eea/filter"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

func filterCommand() command {
	used := []string{"N", "plant", "primary", "path", "path-estimate", "leak", "model"}
	return command{
		name:    "filter",
		summary: "run an adaptive filter over recordings",
		description: "The filter turns INPUT into an estimate of DESIRED, and the error is what it leaves. One file with\n" +
			"two channels gives both. For noise control, --primary makes the desired signal from the input, and\n" +
			"the output passes through --path. With neither --beta nor --algorithm, the filter is NLMS with a\n" +
			"step that is safe at any level; --beta alone is LMS, as in the other commands.\n" + recordingHelp,
		examples: []string{
			"eea filter far.wav mic.wav --N 256 --error clean.wav",
			"eea filter log.csv --N 32 --algorithm vr-tdnlms --weights room.csv --plot levels.svg",
			"eea filter engine.wav --N 32 --primary 0,0,0.8,0.6,0.2 --path 0,0.8,0.6",
		},
		files: "INPUT [DESIRED]", mostFiles: 2,
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "beta", "the step `size`; every algorithm but lms has a safe default"),
			rateFlag(),
			option(outputGroup, "error", "write the error to a .wav or .csv `file`; -o does so too, given a .wav"),
			option(outputGroup, "filtered", "write the filter's output to a .wav or .csv `file`"),
			option(outputGroup, "weights", "write the final weights to a .wav or .csv `file`"),
		},
			slices.DeleteFunc(modelFlags(), func(f cli.Flag) bool { return !slices.Contains(used, f.Names()[0]) }),
			algorithmFlags(), outputFlags(), []cli.Flag{plotFlag()}),
		run: runFilter,
	}
}

func runFilter(j *job) error {
	if !j.has("error") && extension(j.text("output")) == "wav" {
		j.fail(errors.Join(j.cli.Set("error", j.text("output")), j.cli.Set("output", "")))
		j.given = append(j.given, "error")
	}
	in := j.recordings()
	m, beta := j.filterModel()
	taps := j.desiredSource(&in, m)
	out := j.output()
	errorFile, outputFile, weightsFile := j.signalFile("error", in.rate), j.signalFile("filtered", in.rate), j.signalFile("weights", in.rate)
	if j.err != nil {
		return j.err
	}
	f, err := filter.New(m, beta)
	if err != nil {
		return err
	}
	j.progress.report("reading", -1)
	task, err := recording.NewTask(j.ctx, in.signals, taps)
	if err != nil {
		return blameFile(err)
	}
	done := 0
	outcome, err := task.Run(j.ctx, f, func(y, e []float64) error {
		done += len(e)
		j.progress.report("filtering", float64(done)/float64(task.Samples))
		if err := errorFile.write(e, task.Samples); err != nil {
			return err
		}
		return outputFile.write(y, task.Samples)
	})
	if diverged, ok := errors.AsType[*recording.DivergenceError](err); ok {
		return fmt.Errorf("the filter diverged at %s, and nothing was written; %s", in.moment(diverged.Sample), steadierFilter(m, beta))
	} else if err == nil {
		err = weightsFile.write(outcome.Weights, int64(m.N))
	}
	if err != nil {
		return j.finish(blameFile(err))
	}
	r := j.filterReport(in, m, beta, task, outcome)
	for _, file := range []*signalFile{errorFile, outputFile, weightsFile} {
		if err := file.close(r); err != nil {
			return j.finish(err)
		}
	}
	return j.writeWithNotes(out, r)
}

// filterModel returns the filter and its step size, with the defaults for recordings.
func (j *job) filterModel() (model.Model, float64) {
	m := j.partialModel()
	if m.N == 0 {
		j.require("N", "the number of filter taps", "256")
	}
	if !j.has("beta") && m.Algorithm.Name == "" {
		m.Algorithm.Name = model.NLMS
	}
	if j.err == nil {
		j.fail(m.Validate())
	}
	if !m.Algorithm.IsNormalised() {
		j.require("beta", "the step size", "0.01")
	}
	if j.has("beta") {
		return m, j.step().Float()
	}
	beta, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", recording.SafeStep(m)), 64) // so that the heading shows all of it
	return m, beta
}

// desiredSource returns the taps that make the desired signal, or sees that a recording gives it.
func (j *job) desiredSource(in *recordings, m model.Model) []float64 {
	if j.err != nil {
		return nil
	}
	input, flagged := in.signals[0], j.has("primary") || j.has("plant")
	switch {
	case len(in.signals) == 2:
		if flagged {
			j.fail(usagef("--primary and --plant make the desired signal, so they cannot go with a recording of it; leave out one of the two"))
		}
	case !flagged && input.Channels > 1 && !input.Chosen:
		input.Channel = 1
		in.signals = append(in.signals, input)
	case len(m.Primary) > 0 || len(m.Plant) > 0:
		return m.WantedTaps()
	default:
		j.fail(usagef("%v gives only the input; name a recording of the desired signal after it, or make one with --primary", input))
	}
	return nil
}

func steadierFilter(m model.Model, beta float64) string {
	advice := fmt.Sprintf("use a --beta below %g", beta)
	switch {
	case m.Algorithm.IsLMS():
		advice += ", or --algorithm nlms, whose step does not depend on the level"
	case m.Algorithm.Guard == model.GuardOff:
		advice += ", or --guard on"
	}
	return advice + when(len(m.PathEstimate) > 0, ", or a better --path-estimate, or --leak")
}

func (j *job) filterReport(in recordings, m model.Model, beta float64, task *recording.Task, o *recording.Outcome) *report.Report {
	r := &report.Report{Title: "Filtered recording", Model: m, Method: "recording", Standing: "measured on the recording", Recorded: []string{"input", "noise"}}
	in.describe(r, task.Lengths)
	if len(in.signals) == 1 {
		r.Setting = append(r.Setting, report.Fact{Label: "desired", Value: report.Text("the input filtered by " + listed(model.Numbers(m.WantedTaps()...)))})
	}
	r.Setting = append(r.Setting, j.describe(m)[0])
	r.Add("beta", "beta", report.Float(beta, report.AllDigits), when(!j.has("beta"), "the default"))
	attenuation := func(key, label string, p recording.Powers, remark string) {
		value := hundredths(p.Attenuation())
		if dB := p.Attenuation(); math.IsNaN(dB) || math.IsInf(dB, 0) {
			value, remark = report.Missing("none"), "the desired signal is silent"
			if p.Desired > 0 {
				value, remark = report.Missing("total"), "the error is exactly 0"
			}
		}
		r.Add(key, label, value, remark)
	}
	whole, late := o.Since(0), o.Since(0.75)
	attenuation("attenuation_db", "attenuation", whole, "dB, the desired signal's power over the error's")
	attenuation("final_attenuation_db", "at the end", late, "dB, over the last quarter")
	r.Add("error_power", "error power", report.Float(whole.Error, 6), "")
	r.Add("weights", "", report.Floats(o.Weights, report.AllDigits), "")
	if worst, excess := o.Burst(); excess > 6 {
		r.Note(fmt.Sprintf("The error burst at %s, to %.1f dB above the loudest of the desired signal; %s.", in.moment(worst.Start), excess, steadierFilter(m, beta)))
	} else if max(whole.Attenuation(), late.Attenuation()) < 1 {
		r.Note("The filter removed almost nothing. Check that the input is named first, that N covers the delay between the signals " +
			"(eea fit measures it), and that the step size suits them.")
	}
	r.Figure = func(report.Data) chart.Figure {
		return chart.Figure{Panels: []chart.Panel{levelsPanel(o.Stretches, in.rate), tapsPanel("final weight", o.Weights)}}
	}
	return r
}

func levelsPanel(stretches []recording.Powers, rate int) chart.Panel {
	x := chart.Axis{Label: "sample"}
	if rate > 0 {
		x.Label = "time (s)"
	}
	var times, desired, left []float64
	for _, s := range stretches {
		times = append(times, (float64(s.Start)+float64(s.Samples)/2)/float64(max(1, rate)))
		desired, left = append(desired, s.Desired), append(left, s.Error)
	}
	return chart.Panel{X: x, Y: chart.Axis{Label: "power", Scale: chart.Decibels}, Series: []chart.Series{
		{Name: "desired", X: times, Y: desired}, {Name: "error", X: times, Y: left},
	}}
}
