package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
	"eea/eea/theory"
	"eea/solver/machine"
)

func designCommand() command {
	return command{
		name:    "design",
		summary: "the step size and regularisation of a noise controller, for a target excess MSE",
		description: "Designs a regularised transform-domain NLMS filter by Table III of Chan, Chu and Zhang, corrected,\n" +
			"and then simulates it. The target is what the fluctuation of the weights may add to the MSE. The\n" +
			"regulariser's bias, and what N taps cannot cancel, come on top of it.",
		examples: []string{
			"eea design --N 4 --primary 0,0.7,0.2,-0.3,0.25 --path 0,0.8,0.6 --path-estimate 0,0.8,1.1 --noise-var 0.064 --emse 0.005",
		},
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "emse", "the `target` for the part of the excess MSE that the weights' fluctuation causes"),
			toggle(ownFlags, "printed", "take step 2 of Table III as published, without its correction"),
			option(methodGroup, "trials", "the `number` of runs in the check (default 32)"),
			option(methodGroup, "iterations", "the `number` of updates in each (default enough to settle)"),
			seedFlag(),
			maxMemoryFlag(),
		}, modelFlags(), outputFlags()),
		run: runDesign,
	}
}

func runDesign(j *job) error {
	for _, flag := range []string{"xi", "xi-weights", "norm", "updates", "guard", "p0", "algorithm"} {
		if j.has(flag) && !(flag == "algorithm" && j.text(flag) == string(model.TDNLMS)) {
			j.invalid(flag, "is for the design to choose, which is of tdnlms with a fixed regulariser")
		}
	}
	m := j.model()
	j.require("emse", "the target excess MSE", "0.001")
	o := theory.DesignOptions{Target: j.positive("emse", 1), Printed: j.on("printed"), MaxMemory: machine.Memory(j.bytes("max-memory"))}
	runs := simulate.Options{
		Trials: j.count("trials", 32, 2, simulate.MostTrials), Seed: j.seed(),
		MaxMemory: o.MaxMemory, Progress: j.progress.report,
	}
	iterations, out := j.count("iterations", 0, 4, simulate.MostIterations), j.output()
	if j.err != nil {
		return j.err
	}
	d, err := theory.NewDesign(j.ctx, m, o)
	if err != nil {
		return err
	}
	run, err := j.checkDesign(d, runs, iterations)
	if err != nil {
		return err
	}
	predicted, err := d.Filter.SteadyOrUnstable(j.ctx, run.Beta)
	if err != nil {
		return err
	}
	r := j.newReport("Design", d.Model, "ia", "ia: an approximation, by Table III "+when(o.Printed, "as printed ")+"of Chan, Chu and Zhang, checked by simulation")
	add := func(key, label string, x float64, remark string) {
		r.Add(key, label, report.Float(x, paperDigits), remark)
	}
	add("beta", "beta", run.Beta, when(run.Beta == d.Bounds.Corrected, "capped at the bound"))
	add("xi", "xi", d.Model.Algorithm.Xi.Float(), "")
	add("bound", "bound", d.Bounds.Corrected, "(22), corrected"+when(m.HasPath(), "; it ignores the path's delay"))
	addMargin(r, d.Bounds)
	add("beta_0", "", d.FirstBeta, "")
	add("beta_step2", "", d.Uncapped, "")
	add("beta_step3", "", d.Beta, "")
	add("phi", "", d.Phi, "")
	add("phi_xi", "", d.PhiXi, "")
	add("target", "target", o.Target, "for the fluctuation of the weights")
	add("j_bias", "bias", d.Bias.Excess, "what the regulariser adds")
	add("residue", "residue", d.Bias.Residue, "what no weights can remove")
	emse := report.Float(predicted.EMSE, paperDigits)
	if math.IsInf(predicted.EMSE, 1) {
		emse = report.Missing("unstable")
		r.Note("The mean square is unstable at this step size, though no run showed it: the table is for Gaussian input. Lower --emse.")
	}
	r.Add("emse", "predicted EMSE", emse, "with the bias"+when(m.HasPlant(), " and the residue")+", under the independence assumption")
	addCheck(r, d, run, predicted.EMSE)
	return j.write(out, r)
}

// checkDesign simulates a design, and halves its step size for as long as any run diverges.
func (j *job) checkDesign(d theory.Design, o simulate.Options, iterations int) (simulate.SteadyState, error) {
	const halvings = 6
	s, err := simulate.New(d.Model, o)
	if err != nil {
		return simulate.SteadyState{}, err
	}
	for i := range halvings + 1 {
		states, err := s.Steady(j.ctx, iterations, math.Ldexp(d.Beta, -i))
		if err != nil {
			return simulate.SteadyState{}, err
		}
		if states[0].Diverged.Count == 0 {
			return states[0], nil
		}
	}
	return simulate.SteadyState{}, fmt.Errorf("the design, beta = %.4g and xi = %.4g, diverges in simulation even at 1/%d of that step size; improve the path's estimate, or lower --emse",
		d.Beta, d.Model.Algorithm.Xi.Float(), 1<<halvings)
}

func addCheck(r *report.Report, d theory.Design, run simulate.SteadyState, predicted float64) {
	const stderrDigits = 2
	r.Add("emse_simulated", "simulated EMSE", report.Float(run.EMSE.Mean, rateDigits),
		fmt.Sprintf("an estimate, from %d runs of %d updates", run.Diverged.Trials, run.Iterations))
	r.Add("emse_stderr", "standard error", report.Float(run.EMSE.Stderr, stderrDigits), "")
	if run.Beta < d.Beta {
		r.Note(fmt.Sprintf("Table III gives beta = %.4g, which diverges in simulation. It was halved until no run diverged, so it has little margin.", d.Beta))
	}
	switch gap := 10 * math.Log10(run.EMSE.Mean/predicted); {
	case !run.Settled:
		r.Note("The runs had not settled, so the check is in doubt: raise --iterations.")
	case math.Abs(gap) <= 1:
		r.Note("The simulation agrees with the prediction to within 1 dB.")
	case math.IsNaN(gap) || math.IsInf(gap, 0):
		r.Note("The simulation does not confirm the prediction.")
	default:
		r.Note(fmt.Sprintf("The simulation differs from the prediction by %+.1f dB: trust the simulation.", gap))
	}
}
