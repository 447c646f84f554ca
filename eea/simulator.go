package eea

import (
	"context"
	"fmt"
	"slices"

	"eea/eea/internal/method"
	"eea/eea/report"
	"eea/eea/simulate"
)

// A simulator adds the results of a simulation to answers, its own or a prediction's.
type simulator struct {
	*simulate.Simulation
	q *inquiry
}

func (q *inquiry) simulationOptions(trials int) simulate.Options {
	o := simulate.Options{Trials: trials, Seed: q.seed(), MaxMemory: q.MaxMemory, Progress: q.Progress}
	if q.analysis != nil {
		o.Progress = q.analysis.subject.Progress // which an Analysis times
	}
	return o
}

func (q *inquiry) newSimulator(o simulate.Options) (_ *simulator, err error) {
	s := &simulator{q: q}
	if q.filter == nil {
		s.Simulation, err = simulate.FromRecursion(q.Recursion, o)
	} else {
		s.Simulation, err = simulate.New(*q.filter, o)
	}
	return s, err
}

func meanOf(e simulate.Estimate) report.Value   { return report.Float(e.Mean, estimateDigits) }
func stderrOf(e simulate.Estimate) report.Value { return report.Float(e.Stderr, stderrDigits) }

func (s *simulator) addTrials(answer *report.Answer) {
	o := s.Options()
	remark := fmt.Sprintf("with seed %d; the _sim columns are estimates", o.Seed)
	answer.Add("trials", "simulated runs", report.Int(o.Trials), remark)
	answer.Add("seed", "", report.Int(int(o.Seed)), "")
}

// addCurve puts a simulation of the same step sizes beside a curve.
func (s *simulator) addCurve(ctx context.Context, c *curve, schedule simulate.Schedule) error {
	curves, err := s.Curves(ctx, c.Table.Length, schedule)
	if err != nil {
		return err
	}
	result := curves[0]
	fourth, err := s.fourthBound(ctx, s.q.betas())
	values := func(row []report.Value, p method.Point) ([]report.Value, error) {
		mse, msd := result.MSE[p.K], result.MSD[p.K]
		return append(row, meanOf(mse), meanOf(msd), stderrOf(mse), stderrOf(msd)), nil
	}
	c.add(report.Columns("mse_sim", "msd_sim", "mse_sim_stderr", "msd_sim_stderr"), values, func(method.Point) {
		stderr := stderrOf(result.FinalMSD)
		remark := "with a standard error of " + stderr.String()
		c.Add("final_msd_sim", "simulated final MSD", meanOf(result.FinalMSD), remark)
		c.Add("final_msd_sim_stderr", "", stderr, "")
		s.addTrials(c.Answer)
		c.Add("diverged_runs", "", report.Int(result.Diverged.Count), "")
		c.Add("dominated", "", report.Bool(result.Dominated), "")
		s.warn(c.Answer, []outcome{{result.Health, schedule.At(0)}})
		addFourth(c.Answer, fourth, s.q.betas(), scatterOfCurves)
	})
	return err
}

// addSteady adds a simulation of each of the table's step sizes.
func (s *simulator) addSteady(
	ctx context.Context, answer *report.Answer, table *steadyTable, suffix string, steps []float64,
) error {
	states, err := s.Steady(ctx, s.q.Iterations, steps...)
	if err != nil {
		return err
	}
	rows := make([]steadyRow, len(states))
	var outcomes, moving []outcome
	for i, state := range states {
		misadjustment := ratio(state.Misadjustment, estimateDigits)
		rows[i] = steadyRow{true, meanOf(state.MSE), meanOf(state.EMSE), meanOf(state.MSD), misadjustment}
		if !s.HasSteadyMSD() {
			rows[i].msd = report.Missing("unbounded")
		}
		s.blankExcess(&rows[i])
		outcomes = append(outcomes, outcome{state.Health, state.Beta})
		if !state.Settled && state.Diverged.Count == 0 && s.HasSteadyMSD() {
			moving = append(moving, outcome{state.Health, state.Beta})
		}
	}
	table.addRows(rows, suffix)
	fourth, err := s.fourthBound(ctx, steps)
	if err != nil {
		return err
	}

	type state = simulate.SteadyState
	addError := func(key string, of func(state) simulate.Estimate) {
		table.Add(key+suffix+"_stderr", func(i int) report.Value {
			if key == "emse" && !s.HasExcess() {
				return report.Missing("unknown")
			}
			if states[i].Beta >= fourth.betaMax || key == "msd" && !s.HasSteadyMSD() {
				return report.Missing("undefined")
			}
			return stderrOf(of(states[i]))
		})
	}
	addError("mse", func(s state) simulate.Estimate { return s.MSE })
	addError("emse", func(s state) simulate.Estimate { return s.EMSE })
	addError("msd", func(s state) simulate.Estimate { return s.MSD })

	lengths := listOf(states, func(s state) report.Value { return report.Int(s.Iterations) })
	answer.Add("iterations"+suffix, "updates in a run", lengths, "of which the later half is averaged")
	diverged := listOf(states, func(s state) report.Value { return report.Int(s.Diverged.Count) })
	answer.Add("diverged_runs", "", diverged, "")
	answer.Add("dominated", "", listOf(states, func(s state) report.Value { return report.Bool(s.Dominated) }), "")
	answer.Add("settled", "", listOf(states, func(s state) report.Value { return report.Bool(s.Settled) }), "")
	if moving != nil {
		answer.Note("still_moving", "At %s the simulated MSD was still moving, so it is not a steady state. "+
			"`Question: simulate, Steady, Iterations` sets longer runs.", stepSizes(moving))
	}
	s.warn(answer, outcomes)
	addFourth(answer, fourth, steps, scatterOfLimits)
	return nil
}

