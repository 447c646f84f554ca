package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/chart"
	"eea/eea/report"
)

func curveCommand() command {
	return command{
		name:        "curve",
		summary:     "the learning curve: MSE and MSD at each iteration",
		description: "Row k is taken before update k, and the weights start at zero.",
		examples: []string{
			"eea curve --N 3 --M 2 --L 3 --beta 0.06 --iterations 100",
			"eea curve --N 3 --M 2 --beta 0.08 --iterations 200 --compare --plot curve.svg",
			"eea curve --N 2 --beta 0.1 --iterations 30 --spread --moment 4",
		},
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "beta", "the step `size`"), stepsFlag(),
			option(ownFlags, "iterations", "the `number` of updates (default 500, or the length of --steps)"),
			option(ownFlags, "moment", "also give each tap's moment of degree `n` about w*; 1 adds the mean weights, 3 the skewness, 4 the kurtosis too"),
			toggle(ownFlags, "spread", "also give msd_std, the standard deviation of the squared deviation between runs"),
			compareFlag(), toleranceFlag(), digitsFlag(),
		}, besideFlags(), methodFlags(), modelFlags(), outputFlags(), []cli.Flag{plotFlag()}),
		run: runCurve,
	}
}

const (
	defaultIterations = 500
	curveDigits       = 12
)

// schedule returns the step sizes of --beta or --steps, and the number of iterations. The
// sequence is nil for a constant step.
func (j *job) schedule() (constant float64, sequence []float64, iterations int) {
	j.exclude("steps", "beta")
	if sequence = j.stepFile(); !j.has("steps") {
		j.require("beta", "the step size", "0.01")
		return j.step().Float(), nil, j.count("iterations", defaultIterations, 1, eea.MostIterations)
	}
	if iterations = j.count("iterations", len(sequence), 1, eea.MostIterations); iterations > len(sequence) {
		j.invalid("iterations", "is %d, but %s has only %d step sizes", iterations, j.text("steps"), len(sequence))
	}
	return 0, sequence, iterations
}

func runCurve(j *job) error {
	if j.has("digits") {
		return preciseCurve(j)
	}
	m, a := j.analysis()
	j.exclude("compare", "ia")
	j.onlyWith(j.autoOrder(), "--order auto", "tolerance")
	beta, sequence, iterations := j.schedule()
	degree, simulation, out := j.count("moment", 0, 1, eea.MostMoment), j.beside(m), j.output()
	if j.err != nil {
		return j.err
	}
	rule := eea.Constant(beta)
	if sequence != nil {
		rule = eea.Replay(sequence)
	}
	c, err := j.newCurve("Learning curve", m, a, rule, iterations)
	if err != nil {
		return err
	}
	if degree > 0 || j.on("spread") {
		err = c.addHigherMoments(degree, j.on("spread"))
	}
	if err == nil && j.on("compare") {
		err = c.addBeside(c.analysis.AtOrder(0), "_ia", "final MSD under IA")
	}
	if err == nil {
		err = c.start()
	}
	if err == nil && c.Method != "exact" && sequence == nil {
		err = j.addVerdicts(c.Report, nil, []float64{beta})
	}
	if err == nil {
		err = simulation.besideCurve(c)
	}
	if err != nil {
		return err
	}
	c.Figure = func(d report.Data) chart.Figure {
		figure := meanSquareFigure(c.analysis, "k", iterationAxis())(d)
		if degree > 0 {
			figure.Panels = append(figure.Panels, momentPanel(d, degree))
		}
		return figure
	}
	return j.write(out, c.Report)
}
