package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/chart"
	"eea/eea/model"
	"eea/eea/report"
)

func digitsFlag() cli.Flag {
	return option(methodGroup, "digits", "give `n` significant digits, up to 1000, each confirmed at a higher precision")
}

// exactAnalysis is analysis for the flag of an exact result. That flag rules out every
// other of the command's, but those of the model, the output and the method, and those given.
func (j *job) exactAnalysis(flag string, allowed ...string) (model.Model, *eea.Analysis) {
	allowed = append(allowed, flag, "help")
	for _, f := range slices.Concat(methodFlags(), modelFlags(), outputFlags()) {
		allowed = append(allowed, f.Names()[0])
	}
	for _, f := range j.cli.Command.Flags {
		if name := f.Names()[0]; !slices.Contains(allowed, name) {
			j.exclude(flag, name)
		}
	}
	if j.autoOrder() {
		j.invalid(flag, "cannot go with --order auto: give the order as a number")
	}
	j.exclude("compare", "ia")
	return j.analysis()
}

// instead names, in a refusal for size, the flag that is to blame and what to do in its place.
func instead(err error, flag, advice string) error {
	if errors.Is(err, eea.ErrOutOfReach) {
		return fmt.Errorf("--%s: %w;\n  %s", flag, err, advice)
	}
	return err
}

func (j *job) digits() int { return j.count("digits", 0, 1, eea.MostDigits) }

func (j *job) withoutDigits(err error) error {
	return instead(err, "digits", "in floating point, run: "+j.commandLine("digits"))
}

func (j *job) preciseReport(title string, m model.Model, a *eea.Analysis) *report.Report {
	r := j.analysisReport(title, m, a.Options())
	r.Standing += fmt.Sprintf(" (to %d digits)", j.digits())
	return r
}

// decimal returns a number, or else why it is missing.
func decimal(d eea.Decimal, why string) report.Value {
	if d == "" {
		return report.Missing(why)
	}
	return report.Decimal(string(d))
}

// stepValue writes a step size as it was given, or to n digits if no decimal is exact.
func stepValue(beta model.Number, n int) report.Value {
	if _, ends := beta.Rat().FloatPrec(); ends {
		return report.Decimal(beta.String())
	}
	return report.Decimal(string(eea.Rounded(beta, n)))
}

func addPreciseBound(r *report.Report, betaMax eea.Decimal) {
	r.Add("beta_max", "beta_max", decimal(betaMax, ""), when(r.Method != "exact", "by this method: too high, and not a safe step size"))
}

func preciseSteady(j *job) error {
	m, a := j.exactAnalysis("digits", "beta", "compare", "plot")
	j.require("beta", "the step size", "0.01")
	n, steps, out := j.digits(), j.steps(), j.output()
	if j.err != nil {
		return j.err
	}
	s, err := a.PreciseSteady(j.ctx, n, steps...)
	if err != nil {
		return j.withoutDigits(err)
	}
	if !slices.ContainsFunc(s.States, func(s eea.PreciseSteadyState) bool { return s.Stable }) {
		least := slices.MinFunc(steps, func(a, b model.Number) int { return a.Rat().Cmp(b.Rat()) })
		if least.IsZero() {
			return noSteadyState(0, j.parse("digits", string(s.BetaMax)).Float(), a)
		}
		return fmt.Errorf("--beta: %v is unstable, at or above beta_max = %s (%s); use a smaller step size", least, s.BetaMax, a.Options().Method())
	}
	r := j.preciseReport("Steady state", m, a)
	table := newSteadyTable(model.Floats(steps))
	rows := table.rows
	for i, beta := range steps {
		rows[i] = []report.Value{stepValue(beta, n)}
	}
	add := func(s eea.PreciseSteady, suffix string) {
		table.columns = append(table.columns, report.Columns("mse"+suffix, "emse"+suffix, "msd"+suffix)...)
		for i, state := range s.States {
			rows[i] = append(rows[i], decimal(state.MSE, "unstable"), decimal(state.EMSE, "unstable"), decimal(state.MSD, "unstable"))
		}
		table.addMisadjustment(suffix, func(i int) report.Value {
			if !s.States[i].Stable {
				return report.Missing("unstable")
			}
			return decimal(s.States[i].Misadjustment, "undefined")
		})
	}
	add(s, "")
	addPreciseBound(r, s.BetaMax)
	if j.on("compare") {
		ia, err := a.AtOrder(0).PreciseSteady(j.ctx, n, steps...)
		if err != nil {
			return j.withoutDigits(err)
		}
		add(ia, "_ia")
		r.Add("beta_max_ia", "IA bound", decimal(ia.BetaMax, ""), "")
	}
	if table.addLate(); r.Method != "exact" {
		if err := j.addVerdicts(r, table, model.Floats(steps)); err != nil {
			return err
		}
	}
	r.Table, r.Figure = report.TableOf(table.columns, rows), meanSquareFigure(a, "beta", chart.Axis{Label: "step size β"})
	return j.write(out, r)
}

