package eea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"eea/eea/internal/closure"
	"eea/eea/internal/figure"
	"eea/eea/internal/method"
	"eea/eea/internal/precise"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

// OptimalSteps returns the step sizes that minimise an objective, none above maxStep if
// that is positive. Replay gives their curve.
//
// For FinalMSD it searches from the sequence of NextMSD, with bounded effort, and ends no
// higher than that does. The search finds a local minimum, on the way to which the MSD may
// rise. Rounding the steps to float32 moves the final MSD by less than 0.01%.
func (a *Analysis) OptimalSteps(
	ctx context.Context, objective Objective, iterations int, maxStep float64,
) ([]float64, error) {
	if objective == FinalMSD {
		if err := a.checkHorizon(iterations); err != nil {
			return nil, err
		}
		steps, _, err := a.equations().FinalSteps(ctx, iterations, maxStep)
		return steps, err
	}
	rule, err := a.Greedy(objective, maxStep)
	if err != nil {
		return nil, err
	}
	c, err := a.Curve(ctx, rule, iterations)
	return c.Beta, err
}

func (q *inquiry) planSteps(ctx context.Context) (work, error) {
	w, err := q.planSequence(ctx)
	return withFinalDecibels(w), err
}

func (q *inquiry) planSequence(ctx context.Context) (work, error) {
	objective, iterations := cmp.Or(q.Objective, NextMSD), cmp.Or(q.Iterations, defaultIterations)
	title := "Step sizes for the objective " + string(objective)
	if err := cmp.Or(q.analyse(ctx), method.CheckIterations(iterations)); err != nil {
		return nil, err
	}
	if q.Digits != 0 {
		return q.planPreciseSteps(title, objective, iterations)
	}
	oneStep := objective
	if objective == FinalMSD {
		oneStep = NextMSD
	}
	greedy, err := q.analysis.Greedy(oneStep, q.MaxStep.Float())
	err = cmp.Or(q.checkPrediction(), err, q.planPrediction(method.Curve))
	if err == nil && objective == FinalMSD {
		err = q.analysis.checkHorizon(iterations)
	}
	return func(ctx context.Context) (*report.Answer, error) {
		c, err := q.newCurve(ctx, title, greedy, iterations)
		if err != nil {
			return nil, err
		}
		c.Figure = figure.Sequence(c.analysis.options.name())
		return c.Answer, q.addSequence(ctx, c, objective)
	}, err
}

func (q *inquiry) planPreciseSteps(title string, objective Objective, iterations int) (work, error) {
	if objective == FinalMSD {
		return nil, model.Invalid("Digits",
			"cannot go with `Objective: final`, whose search is in floating point; use next or next-mse")
	}
	err := cmp.Or(
		q.alone("Digits", "Plot"),
		q.analysis.subject.CheckObjective(objective, q.MaxStep.Float()),
		q.planPrecise(q.analysis.precise(), precise.DigitsJob(q.Digits), 0),
	)
	return func(ctx context.Context) (*report.Answer, error) {
		answer, err := q.preciseCurve(ctx, title, PreciseRule{Objective: objective, MaxStep: q.MaxStep}, iterations)
		if err == nil {
			answer.Figure = figure.Sequence(q.name())
		}
		return answer, err
	}, err
}

// checkHorizon quickly refuses a search over the whole sequence.
func (a *Analysis) checkHorizon(iterations int) error {
	if err := closure.CheckHorizon(iterations); err != nil {
		return err
	}
	_, err := a.choose(method.Need{Kind: method.Equations})
	if invalid, ok := errors.AsType[*model.InvalidError](err); ok {
		const format = "%s needs equations for the moments, which this `%s` lacks even with `IA`: use %s"
		return model.Invalid("Objective", format, FinalMSD, invalid.Setting, NextMSD)
	}
	return err
}

