package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"eea/eea/chart"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
	"eea/eea/simulate"
)

const (
	defaultTrials = 1000
	mostPlayed    = 200_000_000 // samples of a recording, which is held in memory
)

func simulateCommand() command {
	return command{
		name:    "simulate",
		summary: "run the filter itself many times: learning curves, steady states, or how often it diverges",
		description: "Every result is an estimate, with its standard error. Row k is taken before update k, and the\n" +
			"curves of a sweep follow one another in the table.\n\n" + recordingHelp,
		examples: []string{
			"eea simulate --N 3 --M 2 --L 3 --beta 0.03 --iterations 100 --trials 1e4",
			"eea simulate --N 2 --M 3 --beta 0.06:0.02:0.16 --iterations 340 --divergence --plot divergence.svg",
			"eea simulate --N 16 --ar 0.9 --algorithm tdnlms --beta 0.01,0.02 --steady --trials 100",
		},
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "beta", "the step size, a `list` of them, or first:step:last"), stepsFlag(),
			option(ownFlags, "trials", "the `number` of runs (default 1000)"),
			option(ownFlags, "iterations", "the `number` of updates in each (default 500, the length of --steps, or enough for --steady)"),
			seedFlag(),
			toggle(ownFlags, "steady", "in place of curves, give the means over the later half of each run"),
			toggle(ownFlags, "divergence", "in place of curves, give the share of runs in which a tap passes the threshold"),
			option(ownFlags, "threshold", "the `size` of a tap that has diverged (default 10 times the larger of the largest plant tap and sqrt(E v^2 / E x^2))"),
			option(ownFlags, "signal", "play this `recording` as the input, from a random offset in each run"),
			option(ownFlags, "noise-signal", "play this `recording` as the noise, likewise"),
			maxMemoryFlag(),
		}, modelFlags(), outputFlags(), []cli.Flag{plotFlag()}),
		run: runSimulate,
	}
}

func runSimulate(j *job) error {
	m, o := j.model(), j.simulationOptions("trials", defaultTrials)
	j.exclude("steady", "divergence", "steps")
	j.exclude("signal", "b", "M", "input", "input-var", "input-power", "ar", "tone", "snr")
	j.exclude("noise-signal", "a", "L", "noise-var", "snr")
	schedules, iterations := j.schedules()
	o.Threshold = j.positive("threshold", 0)
	var played recordings
	o.Signal, o.NoiseSignal = j.play("signal", &played), j.play("noise-signal", &played)
	if _, err := recording.CommonRate(played.signals...); err != nil {
		j.fail(blameFile(err))
	}
	out, s := j.output(), j.newSimulation(m, o)
	if j.err != nil {
		return j.err
	}
	r := j.newReport("", m, "simulation", fmt.Sprintf("simulation: an estimate from %d runs, with seed %d", o.Trials, o.Seed))
	s.describe(r)
	if o.Signal != nil {
		r.Recorded = append(r.Recorded, "input")
	}
	if o.NoiseSignal != nil {
		r.Recorded = append(r.Recorded, "noise")
	}
	var err error
	switch {
	case j.on("divergence"):
		err = s.reportDivergence(r, iterations, schedules)
	case j.on("steady"):
		err = s.reportSteady(r, j.count("iterations", 0, 1, simulate.MostIterations), model.Floats(j.steps()))
	default:
		err = s.reportCurves(r, iterations, schedules)
	}
	if err != nil {
		return err
	}
	return j.writeWithNotes(out, r)
}

// schedules is schedule for a command that also takes a sweep.
func (j *job) schedules() ([]simulate.Schedule, int) {
	if j.has("beta") && !j.has("steps") {
		return simulate.Constant(model.Floats(j.steps())...), j.count("iterations", defaultIterations, 1, simulate.MostIterations)
	}
	_, sequence, iterations := j.schedule()
	return []simulate.Schedule{simulate.Sequence(sequence)}, iterations
}

// play returns the samples of the recording that a flag names, or nil.
func (j *job) play(flag string, played *recordings) []float64 {
	if !j.has(flag) || j.err != nil {
		return nil
	}
	samples, signal, err := recording.Load(j.ctx, j.text(flag), mostPlayed)
	j.fail(blameFile(err))
	j.fail(j.files.protect(signal.Path))
	played.signals = append(played.signals, signal)
	return samples
}

