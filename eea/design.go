package eea

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"eea/eea/internal/method"
	"eea/eea/internal/theory"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
	"eea/solver/machine"
)

// designTrials give the EMSE to a few percent, which is enough to confirm a prediction within 1 dB.
const designTrials = 32

func (q *inquiry) planDesign(ctx context.Context) (work, error) {
	chosen := []string{"Xi", "XiRule", "XiWeights", "Norm", "Updates", "Guard", "P0"}
	if q.Model.Algorithm.Name != model.TDNLMS {
		chosen = append(chosen, "Algorithm")
	}
	if i := slices.IndexFunc(chosen, q.given); i >= 0 {
		field := chosen[i]
		if field == "XiRule" {
			field = "Xi"
		}
		return nil, model.Invalid(field, "is for the design to choose, which is of tdnlms with a fixed regulariser")
	}
	if err := q.resolveModel(ctx); err != nil {
		return nil, err
	}
	if q.EMSE == 0 {
		return nil, missing("EMSE", "the target excess MSE")
	}
	o := theory.DesignOptions{Target: q.EMSE, Printed: q.Printed, MaxMemory: machine.Memory(q.MaxMemory)}
	d, err := theory.NewDesign(ctx, *q.filter, o)
	return func(ctx context.Context) (*report.Answer, error) { return q.design(ctx, d) }, err
}

func (q *inquiry) design(ctx context.Context, d theory.Design) (*report.Answer, error) {
	run, err := q.checkDesign(ctx, d)
	if err != nil {
		return nil, err
	}
	predicted, err := d.Filter.SteadyOrUnstable(ctx, run.Beta)
	if err != nil {
		return nil, err
	}
	q.filter = &d.Model
	answer := q.newAnswer("Design", method.IndependentBasis())
	answer.Assume("held_powers", heldPowers)
	answer.Detail = "; by Table III " + when(q.Printed, "as printed ") + "of Chan, Chu and Zhang, checked by simulation"
	add := func(key, label string, x float64, remark string) {
		answer.Add(key, label, report.Float(x, paperDigits), remark)
	}
	add("beta", "beta", run.Beta, when(run.Beta == d.Bounds.Corrected, "capped at the bound"))
	add("xi", "xi", d.Model.Algorithm.Xi.Float(), "")
	caveat := when(d.Model.HasPath(), "; it ignores the path's delay")
	add("bound", "bound", d.Bounds.Corrected, "(22), corrected"+caveat)
	addMargin(answer, d.Bounds)
	add("beta_0", "", d.FirstBeta, "")
	add("beta_step2", "", d.Uncapped, "")
	add("beta_step3", "", d.Beta, "")
	add("phi", "", d.Phi, "")
	add("phi_xi", "", d.PhiXi, "")
	add("target", "target", q.EMSE, "for the fluctuation of the weights")
	add("j_bias", "bias", d.Bias.Excess, "what the regulariser adds")
	add("residue", "residue", d.Bias.Residue, "what no weights can remove")
	emse := report.Float(predicted.EMSE, paperDigits)
	if math.IsInf(predicted.EMSE, 1) {
		emse = report.Missing("unstable")
		answer.Note("design_unstable", "The mean square is unstable at this step size, though no run showed it: "+
			"the table is for Gaussian input. Lower `EMSE`.")
	}
	remark := "with the bias" + when(d.Model.HasPlant(), " and the residue") + ", under the independence assumption"
	answer.Add("emse", "predicted EMSE", emse, remark)
	addCheck(answer, d, run, predicted.EMSE)
	return answer, nil
}

// checkDesign simulates a design, and halves its step size for as long as any run diverges.
func (q *inquiry) checkDesign(ctx context.Context, d theory.Design) (simulate.SteadyState, error) {
	const halvings = 6
	s, err := simulate.New(d.Model, q.simulationOptions(cmp.Or(q.Trials, designTrials)))
	if err != nil {
		return simulate.SteadyState{}, err
	}
	for i := range halvings + 1 {
		states, err := s.Steady(ctx, q.Iterations, math.Ldexp(d.Beta, -i))
		if err != nil {
			return simulate.SteadyState{}, err
		}
		if states[0].Diverged.Count == 0 {
			return states[0], nil
		}
	}
	const format = "the design, beta = %.4g and xi = %.4g, diverges in simulation even at 1/%d of that " +
		"step size; improve the path's estimate, or lower `EMSE`"
	return simulate.SteadyState{}, fmt.Errorf(format, d.Beta, d.Model.Algorithm.Xi.Float(), 1<<halvings)
}

func addCheck(answer *report.Answer, d theory.Design, run simulate.SteadyState, predicted float64) {
	origin := fmt.Sprintf("an estimate, from %d runs of %d updates", run.Diverged.Trials, run.Iterations)
	answer.Add("emse_simulated", "simulated EMSE", report.Float(run.EMSE.Mean, rateDigits), origin)
	answer.Add("emse_stderr", "standard error", report.Float(run.EMSE.Stderr, 2), "")
	if run.Beta < d.Beta {
		answer.Note("design_halved", "Table III gives beta = %.4g, which diverges in simulation. "+
			"It was halved until no run diverged, so it has little margin.", d.Beta)
	}
	switch gap := 10 * math.Log10(run.EMSE.Mean/predicted); {
	case !run.Settled:
		answer.Note("still_moving", "The runs had not settled, so the check is in doubt: raise `Iterations`.")
	case math.Abs(gap) <= 1:
		answer.Note("design_confirmed", "The simulation agrees with the prediction to within 1 dB.")
	case math.IsNaN(gap) || math.IsInf(gap, 0):
		answer.Note("design_unconfirmed", "The simulation does not confirm the prediction.")
	default:
		const format = "The simulation differs from the prediction by %+.1f dB: trust the simulation."
		answer.Note("design_unconfirmed", format, gap)
	}
}