// addSequence adds to the curve of the one-step rule all that the request asks for.
func (q *inquiry) addSequence(ctx context.Context, c *curve, objective Objective) (err error) {
	greedy := c.rule
	c.addPeak()
	if objective == FinalMSD {
		err = c.optimiseWhole(ctx, q.MaxStep.Float())
	}
	if err == nil && c.analysis.options.truncates() {
		err = c.addExact(ctx)
	}
	if err == nil && q.Compare {
		err = c.addIASequence(ctx, greedy)
	}
	if err == nil {
		err = c.start(ctx)
	}
	if err != nil || q.simulator == nil {
		return err
	}
	steps, err := c.follow(ctx)
	if err != nil {
		return err
	}
	return q.simulator.addCurve(ctx, c, simulate.Sequence(steps))
}

// optimiseWhole replaces the one-step rule by the sequence with the least final MSD.
func (c *curve) optimiseWhole(ctx context.Context, maxStep float64) error {
	steps, oneStep, err := c.analysis.equations().FinalSteps(ctx, c.Table.Length, maxStep)
	c.rule = Replay(steps)
	values := func(row []report.Value, p method.Point) ([]report.Value, error) {
		return append(row, curveValue(oneStep[p.K].MSD)), nil
	}
	c.add(report.Columns("msd_next"), values, func(last method.Point) {
		before := oneStep[last.K].MSD
		c.Add("final_msd_next", "by the one-step rule", curveValue(before), "")
		gain := report.Float(10*math.Log10(before/last.MSD), 3)
		if math.Abs(before-last.MSD) <= 1e-12*before { // to the digits of a curve
			gain = report.Int(0)
		}
		c.Add("gain_db", "gain", gain, "dB over the one-step rule")
	})
	return err
}

// addPeak reports the highest MSD on the way, which a sequence may trade for a low last one.
func (c *curve) addPeak() {
	var first, peak method.Point
	watch := func(row []report.Value, p method.Point) ([]report.Value, error) {
		if p.K == 0 {
			first = p
		}
		if p.MSD > peak.MSD {
			peak = p
		}
		return row, nil
	}
	c.add(nil, watch, func(last method.Point) {
		if last.MSD > peak.MSD {
			peak = last
		}
		c.Add("peak_msd", "peak MSD", curveValue(peak.MSD), fmt.Sprint("at k = ", peak.K))
		if first.MSD > 0 && peak.MSD > 2*first.MSD && peak.K < last.K {
			c.Note("high_peak", "On the way, the MSD rises to %.3g times its start. "+
				"If that matters, cap the steps with `MaxStep`.", peak.MSD/first.MSD)
		}
	})
}

// addExact adds what an approximate sequence really does, if that is quick enough to do unasked.
func (c *curve) addExact(ctx context.Context) error {
	const mostWork = 2e9 // states times steps, which take some seconds
	exact := c.analysis.AtOrder(-1)
	states, err := exact.equations().Check(method.Need{Kind: method.Bound, Moment: 2})
	if err != nil || states > mostDefaultStates || states*float64(c.Table.Length) > mostWork {
		c.Note("sequence_unchecked", "What this sequence really does is beyond the exact model here, and its "+
			"MSD can be far higher than predicted. To see, add `Simulate: 1000`.")
		return nil
	}
	return c.addBeside(ctx, exact, "_exact", "true final MSD")
}

// addIASequence adds the one-step sequence that IA would choose, what IA predicts of it, and
// what this method does.
func (c *curve) addIASequence(ctx context.Context, greedy Rule) error {
	ia, err := c.analysis.AtOrder(0).start(ctx)
	if err != nil {
		return err
	}
	actual, err := c.analysis.start(ctx)
	values := func(row []report.Value, p method.Point) ([]report.Value, error) {
		beta, err := greedy(p.K, ia)
		row = append(row, curveValue(beta), curveValue(ia.MSE(beta)), curveValue(ia.MSD()), curveValue(actual.MSD()))
		ia.Advance(beta)
		actual.Advance(beta)
		return row, err
	}
	c.add(report.Columns("beta_ia", "mse_ia", "msd_ia", "msd_under_ia"), values, func(method.Point) {
		remark := "where IA predicts " + curveValue(ia.MSD()).String()
		c.Add("final_msd_under_ia", "with IA's steps", curveValue(actual.MSD()), remark)
	})
	return err
}
