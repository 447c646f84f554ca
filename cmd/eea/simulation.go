package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

// This file has what simulate shares with the commands that put a simulation beside a prediction.

const (
	estimateDigits = 7
	stderrDigits   = 3
	simulatedName  = "simulated, ± 2 standard errors"
)

func seedFlag() cli.Flag {
	return option(ownFlags, "seed", "the `number` that fixes the random samples (default 1)")
}

func (j *job) seed() uint64 { return uint64(j.count("seed", 1, 0, math.MaxInt)) }

// besideFlags are for a command that predicts.
func besideFlags() []cli.Flag {
	return []cli.Flag{option(ownFlags, "simulate", "put a simulation of this `number` of runs beside the prediction"), seedFlag()}
}

// A simulation adds its results to reports.
type simulation struct {
	*simulate.Simulation
	job   *job
	model model.Model
}

func (j *job) simulationOptions(trialsFlag string, trials int) simulate.Options {
	return simulate.Options{
		Trials: j.count(trialsFlag, trials, 2, simulate.MostTrials), Seed: j.seed(),
		MaxMemory: j.bytes("max-memory"), Progress: j.progress.report,
	}
}

// newSimulation returns nil after a fault.
func (j *job) newSimulation(m model.Model, o simulate.Options) *simulation {
	if j.err != nil {
		return nil
	}
	s, err := simulate.New(m, o)
	if j.fail(err); err != nil {
		return nil
	}
	return &simulation{s, j, m}
}

// beside returns the simulation of --simulate, or nil if it was not given.
func (j *job) beside(m model.Model) *simulation {
	if j.onlyWith(j.has("simulate"), "--simulate", "seed"); !j.has("simulate") {
		return nil
	}
	return j.newSimulation(m, j.simulationOptions("simulate", 0))
}

func meanOf(e simulate.Estimate) report.Value   { return report.Float(e.Mean, estimateDigits) }
func stderrOf(e simulate.Estimate) report.Value { return report.Float(e.Stderr, stderrDigits) }

// besideCurve adds a simulation of the curve's step sizes, unless s is nil.
func (s *simulation) besideCurve(c *curve) error {
	if s == nil {
		return nil
	}
	schedule := simulate.Constant(s.job.step().Float())[0]
	if !s.job.has("beta") {
		predicted, err := c.analysis.Curve(s.job.ctx, c.rule, c.Table.Length)
		if err != nil {
			return err
		}
		schedule, c.rule = simulate.Sequence(predicted.Beta), eea.Replay(predicted.Beta)
	}
	curves, err := s.Curves(s.job.ctx, c.Table.Length, schedule)
	if err != nil {
		return err
	}
	result, steps := curves[0], []float64{schedule.At(0)}
	fourth, err := s.fourthBound(steps)
	if err != nil {
		return err
	}
	c.add(report.Columns("mse_sim", "msd_sim", "mse_sim_stderr", "msd_sim_stderr"), func(row []report.Value, p eea.Point) ([]report.Value, error) {
		mse, msd := result.MSE[p.K], result.MSD[p.K]
		return append(row, meanOf(mse), meanOf(msd), stderrOf(mse), stderrOf(msd)), nil
	}, func() {
		c.Add("final_msd_sim", "simulated final MSD", meanOf(result.FinalMSD), "with a standard error of "+stderrOf(result.FinalMSD).String())
		c.Add("final_msd_sim_stderr", "", stderrOf(result.FinalMSD), "")
		s.addTrials(c.Report)
		c.Add("diverged_runs", "", report.Int(result.Diverged.Count), "")
		c.Add("dominated", "", report.Bool(result.Dominated), "")
		s.warn(c.Report, []outcome{{result.Health, schedule.At(0)}})
		addFourth(c.Report, fourth, steps, scatterOfCurves)
	})
	return nil
}

// besideSteady adds a simulation of each of the table's step sizes, unless s is nil.
func (s *simulation) besideSteady(r *report.Report, table *steadyTable, steps []float64) error {
	if s == nil {
		return nil
	}
	s.addTrials(r)
	return s.addSteady(r, table, "_sim", 0, steps)
}

func (s *simulation) addTrials(r *report.Report) {
	o := s.Options()
	r.Add("trials", "simulated runs", report.Int(o.Trials), fmt.Sprintf("with seed %d; the _sim columns are estimates", o.Seed))
	r.Add("seed", "", report.Int(int(o.Seed)), "")
}