// describe says what stands in place of the model's signals.
func (s *simulation) describe(r *report.Report) {
	o := s.Options()
	r.Add("trials", "", report.Int(o.Trials), "")
	r.Add("seed", "", report.Int(int(o.Seed)), "")
	r.Add("threshold", "", report.Float(s.Threshold(), report.AllDigits), "")
	for i, fact := range r.Setting {
		switch {
		case fact.Label == "input" && o.Signal != nil:
			r.Setting[i].Value = s.played(r, "signal", "signal", o.Signal)
		case fact.Label == "noise" && o.NoiseSignal != nil:
			r.Setting[i].Value = s.played(r, "noise-signal", "noise_signal", o.NoiseSignal)
		case fact.Label == "noise" && o.Signal != nil: // the model's SNR is not the recording's
			r.Setting[i].Value = report.Text(fmt.Sprintf("a = %s, %s, power %s", listed(s.model.A), s.model.Noise, short(s.model.NoisePower())))
		}
	}
	if s.model.Algorithm.IsNormalised() && s.model.Algorithm.Guard == "" && (o.Signal != nil || o.NoiseSignal != nil) {
		r.Note("The guard is on, as it is for any recording. --guard off runs the update as published.")
	}
	if o.Signal != nil && len(s.model.Primary) > 0 {
		r.Note("The MSD is from the Wiener solution for the model's input. To make that the recording's, pass --model from eea fit.")
	}
}

func (s *simulation) played(r *report.Report, flag, key string, samples []float64) report.Value {
	r.Add(key, "", report.Text(s.job.text(flag)), "")
	return report.Text(fmt.Sprintf("the recording %s, %d samples", s.job.text(flag), len(samples)))
}

func (s *simulation) reportCurves(r *report.Report, iterations int, schedules []simulate.Schedule) error {
	stream, err := s.Stream(s.job.ctx, iterations, schedules...)
	if err != nil {
		return err
	}
	steps := model.Floats(s.job.steps())
	fourth, err := s.fourthBound(steps)
	if err == nil && !math.IsNaN(fourth.BetaMax) && slices.Max(steps) >= fourth.Low {
		err = s.job.addVerdicts(r, nil, steps)
	}
	r.Title, r.Figure = "Simulated learning curve", simulatedCurvesFigure
	r.Table = &report.Table{Columns: report.Columns("k", "beta", "mse", "msd", "mse_stderr", "msd_stderr"), Length: iterations * len(schedules)}
	r.Table.Rows = func(emit func(...report.Value) error) error {
		var row []report.Value
		endings, err := stream(func(p simulate.Point) error {
			beta := report.Float(schedules[p.Schedule].At(p.K), report.AllDigits)
			row = append(row[:0], report.Int(p.K), beta, meanOf(p.MSE), meanOf(p.MSD), stderrOf(p.MSE), stderrOf(p.MSD))
			return emit(row...)
		})
		if err == nil {
			s.addEndings(r, endings, schedules)
			addFourth(r, fourth, steps, scatterOfCurves)
		}
		return err
	}
	return err
}

// addEndings adds single values, or lists for a sweep.
func (s *simulation) addEndings(r *report.Report, endings []simulate.Ending, schedules []simulate.Schedule) {
	add := func(key, label, remark string, value func(simulate.Ending) report.Value) {
		var values []report.Value
		for _, e := range endings {
			values = append(values, value(e))
		}
		if len(values) > 1 {
			r.Add(key, label, report.List(values...), remark)
		} else {
			r.Add(key, label, values[0], remark)
		}
	}
	add("final_msd", "final MSD", "", func(e simulate.Ending) report.Value { return meanOf(e.FinalMSD) })
	add("final_msd_stderr", "its standard error", "", func(e simulate.Ending) report.Value { return stderrOf(e.FinalMSD) })
	add("diverged_runs", "diverged runs", "in which a tap passed "+short(s.Threshold()), func(e simulate.Ending) report.Value { return report.Int(e.Diverged.Count) })
	add("overflowed_runs", "", "", func(e simulate.Ending) report.Value { return report.Int(e.Overflowed) })
	add("dominated", "", "", func(e simulate.Ending) report.Value { return report.Bool(e.Dominated) })
	var outcomes []outcome
	for i, e := range endings {
		outcomes = append(outcomes, outcome{e.Health, schedules[i].At(0)})
	}
	s.warn(r, outcomes)
}

