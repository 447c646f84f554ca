package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/theory"
)

func stabilityCommand() command {
	return command{
		name:    "stability",
		summary: "the largest stable step size, beta_max, beside the textbook bounds",
		description: "beta_max is the smallest step size at which the mean square of the weights stops decaying.\n" +
			"It depends on the input and the filter, and not on the noise or the plant.",
		examples: []string{
			"eea stability --N 3 --M 2",
			"eea stability --N 4 --b 1,0.5 --input laplace --input-power 0.2 --beta 0.1",
			"eea stability --N 12 --ar 0.8 --tolerance 0.05",
		},
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "beta", "also give rho and the slowest time constant at this step size, or `list` of them"),
			option(ownFlags, "moment", "bound the moments of degree `n`: 1 is the mean, 4 the spread between runs (default 2)"),
			option(methodGroup, "method", "exact (by a Krylov `method`), power (exact, by the power method) or particles (an estimate; the default for long filters)"),
			seedFlag(),
			toleranceFlag(), digitsFlag(), certifyFlag(),
		}, methodFlags(), modelFlags(), outputFlags(), []cli.Flag{plotFlag()}),
		run: runStability,
	}
}

// mostDefaultStates is the largest exact model that is closed without being asked for.
const mostDefaultStates = 1e6

const (
	boundDigits = 9
	rateDigits  = 6
)

func runStability(j *job) error {
	if j.on("certify") {
		return certifiedStability(j)
	}
	if j.has("digits") {
		return preciseStability(j)
	}
	m, a := j.analysis()
	method := j.choice("method", "exact", "power", "particles")
	o := eea.StabilityOptions{
		Moment:      j.count("moment", 2, 1, eea.MostMoment),
		PowerMethod: method == "power",
		Steps:       model.Floats(j.steps()),
	}
	out := j.output()
	if j.err != nil {
		return j.err
	}
	if method == "particles" || !j.has("method") && needsParticles(m, a, o) {
		return estimateStability(j, m, a, o, out)
	}
	j.onlyWith(false, "--method particles", "seed")
	if j.onlyWith(j.autoOrder(), "--order auto or --method particles", "tolerance"); j.err != nil {
		return j.err
	}
	var s eea.Stability
	a, addOrder, err := j.settle(a, func(a *eea.Analysis) ([]float64, error) {
		next, err := a.Stability(j.ctx, o)
		if err == nil {
			s = next
		}
		return []float64{s.BetaMax}, err
	})
	if err != nil {
		return err
	}
	r := j.analysisReport(stabilityTitle(o.Moment), m, a.Options())
	if s.States > 0 {
		r.Standing += fmt.Sprintf(" (%d states)", s.States)
	}
	r.Add("beta_max", "beta_max", report.Float(s.BetaMax, boundDigits), a.Options().Method())
	own, err := j.addOwnBounds(r, a.Options(), s)
	if err != nil {
		return err
	}
	if !own {
		if err := addOtherBounds(r, m, s.BetaMax, s.BetaMaxIA, a.Options().IA); err != nil {
			return err
		}
	}
	if !own && r.Method != "exact" {
		r.Note("This bound is too high, and is not a safe step size. For the true one, run:\n  " + j.commandLine("ia", "order", "tolerance"))
	}
	addDecays(r, s.Decays, "")
	if r.Method != "exact" && len(o.Steps) > 0 {
		if err := j.addRateVerdicts(r, o.Moment, o.Steps); err != nil {
			return err
		}
	}
	if r.Method == "exact" && m.Tone == nil && !own && (j.fitted || slices.ContainsFunc(o.Steps, func(beta float64) bool { return beta >= s.BetaMax })) {
		j.addRisk(r, s.BetaMax)
	}
	addOrder(r)
	if out.plot != nil {
		panel := rhoPanel()
		if err = j.addRho(&panel, a, o, s.BetaMax); err == nil && !a.Options().IA {
			err = j.addRho(&panel, a.AtOrder(0), o, s.BetaMaxIA)
		}
		if err != nil {
			return err
		}
		r.Figure = onePanel(panel)
	}
	return j.write(out, r)
}

func stabilityTitle(moment int) string {
	return "Stability" + when(moment != 2, fmt.Sprint(" of the moments of degree ", moment))
}

// boundAdder returns what lists a bound with its ratio to beta_max.
func boundAdder(r *report.Report, betaMax float64) func(key, label string, bound float64, meaning string) {
	return func(key, label string, bound float64, meaning string) {
		r.Add(key, label, report.Float(bound, boundDigits), fmt.Sprintf("%.3g x beta_max; %s", bound/betaMax, meaning))
	}
}