// blankExcess is for a file whose deviation does not fix its weights.
func (s *simulator) blankExcess(row *steadyRow) {
	if !s.HasExcess() {
		row.emse, row.misadjustment = report.Missing("unknown"), report.Missing("unknown")
	}
}

// An outcome is how the runs of one schedule fared.
type outcome struct {
	simulate.Health
	beta float64 // the first step size
}

func stepSizes(outcomes []outcome) string {
	text := "beta = " + short(outcomes[0].beta)
	if len(outcomes) > 1 {
		text += fmt.Sprintf(" and %d more of the step sizes", len(outcomes)-1)
	}
	return text
}

// warn adds a note for each reason to distrust the means.
func (s *simulator) warn(answer *report.Answer, outcomes []outcome) {
	note := func(code string, holds func(outcome) bool, text func(first outcome, which string) string) {
		found := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return !holds(o) })
		if len(found) > 0 {
			where := when(len(outcomes) > 1, " at "+stepSizes(found))
			answer.Note(code, "In the simulation%s, %s", where, text(found[0], when(len(found) > 1, " at the first")))
		}
	}
	note("runs_diverged", func(o outcome) bool { return o.Diverged.Count > 0 }, func(o outcome, which string) string {
		return fmt.Sprintf("runs diverged: a tap passed %s in %d of %d%s. The means include them.",
			short(s.Threshold()), o.Diverged.Count, o.Diverged.Trials, which)
	})
	note("runs_overflowed", func(o outcome) bool { return o.Overflowed > 0 }, func(o outcome, which string) string {
		return fmt.Sprintf("runs overflowed (%d%s), and there is no mean from then on. "+
			"Use a smaller step size, or `Question: simulate, Divergence`.", o.Overflowed, which)
	})
	note("dominated", func(o outcome) bool { return o.Dominated && o.Overflowed == 0 }, func(outcome, string) string {
		return "a few runs dominate the mean, so neither it nor its standard error can be trusted. " +
			"The true mean may be far higher."
	})
}

// What follows above the bound of the fourth moments.
const (
	scatterOfCurves = "So after the first steps the standard errors are too small, and the simulated means too low."
	scatterOfLimits = "So no standard error is given, and the simulated means are those of typical runs, " +
		"which lie below the true ones."
)

// fourthBound is unknown without constant step sizes, and for a recording.
func (s *simulator) fourthBound(ctx context.Context, steps []float64) (trueBound, error) {
	if len(steps) == 0 || s.Options().Signal != nil {
		return atLeast(0), nil
	}
	return s.q.analysis.trueBound(ctx, 4, slices.Max(steps))
}

// addFourth gives the bound of the fourth moments if it is known, and says what follows above it.
func addFourth(answer *report.Answer, fourth trueBound, steps []float64, consequence string) {
	if !fourth.isKnown() {
		return
	}
	value, standing := fourth.value()
	answer.Add("beta_max_fourth", "", value, "")
	if largest := slices.Max(steps); largest >= fourth.betaMax {
		answer.Note("above_fourth_bound", "The step size %s is above %v, the bound of the fourth moments (%s). "+
			"There rare bursts carry the mean, and the scatter between runs grows without limit. %s",
			short(largest), value, standing, consequence)
	}
}
