package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/chart"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/theory"
)

func steadyCommand() command {
	return command{
		name:    "steady",
		summary: "the MSE, excess MSE and MSD that each step size settles at",
		description: "The MSD is the mean square distance of the weights from the plant. The excess MSE (emse) is the\n" +
			"MSE less its floor: the power of the noise or, with --desired or --primary, the Wiener MSE.\n" +
			"Coloured noise can make it negative. The misadjustment is the excess over the floor.",
		examples: []string{
			"eea steady --N 3 --M 2 --L 3 --beta 0.05",
			"eea steady --N 3 --M 2 --L 3 --beta 0.01:0.01:0.1 --compare --plot steady.svg",
			"eea steady --N 3 --M 2 --drift-var 1e-5 --best",
		},
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "beta", "the step size, a `list` of them, or first:step:last"),
			toggle(ownFlags, "best", "in place of --beta, find the step size with the least MSD, which exists under --drift-var"),
			compareFlag(), toleranceFlag(), digitsFlag(), symbolicFlag(), seriesFlag(),
		}, besideFlags(), methodFlags(), modelFlags(), outputFlags(formulaFormats()...), []cli.Flag{plotFlag()}),
		run: runSteady,
	}
}

func compareFlag() cli.Flag {
	return toggle(ownFlags, "compare", "put the prediction of the independence assumption beside this one")
}

func runSteady(j *job) error {
	if j.on("symbolic") || j.has("series") {
		return steadyFormulas(j)
	}
	if j.has("digits") {
		return preciseSteady(j)
	}
	m, a := j.analysis()
	if j.exclude("best", "beta", "plot"); !j.on("best") {
		j.require("beta", "the step size", "0.01")
	}
	j.exclude("compare", "ia")
	j.onlyWith(j.autoOrder(), "--order auto", "tolerance")
	steps, simulation, out := model.Floats(j.steps()), j.beside(m), j.output()
	if j.err != nil {
		return j.err
	}
	var s eea.Steady
	a, addOrder, err := j.settle(a, func(a *eea.Analysis) (figures []float64, err error) {
		var next eea.Steady
		if j.on("best") {
			next, err = a.BestStep(j.ctx)
		} else {
			next, err = a.Steady(j.ctx, steps...)
		}
		for _, state := range next.States {
			s, figures = next, append(figures, state.MSE, state.MSD)
		}
		return figures, err
	})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(s.States, func(s eea.SteadyState) bool { return s.Stable }) {
		return noSteadyState(slices.Min(steps), s.BetaMax, a)
	}
	r := j.analysisReport("Steady state", m, a.Options())
	if j.on("best") {
		steps = []float64{s.States[0].Beta}
		addBest(r, steps[0])
	}
	table := newSteadyTable(steps)
	table.addStates(s, "")
	if err := j.addPaperSteady(r, table, a.Options(), s); err != nil {
		return err
	}
	r.Add("beta_max", "beta_max", report.Float(s.BetaMax, boundDigits), when(r.Method != "exact" && !theory.IsPlainNLMS(m), "by this method: too high, and not a safe step size"))
	marks := []chart.Mark{{Name: methodName(a) + " bound", At: s.BetaMax}}
	isLimit := j.on("best") && steps[0] == 0 // no filter runs at that step size
	if j.on("compare") && !isLimit {
		ia, err := a.AtOrder(0).Steady(j.ctx, steps...)
		if err != nil {
			return err
		}
		table.addStates(ia, "_ia")
		r.Add("beta_max_ia", "IA bound", report.Float(ia.BetaMax, boundDigits), "")
		marks = append(marks, chart.Mark{Name: "IA bound", At: ia.BetaMax})
	}
	if !isLimit {
		if err := simulation.besideSteady(r, table, steps); err != nil {
			return err
		}
	}
	table.addLate()
	if r.Method != "exact" && !isLimit {
		if err := j.addVerdicts(r, table, steps); err != nil {
			return err
		}
	}
	addOrder(r)
	addWiener(r)
	r.Table = report.TableOf(table.columns, table.rows)
	r.Figure = func(d report.Data) chart.Figure {
		x := chart.Axis{Label: "step size β"}
		marks = slices.DeleteFunc(marks, func(m chart.Mark) bool { return m.At > 2*slices.Max(steps) })
		mse, msd := comparedPanel(d, a, "beta", x, "mse", "steady MSE"), comparedPanel(d, a, "beta", x, "msd", "steady MSD")
		mse.Marks, msd.Marks = marks, marks
		return chart.Figure{Panels: []chart.Panel{mse, msd}}
	}
	return j.write(out, r)
}

func addBest(r *report.Report, beta float64) {
	r.Add("best_beta", "best beta", report.Float(beta, report.AllDigits), "the step size with the least MSD")
	if beta == 0 {
		r.Note("The least MSD is at zero: a smaller step size is always better, at the cost of slower learning. " +
			"The row gives the limits as beta falls to 0. A best step size exists if the plant moves (--drift-var).")
	}
}

// A steadyTable has a row for each step size, and grows by columns.
type steadyTable struct {
	columns []report.Column
	rows    [][]report.Value
	late    []func() // add the columns that follow all the mean squares
}

// addMisadjustment notes a column, which stands after those of every method's mean squares.
func (t *steadyTable) addMisadjustment(suffix string, value func(row int) report.Value) {
	t.late = append(t.late, func() {
		t.columns = append(t.columns, report.Columns("misadjustment"+suffix)...)
		for i := range t.rows {
			t.rows[i] = append(t.rows[i], value(i))
		}
	})
}

func (t *steadyTable) addLate() {
	for _, add := range t.late {
		add()
	}
}

func ratioValue(x float64, digits int) report.Value {
	if math.IsNaN(x) {
		return report.Missing("undefined")
	}
	return report.Float(x, digits)
}

func newSteadyTable(steps []float64) *steadyTable {
	t := &steadyTable{columns: report.Columns("beta")}
	for _, beta := range steps {
		t.rows = append(t.rows, []report.Value{report.Float(beta, report.AllDigits)})
	}
	return t
}

func (t *steadyTable) addStates(s eea.Steady, suffix string) {
	t.columns = append(t.columns, report.Columns("mse"+suffix, "emse"+suffix, "msd"+suffix)...)
	for i, state := range s.States {
		values := slices.Repeat([]report.Value{report.Missing("unstable")}, 3)
		if state.Stable {
			values = []report.Value{report.Float(state.MSE, state.Digits), report.Float(state.EMSE, state.EMSEDigits), report.Float(state.MSD, state.Digits)}
		}
		t.rows[i] = append(t.rows[i], values...)
	}
	t.addMisadjustment(suffix, func(i int) report.Value {
		if !s.States[i].Stable {
			return report.Missing("unstable")
		}
		return ratioValue(s.States[i].Misadjustment, s.States[i].EMSEDigits)
	})
}

func noSteadyState(beta, betaMax float64, a *eea.Analysis) error {
	if beta == 0 {
		return fmt.Errorf("--beta: a filter that does not adapt has no steady state under drift; use a step size between 0 and beta_max = %.*g", boundDigits, betaMax)
	}
	return fmt.Errorf("--beta: %g has no steady state, since it is not below beta_max = %.*g (%s); use a smaller step size", beta, boundDigits, betaMax, a.Options().Method())
}
