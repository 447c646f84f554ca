package main

import (
	"errors"
	"fmt"
	"math"

	"eea/eea"
	"eea/eea/chart"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/theory"
)

// needsParticles reports that the exact bound was asked for by default, and is out of easy reach.
func needsParticles(m model.Model, a *eea.Analysis, o eea.StabilityOptions) bool {
	if a.Options().Method() != "exact" || o.Moment != 2 || m.Tone != nil || theory.IsPlainNLMS(m) {
		return false
	}
	states, err := a.States()
	return len(m.AR) > 0 || errors.Is(err, eea.ErrTooLarge) || states > mostDefaultStates
}

// estimateStability is the stability command by particles.
func estimateStability(j *job, m model.Model, a *eea.Analysis, o eea.StabilityOptions, out *output) error {
	if j.exclude("method", "ia", "order"); o.Moment != 2 {
		j.invalid("moment", "must be 2 for particles, which follow the mean square")
	}
	options := eea.EstimateOptions{Tolerance: j.tolerance(), Seed: j.seed()}
	if j.err != nil {
		return j.err
	}
	ia, err := a.AtOrder(0).Within(256<<20).Stability(j.ctx, o)
	if errors.Is(err, eea.ErrTooLarge) {
		ia.BetaMax = math.NaN()
	} else if err != nil {
		return err
	}
	e, err := a.EstimateBound(j.ctx, options)
	if err != nil {
		return err
	}
	r := j.newReport("Stability", m, "particles", fmt.Sprintf("particles: an estimate of the exact bound (seed %d)", options.Seed))
	reach := max(e.Interval[1]-e.BetaMax, e.BetaMax-e.Interval[0]) / e.BetaMax
	digits := int(max(3, min(boundDigits, 2-math.Log10(reach))))
	r.Add("beta_max", "beta_max", report.Float(e.BetaMax, digits), "an estimate")
	r.Add("interval", "95% interval", report.Floats(e.Interval[:], digits+1), "stay below its lower end")
	r.Add("tolerance_met", "", report.Bool(e.Met), "")
	addAssumptions(r, a.Options())
	if own, err := j.addOwnBounds(r, a.Options(), eea.Stability{BetaMax: e.BetaMax, BetaMaxIA: ia.BetaMax}); err != nil {
		return err
	} else if !own {
		if err := addOtherBounds(r, m, e.BetaMax, ia.BetaMax, false); err != nil {
			return err
		}
	}
	if !e.Met {
		r.Note(fmt.Sprintf("The tolerance of %g was not met: within the effort allowed, the interval reaches %.2g of beta_max.", options.Tolerance, reach))
	}
	addDecays(r, ia.Decays, "_ia") // below the bound the slow modes lead, and IA has those nearly right
	markRates(r, eea.TrueBound{BetaMax: e.BetaMax, Low: e.Interval[0], High: e.Interval[1]}, o.Steps)
	j.addRisk(r, e.BetaMax)

	panel, trace := rhoPanel(), rhoSeries("particles", e.Trace)
	trace.Points, panel.Y.Scale = true, chart.Log
	panel.Series, panel.Marks = []chart.Series{trace}, append(panel.Marks, chart.Mark{Name: "estimated bound", At: e.BetaMax}, chart.Mark{Name: "IA bound", At: ia.BetaMax})
	r.Figure = onePanel(panel)
	return j.write(out, r)
}
