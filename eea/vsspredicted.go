package eea

import (
	"cmp"
	"context"
	"math"
	"slices"

	"eea/eea/internal/figure"
	"eea/eea/internal/method"
	"eea/eea/internal/precise"
	"eea/eea/internal/sequence"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

// This file gives the step sizes that the moments choose, exactly or under an approximation.

func (s *sequencer) exact(ctx context.Context) (sequence.Exact, error) {
	m := s.q.analysis.equations()
	states, err := m.Check(method.Need{Kind: method.Curve, Moment: 2})
	if err != nil {
		return sequence.Exact{}, err
	}
	return s.problem.Exact(ctx, m, states)
}

func (s *sequencer) exactAnswer(ctx context.Context) (*report.Answer, error) {
	found, err := s.exact(ctx)
	if err != nil {
		return nil, err
	}
	c, err := s.q.newCurve(ctx, s.title(), Replay(found.Steps), s.problem.Iterations)
	if err != nil {
		return nil, err
	}
	s.addCourse(c, found.Rule.Course, found.Course)
	c.add(nil, nil, func(method.Point) { addConstant(c.Answer, found.Constant) })
	if s.q.Compare {
		err = s.addIABeside(ctx, c)
	}
	if err == nil && s.q.simulator != nil {
		err = s.q.simulator.addCurve(ctx, c, simulate.Sequence(found.Steps))
	}
	s.addRiskTo(c, found.Risk)
	s.explain(c.Answer, found)
	return c.Answer, cmp.Or(err, c.startUnlessFollowed(ctx))
}

// explain says why the steps are not those that the objective would give alone.
func (s *sequencer) explain(answer *report.Answer, found sequence.Exact) {
	rule := found.Rule
	if s.problem.Objective != FinalMSD && !rule.Risk.IsSafe() {
		answer.Note("rule_capped", "The one-step rule is not safe here: with its steps of up to %.3g, %d of %d runs "+
			"diverged. The longest of these is %.3g.",
			slices.Max(rule.Steps), rule.Risk.Count, rule.Risk.Trials, slices.Max(found.Steps))
	}
	if s.problem.Objective == NextMSD && found.Origin != sequence.OneStep {
		answer.Note("rule_replaced", "A constant step beats the one-step rule here, which ends at an MSD of %.4g. "+
			"So these are the steps of %s.%s", rule.Final, found.Origin,
			when(found.Origin == sequence.BestConstant, " `Objective: final` searches for better ones."))
	}
	if s.problem.Objective != NextMSE {
		noteLowerConstant(answer, found.Constant, found.Final)
	}
}

// approximate returns the one-step rule's course under an approximation, and the course that the objective
// chooses. Neither is held to any promise, since they are there to show what the approximation does.
func (s *sequencer) approximate(ctx context.Context, a *Analysis) (rule, chosen method.Course, err error) {
	p := s.problem
	m, err := a.predictor(method.Curve)
	if err != nil {
		return rule, rule, err
	}
	rule, err = p.OneStep(ctx, m, p.MaxStep)
	if err != nil || p.Objective != FinalMSD {
		return rule, rule, err
	}
	chosen, err = p.Whole(ctx, a.equations(), rule, p.MaxStep)
	return rule, chosen, err
}

func (s *sequencer) approximateAnswer(ctx context.Context) (*report.Answer, error) {
	p := s.problem
	greedy, err := p.Rule(p.MaxStep)
	if err != nil {
		return nil, err
	}
	c, err := s.q.newCurve(ctx, s.title(), greedy, p.Iterations)
	if err != nil {
		return nil, err
	}
	rule, chosen, err := s.approximate(ctx, c.analysis)
	if err != nil {
		return nil, err
	}
	s.addCourse(c, rule, chosen)
	if err := s.addTruth(ctx, c, chosen.Steps); err != nil {
		return nil, err
	}
	risk, err := p.Count(ctx, chosen.Steps, slices.Max(rule.Steps))
	s.addRiskTo(c, risk)
	return c.Answer, cmp.Or(err, c.startUnlessFollowed(ctx))
}

// isQuicklyExact reports whether the exact curve is cheap enough to add unasked.
func (a *Analysis) isQuicklyExact(iterations int) bool {
	const mostWork = 2e9 // states times steps, which take some seconds
	if !a.hasExactCurve() {
		return false
	}
	states, err := a.equations().Check(method.Need{Kind: method.Bound, Moment: 2})
	return err == nil && states <= mostDefaultStates && states*float64(iterations) <= mostWork
}

// addTruth adds what an approximate sequence really does: exactly if that is quick, and else by simulation.
func (s *sequencer) addTruth(ctx context.Context, c *curve, steps []float64) (err error) {
	simulator := s.q.simulator
	if exact := c.analysis.AtOrder(-1); exact.isQuicklyExact(len(steps)) {
		err = c.addBeside(ctx, exact, "_exact", "true final MSD")
	} else if simulator == nil {
		simulator, err = s.q.newSimulator(s.q.simulationOptions(defaultTrials))
	}
	if err == nil && s.q.Compare {
		err = s.addIABeside(ctx, c)
	}
	if err != nil || simulator == nil {
		return err
	}
	return simulator.addCurve(ctx, c, simulate.Sequence(steps))
}

// addCourse makes a curve that of the chosen steps. For FinalMSD it puts the one-step rule's beside it.
func (s *sequencer) addCourse(c *curve, rule, chosen method.Course) {
	c.rule, c.followed = Replay(chosen.Steps), chosen.Points
	c.Figure = figure.Sequence(c.analysis.options.name())
	c.add(nil, nil, func(method.Point) { addPeak(c.Answer, curveValue(chosen.Peak), chosen.PeakAt) })
	if s.problem.Objective != FinalMSD {
		return
	}
	values := func(row []report.Value, p method.Point) ([]report.Value, error) {
		return append(row, curveValue(rule.Points[p.K].MSD)), nil
	}
	c.add(report.Columns("msd_next"), values, func(method.Point) {
		c.Add("final_msd_next", "by the one-step rule", curveValue(rule.Final), "")
		gain := report.Float(10*math.Log10(rule.Final/chosen.Final), 3)
		if math.Abs(rule.Final-chosen.Final) <= 1e-12*rule.Final { // to the digits of a curve
			gain = report.Int(0)
		}
		c.Add("gain_db", "gain", gain, "dB over the one-step rule")
	})
}

// addRiskTo ends a curve with its risk. The warning comes at once, since a header's writer looks for it.
func (s *sequencer) addRiskTo(c *curve, risk sequence.Risk) {
	s.warnOfRisk(c.Answer, risk)
	c.add(nil, nil, func(method.Point) { s.addRisk(c.Answer, risk) })
}

// startUnlessFollowed readies a curve that was too long to hold, and is followed again as it is written.
func (c *curve) startUnlessFollowed(ctx context.Context) error {
	if c.followed != nil {
		return nil
	}
	return c.start(ctx)
}

// addIABeside adds the one-step sequence that IA would choose, and what the curve's own method makes of it.
func (s *sequencer) addIABeside(ctx context.Context, c *curve) error {
	greedy, err := s.problem.Rule(s.problem.MaxStep)
	if err != nil {
		return err
	}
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
	c.add(comparedColumns(), values, func(method.Point) { addUnderIA(c.Answer, curveValue(actual.MSD()), ia.MSD()) })
	return err
}

func (s *sequencer) planPrecise() error {
	q, p := s.q, s.problem
	if err := method.CheckIterations(p.Iterations); err != nil {
		return err
	}
	if p.Objective == FinalMSD {
		return model.Invalid("Digits",
			"cannot go with `Objective: final`, whose search is in floating point; use next or next-mse")
	}
	return cmp.Or(
		q.alone("Digits", "Plot", "Seed"),
		p.CheckObjective(p.Objective, p.MaxStep),
		q.planPrecise(q.analysis.precise(), precise.DigitsJob(q.Digits), 0),
	)
}

// preciseAnswer gives the one-step rule as it stands, since a mended one would have few digits to give.
func (s *sequencer) preciseAnswer(ctx context.Context) (*report.Answer, error) {
	q, p := s.q, s.problem
	answer, err := q.preciseCurve(ctx, s.title(), PreciseRule{Objective: p.Objective, MaxStep: q.MaxStep}, p.Iterations)
	if err != nil {
		return nil, err
	}
	answer.Figure = figure.Sequence(q.name())
	if err := answer.Table.Hold(); err != nil {
		return nil, err
	}
	columns, err := answer.Table.Data()
	if err != nil {
		return nil, err
	}
	steps := columns["beta"]
	risk, err := p.Count(ctx, steps, slices.Max(steps))
	s.warnOfRisk(answer, risk)
	s.addRisk(answer, risk)
	return answer, err
}