func preciseStability(j *job) error {
	m, a := j.exactAnalysis("digits", "beta", "moment", "method")
	o := eea.StabilityOptions{Moment: j.count("moment", 2, 1, eea.MostMoment), PowerMethod: j.choice("method", "exact", "power") == "power"}
	n, steps, out := j.digits(), j.steps(), j.output()
	if j.err != nil {
		return j.err
	}
	s, err := a.PreciseStability(j.ctx, n, o, steps...)
	ia := s
	if err == nil && !a.Options().IA {
		ia, err = a.AtOrder(0).PreciseStability(j.ctx, n, eea.StabilityOptions{Moment: o.Moment})
	}
	if err != nil {
		return j.withoutDigits(err)
	}
	r := j.preciseReport(stabilityTitle(o.Moment), m, a)
	addPreciseBound(r, s.BetaMax)
	r.Add("beta_max_ia", when(!a.Options().IA, "IA bound"), decimal(ia.BetaMax, ""), "")
	var rows [][]report.Value
	for _, d := range s.Decays {
		rows = append(rows, []report.Value{stepValue(d.Beta, n), decimal(d.Rho, ""), decimal(d.TimeConstant, "unstable")})
	}
	if len(rows) > 1 {
		r.Table = report.TableOf(report.Columns("beta", "rho", "time_constant"), rows)
	} else if len(rows) == 1 {
		r.Add("beta", "beta", rows[0][0], "")
		r.Add("rho", "rho", rows[0][1], "")
		r.Add("time_constant", "time constant", rows[0][2], "")
	}
	return j.write(out, r)
}

func preciseCurve(j *job) error {
	m, a := j.exactAnalysis("digits", "beta", "steps", "iterations", "plot")
	j.exclude("steps", "beta")
	steps, most := []model.Number{j.step()}, eea.MostIterations
	iterations := defaultIterations
	if j.has("steps") {
		steps = readStepFile(j, model.Parse)
		iterations, most = len(steps), len(steps)
	} else {
		j.require("beta", "the step size", "0.01")
	}
	iterations, out := j.count("iterations", iterations, 1, most), j.output()
	if j.err != nil {
		return j.err
	}
	r := j.preciseReport("Learning curve", m, a)
	r.Figure = meanSquareFigure(a, "k", iterationAxis())
	if r.Method != "exact" && j.has("beta") {
		if err := j.addVerdicts(r, nil, model.Floats(steps)); err != nil {
			return err
		}
	}
	return j.writePreciseCurve(out, r, a, eea.PreciseRule{Steps: steps}, iterations)
}

func preciseVSS(j *job) error {
	m, a := j.exactAnalysis("digits", "objective", "iterations", "max-step", "plot")
	objective := eea.Objective(j.choice("objective", string(eea.NextMSD), string(eea.NextMSE), string(eea.FinalMSD)))
	if objective == eea.FinalMSD {
		j.invalid("digits", "cannot go with --objective final, whose search is in floating point; use next or next-mse")
	}
	j.positive("max-step", 0)
	rule := eea.PreciseRule{Objective: objective, MaxStep: j.number("max-step", model.Number{})}
	iterations, out := j.count("iterations", defaultIterations, 1, eea.MostIterations), j.output("c")
	if j.err != nil {
		return j.err
	}
	r := j.preciseReport("Step sizes for the objective "+string(objective), m, a)
	r.Figure = func(d report.Data) chart.Figure { return sequenceFigure(d, a) }
	return j.writePreciseCurve(out, r, a, rule, iterations)
}

func (j *job) writePreciseCurve(out *output, r *report.Report, a *eea.Analysis, rule eea.PreciseRule, iterations int) error {
	c, err := a.PreciseCurve(j.ctx, j.digits(), rule, iterations)
	if err != nil {
		return j.withoutDigits(err)
	}
	r.Table = &report.Table{Columns: report.Columns("k", "beta", "mse", "msd"), Length: iterations}
	r.Table.Rows = func(emit func(...report.Value) error) error {
		final, err := c.Follow(j.ctx, func(p eea.PrecisePoint) error {
			return emit(report.Int(p.K), decimal(p.Beta, ""), decimal(p.MSE, "overflow"), decimal(p.MSD, "overflow"))
		})
		r.Add("final_msd", "final MSD", decimal(final, "overflow"), "")
		return j.withoutDigits(err)
	}
	return j.writeSequence(out, r)
}