func (s *simulation) addSteady(r *report.Report, table *steadyTable, suffix string, iterations int, steps []float64) error {
	states, err := s.Steady(s.job.ctx, iterations, steps...)
	if err != nil {
		return err
	}
	for _, end := range []string{suffix, suffix + "_stderr"} {
		table.columns = append(table.columns, report.Columns("mse"+end, "emse"+end, "msd"+end)...)
	}
	var outcomes []outcome
	var lengths, diverged, dominated, settled []report.Value
	var moving []model.Number
	fourth, err := s.fourthBound(steps)
	if err != nil {
		return err
	}
	table.addMisadjustment(suffix, func(i int) report.Value { return ratioValue(states[i].Misadjustment, estimateDigits) })
	for i, state := range states {
		errors := []report.Value{stderrOf(state.MSE), stderrOf(state.EMSE), stderrOf(state.MSD)}
		if state.Beta >= fourth.BetaMax {
			errors = slices.Repeat([]report.Value{report.Missing("undefined")}, len(errors))
		}
		table.rows[i] = append(append(table.rows[i], meanOf(state.MSE), meanOf(state.EMSE), meanOf(state.MSD)), errors...)
		outcomes, lengths, diverged = append(outcomes, outcome{state.Health, state.Beta}), append(lengths, report.Int(state.Iterations)), append(diverged, report.Int(state.Diverged.Count))
		dominated, settled = append(dominated, report.Bool(state.Dominated)), append(settled, report.Bool(state.Settled))
		if !state.Settled && state.Diverged.Count == 0 {
			moving = append(moving, model.Float(state.Beta))
		}
	}
	r.Add("iterations"+suffix, "updates in a run", report.List(lengths...), "of which the later half is averaged")
	r.Add("diverged_runs", "", report.List(diverged...), "")
	r.Add("dominated", "", report.List(dominated...), "")
	r.Add("settled", "", report.List(settled...), "")
	if moving != nil {
		r.Note(fmt.Sprintf("At %s the simulated MSD was still moving, so it is not a steady state. eea simulate --steady --iterations sets longer runs.", stepSizes(moving)))
	}
	s.warn(r, outcomes)
	addFourth(r, fourth, steps, "So no standard error is given, and the simulated means are those of typical runs, which lie below the true ones.")
	return nil
}

// An outcome is how the runs of one schedule fared.
type outcome struct {
	simulate.Health
	beta float64 // the first step size
}

func stepSizes(steps []model.Number) string {
	text := "beta = " + short(steps[0].Float())
	if len(steps) > 1 {
		text += fmt.Sprintf(" and %d more of the step sizes", len(steps)-1)
	}
	return text
}

// warn adds a note for each reason to distrust the means.
func (s *simulation) warn(r *report.Report, outcomes []outcome) {
	note := func(holds func(outcome) bool, text func(first outcome, which string) string) {
		var steps []model.Number
		for _, o := range outcomes {
			if holds(o) {
				steps = append(steps, model.Float(o.beta))
			}
		}
		if steps != nil {
			where := "In the simulation"
			if len(outcomes) > 1 {
				where += " at " + stepSizes(steps)
			}
			r.Note(where + ", " + text(outcomes[slices.IndexFunc(outcomes, holds)], when(len(steps) > 1, " at the first")))
		}
	}
	note(func(o outcome) bool { return o.Diverged.Count > 0 }, func(o outcome, which string) string {
		return fmt.Sprintf("runs diverged: a tap passed %s in %d of %d%s. The means include them.",
			short(s.Threshold()), o.Diverged.Count, o.Diverged.Trials, which)
	})
	note(func(o outcome) bool { return o.Overflowed > 0 }, func(o outcome, which string) string {
		return fmt.Sprintf("runs overflowed (%d%s), and there is no mean from then on. Use a smaller step size, or eea simulate --divergence.",
			o.Overflowed, which)
	})
	note(func(o outcome) bool { return o.Dominated && o.Overflowed == 0 }, func(outcome, string) string {
		return "a few runs dominate the mean, so neither it nor its standard error can be trusted. The true mean may be far higher."
	})
}

const scatterOfCurves = "So after the first steps the standard errors are too small, and the simulated means too low."

// addFourth gives the bound of the fourth moments if it is known, and says what follows above it.
func addFourth(r *report.Report, fourth eea.TrueBound, steps []float64, consequence string) {
	if math.IsNaN(fourth.BetaMax) {
		return
	}
	value, standing := boundValue(fourth)
	r.Add("beta_max_fourth", "", value, "")
	if largest := slices.Max(steps); largest >= fourth.BetaMax {
		r.Note(fmt.Sprintf("The step size %s is above %v, the bound of the fourth moments (%s). There rare bursts carry the mean, and the scatter between runs grows without limit. %s",
			short(largest), value, standing, consequence))
	}
}

// fourthBound is unknown for a sequence of step sizes, and for a recording.
func (s *simulation) fourthBound(steps []float64) (eea.TrueBound, error) {
	if !s.job.has("beta") || s.Options().Signal != nil {
		return eea.TrueBound{BetaMax: math.NaN()}, nil
	}
	return s.job.trueBound(s.model, 4, steps)
}