// addOtherBounds puts the bounds of the textbooks beside beta_max.
func addOtherBounds(r *report.Report, m model.Model, betaMax, ia float64, isIA bool) error {
	add := boundAdder(r, betaMax)
	if math.IsNaN(ia) {
		r.Add("beta_max_ia", "IA bound", report.Missing("out of reach"), "")
	} else {
		add("beta_max_ia", when(!isIA, "IA bound"), ia, "assumes that the weights are independent of the input")
	}
	textbook, err := theory.Textbook(m)
	if err != nil {
		return err
	}
	add("beta_mean", "2/lambda_max", textbook.Mean, "textbook, for the mean of the weights")
	add("beta_trace", "2/tr R", textbook.Trace, "textbook rule of thumb")
	add("beta_third_trace", "2/(3 tr R)", textbook.ThirdTrace, "textbook, for the mean square with Gaussian input")
	switch excess := ia/betaMax - 1; {
	case isIA || math.IsNaN(ia) || r.Method == "particles" && math.Abs(excess) < 0.02:
	case excess > 1e-6:
		by := fmt.Sprintf("%.3g%%", 100*excess)
		if excess > 9 {
			by = fmt.Sprintf("a factor of %.0f", ia/betaMax)
		}
		r.Note(fmt.Sprintf("The IA bound overshoots by %s: from %.4g to %.4g it calls an unstable filter stable.", by, betaMax, ia))
	case excess < -1e-6:
		r.Note(fmt.Sprintf("The IA bound is %.3g%% too low here.", -100*excess))
	default:
		r.Note("The IA bound does not overshoot here: it equals beta_max.")
	}
	return nil
}

// addDecays gives one step size as facts, and several as a table.
func addDecays(r *report.Report, decays []eea.Decay, suffix string) {
	var rows [][]report.Value
	for _, d := range decays {
		timeConstant := report.Float(d.TimeConstant(), d.Digits)
		if d.Beta == 0 {
			timeConstant = report.Missing("none")
		} else if d.LogRho >= 0 {
			timeConstant = report.Missing("unstable")
		}
		// log rho has a fixed number of digits, so a rho near 1 has more. None is finer than 1e-14.
		digits := int(min(float64(d.Digits)+max(0, -math.Log10(math.Abs(d.LogRho))), max(1, 14+min(0, d.LogRho/math.Ln10))))
		rho := report.Float(d.Rho(), digits)
		if math.IsInf(d.Rho(), 0) {
			rho = report.Missing("unstable")
		} else {
			rho = report.Decimal(rho.Whole())
		}
		rows = append(rows, []report.Value{report.Float(d.Beta, report.AllDigits), rho, timeConstant})
	}
	if len(rows) > 1 {
		r.Table = report.TableOf(report.Columns("beta", "rho"+suffix, "time_constant"+suffix), rows)
	} else if len(rows) == 1 {
		r.Add("beta", "beta", rows[0][0], "")
		r.Add("rho"+suffix, "rho"+suffix, rows[0][1], "the slowest mode is multiplied by this at each step")
		r.Add("time_constant"+suffix, "time constant"+when(suffix != "", " (IA)"), rows[0][2], when(decays[0].LogRho < 0, "steps, in which the slowest mode falls by a factor of e"))
	}
}

// addRisk says what instability looks like, and how to measure it.
func (j *job) addRisk(r *report.Report, betaMax float64) {
	text := "Above beta_max, rare bursts make the mean square grow. Most runs may still look stable: the longer the filter, the rarer the bursts. "
	line := strings.Replace(j.commandLine("beta", "method", "tolerance", "moment", "format", "output", "o", "plot"), "stability", "simulate", 1)
	if j.fitted {
		text += "This is the bound of the fitted model, and no more certain than the fit. It counts bursts that a recording may never hold, so it is cautious. " +
			"To choose a step size, play the recording itself, and take about half of the largest at which no run diverges:"
		line = fmt.Sprintf("eea simulate --signal RECORDING --N %d --trials 200 --iterations 2e4", r.Model.N)
	} else {
		text += "To turn step sizes into risks, run:"
	}
	// A geometric sweep from the bound to past 2/tr R.
	const count = 6
	var steps []string
	top := max(2*betaMax, theory.TraceBound(r.Model))
	for i := range count {
		steps = append(steps, fmt.Sprintf("%.2g", betaMax*math.Pow(top/betaMax, float64(i)/(count-1))))
	}
	r.Note(fmt.Sprintf("%s\n  %s --divergence --beta %s", text, line, strings.Join(steps, ",")))
}