// simulatedCurvesFigure draws the curve, or a few that span a sweep.
func simulatedCurvesFigure(d report.Data) (f chart.Figure) {
	const mostCurves = 6
	k, starts := d["k"], []int{0}
	for row := 1; row < len(k); row++ {
		if k[row] <= k[row-1] {
			starts = append(starts, row)
		}
	}
	curves := len(starts)
	starts = append(starts, len(k))
	for _, key := range []string{"mse", "msd"} {
		panel := chart.Panel{X: iterationAxis(), Y: chart.Axis{Label: strings.ToUpper(key), Scale: chart.Decibels}}
		for n := range min(curves, mostCurves) {
			i, name := 0, simulatedName
			if curves > 1 {
				i = n * (curves - 1) / (min(curves, mostCurves) - 1)
				name = "β = " + short(d["beta"][starts[i]])
			}
			from, to := starts[i], starts[i+1]
			panel.Series = append(panel.Series, banded(chart.Series{Name: name, X: k[from:to], Y: d[key][from:to]}, d[key+"_stderr"][from:to], 2))
		}
		f.Panels = append(f.Panels, panel)
	}
	return f
}

func (s *simulation) reportSteady(r *report.Report, iterations int, steps []float64) error {
	table := newSteadyTable(steps)
	if err := s.addSteady(r, table, "", iterations, steps); err != nil {
		return err
	}
	table.addLate()
	if s.Options().Signal == nil {
		if err := s.job.addVerdicts(r, table, steps); err != nil {
			return err
		}
	}
	r.Title, r.Table = "Simulated steady state", report.TableOf(table.columns, table.rows)
	r.Figure = func(d report.Data) (f chart.Figure) {
		for _, column := range [][2]string{{"mse", "steady MSE"}, {"msd", "steady MSD"}} {
			points := chart.Series{Name: simulatedName, X: d["beta"], Y: d[column[0]], Points: true}
			f.Panels = append(f.Panels, chart.Panel{
				X: chart.Axis{Label: "step size β"}, Y: chart.Axis{Label: column[1], Scale: chart.Decibels},
				Series: []chart.Series{banded(points, d[column[0]+"_stderr"], 2)},
			})
		}
		return f
	}
	return nil
}

func (s *simulation) reportDivergence(r *report.Report, iterations int, schedules []simulate.Schedule) error {
	shares, err := s.Divergence(s.job.ctx, iterations, schedules...)
	if err != nil {
		return err
	}
	var rows [][]report.Value
	for i, share := range shares {
		beta := report.Float(schedules[i].At(0), report.AllDigits)
		if s.job.has("steps") {
			beta = report.Missing("sequence")
		}
		low, high := share.Interval()
		rows = append(rows, []report.Value{
			beta, report.Float(share.Value(), report.AllDigits), report.Float(low, estimateDigits), report.Float(high, estimateDigits), report.Int(share.Count),
		})
	}
	r.Title, r.Table = "Simulated divergence", report.TableOf(report.Columns("beta", "diverged", "diverged_low", "diverged_high", "diverged_runs"), rows)
	r.Add("iterations", "", report.Int(iterations), "")
	r.Note(fmt.Sprintf("diverged is the share of runs in which a tap passed %s within %d updates. Its 95%% Wilson interval runs from low to high.", short(s.Threshold()), iterations))
	r.Figure = func(d report.Data) chart.Figure {
		x, steps := chart.Axis{Label: "step size β"}, d["beta"]
		if s.job.has("steps") {
			x, steps = chart.Axis{Label: "first step size β(0)"}, []float64{schedules[0].At(0)}
		}
		return chart.Figure{Panels: []chart.Panel{{
			X: x, Y: chart.Axis{Label: "share of runs that diverge"},
			Series: []chart.Series{{Name: "simulated, with 95% intervals", X: steps, Y: d["diverged"], Low: d["diverged_low"], High: d["diverged_high"], Points: true}},
		}}}
	}
	return nil
}
