package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/chart"
	"eea/eea/report"
)

func vssCommand() command {
	return command{
		name:        "vss",
		summary:     "the best sequence of step sizes, and its learning curve",
		description: "A file that this writes can be replayed with curve --steps or simulate --steps. A .h file is a C array.",
		examples: []string{
			"eea vss --N 3 --M 2 --L 3 -o steps.csv",
			"eea vss --N 3 --M 2 --L 3 --iterations 200 --compare --plot steps.svg",
			"eea vss --N 2 --M 3 --iterations 50 --objective final --max-step 0.2 -o steps.h",
		},
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "objective", "`what` to minimise: next (each next MSD; default), next-mse, or final (the last MSD, by the whole sequence)"),
			option(ownFlags, "iterations", "the `number` of updates (default 500)"),
			option(ownFlags, "max-step", "no step size is above this `size`"),
			compareFlag(), toleranceFlag(), digitsFlag(),
		}, besideFlags(), methodFlags(), modelFlags(), outputFlags("c"), []cli.Flag{plotFlag()}),
		run: runVSS,
	}
}

func runVSS(j *job) error {
	if j.has("digits") {
		return preciseVSS(j)
	}
	m, a := j.analysis()
	objective := eea.Objective(j.choice("objective", string(eea.NextMSD), string(eea.NextMSE), string(eea.FinalMSD)))
	iterations, maxStep := j.count("iterations", defaultIterations, 1, eea.MostIterations), j.positive("max-step", 0)
	j.exclude("compare", "ia")
	j.onlyWith(j.autoOrder(), "--order auto", "tolerance")
	simulation, out := j.beside(m), j.output("c")
	if j.err != nil {
		return j.err
	}
	oneStep := objective
	if objective == eea.FinalMSD {
		oneStep = eea.NextMSD
	}
	greedy, err := a.Greedy(oneStep, maxStep)
	if err != nil {
		return err
	}
	c, err := j.newCurve("Step sizes for the objective "+string(objective), m, a, greedy, iterations)
	if err != nil {
		return err
	}
	c.addPeak()
	if objective == eea.FinalMSD {
		err = c.optimiseWhole(maxStep)
	}
	if err == nil && c.Method != "exact" {
		err = c.addExact()
	}
	if err == nil && j.on("compare") {
		err = c.addIASequence(greedy)
	}
	if err == nil {
		err = c.start()
	}
	if err == nil {
		err = simulation.besideCurve(c)
	}
	if err != nil {
		return err
	}
	c.Figure = func(d report.Data) chart.Figure { return sequenceFigure(d, c.analysis) }
	return j.writeSequence(out, c.Report)
}

// optimiseWhole replaces the one-step rule by the sequence with the least final MSD.
func (c *curve) optimiseWhole(maxStep float64) error {
	steps, err := c.analysis.OptimalSteps(c.job.ctx, eea.FinalMSD, c.Table.Length, maxStep)
	if err != nil {
		return err
	}
	oneStep, err := c.analysis.Curve(c.job.ctx, c.rule, c.Table.Length)
	c.rule = eea.Replay(steps)
	c.add(report.Columns("msd_next"), func(row []report.Value, p eea.Point) ([]report.Value, error) {
		return append(row, curveValue(oneStep.MSD[p.K])), nil
	}, func() {
		c.Add("final_msd_next", "by the one-step rule", report.Float(oneStep.FinalMSD, curveDigits), "")
		gain := report.Float(10*math.Log10(oneStep.FinalMSD/c.trajectory.MSD()), 3)
		if oneStep.FinalMSD == c.trajectory.MSD() {
			gain = report.Int(0)
		}
		c.Add("gain_db", "gain", gain, "dB over the one-step rule")
	})
	return err
}

// addPeak reports the highest MSD on the way, which a sequence may trade for a low last one.
func (c *curve) addPeak() {
	var peak eea.Point
	var first float64
	c.add(nil, func(row []report.Value, p eea.Point) ([]report.Value, error) {
		if p.K == 0 {
			first = p.MSD
		}
		if p.MSD > peak.MSD {
			peak = p
		}
		return row, nil
	}, func() {
		if last := c.trajectory.MSD(); last > peak.MSD {
			peak = eea.Point{K: c.Table.Length, MSD: last}
		}
		c.Add("peak_msd", "peak MSD", curveValue(peak.MSD), fmt.Sprint("at k = ", peak.K))
		if first > 0 && peak.MSD > 2*first && peak.K < c.Table.Length {
			c.Note(fmt.Sprintf("On the way, the MSD rises to %.3g times its start. If that matters, cap the steps with --max-step.", peak.MSD/first))
		}
	})
}

// inReach reports whether following the exact model is quick enough to do unasked.
func (c *curve) inReach() bool {
	states, err := c.analysis.AtOrder(-1).States()
	return err == nil && states <= mostDefaultStates && states*float64(c.Table.Length) <= 2e9
}

// addExact adds what an approximate sequence really does.
func (c *curve) addExact() error {
	if !c.inReach() {
		c.Note("What this sequence really does is beyond the exact model here, and its MSD can be far higher than predicted. To see, add --simulate 1000.")
		return nil
	}
	return c.addBeside(c.analysis.AtOrder(-1), "_exact", "true final MSD")
}

// addIASequence adds the one-step sequence that IA would choose, what IA predicts of it, and
// what this method does.
func (c *curve) addIASequence(greedy eea.Rule) error {
	ia, err := c.analysis.AtOrder(0).Start(c.job.ctx)
	if err != nil {
		return err
	}
	actual, err := c.analysis.Start(c.job.ctx)
	c.add(report.Columns("beta_ia", "mse_ia", "msd_ia", "msd_under_ia"), func(row []report.Value, p eea.Point) ([]report.Value, error) {
		beta, err := greedy(p.K, ia)
		row = append(row, report.Float(beta, curveDigits), curveValue(ia.MSE(beta)), curveValue(ia.MSD()), curveValue(actual.MSD()))
		ia.Advance(beta)
		actual.Advance(beta)
		return row, err
	}, func() {
		c.Add("final_msd_under_ia", "with IA's steps", curveValue(actual.MSD()), "where IA predicts "+curveValue(ia.MSD()).String())
	})
	return err
}
