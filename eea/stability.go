package eea

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"eea/eea/internal/figure"
	"eea/eea/internal/method"
	"eea/eea/internal/particles"
	"eea/eea/internal/theory"
	"eea/eea/report"
)

func (q *inquiry) moment() int { return cmp.Or(q.Moment, 2) }

func (q *inquiry) boundNeed() method.Need {
	return method.Need{Kind: method.Bound, Moment: q.moment(), Steps: q.betas(), Trace: q.Plot}
}

func (q *inquiry) stabilityTitle() string {
	return "Stability" + when(q.moment() != 2, fmt.Sprint(" of the moments of degree ", q.moment()))
}

func (q *inquiry) planStability(ctx context.Context) (work, error) {
	if len(q.Recordings) > 0 {
		return q.planRecordedEdge()
	}
	err := cmp.Or(
		q.onlyWith(false, "a recording", "Scale", "Delay"),
		q.checkFitted(),
		q.analyse(ctx),
		method.CheckMoment(q.moment()),
	)
	switch {
	case err != nil:
		return nil, err
	case q.Method == Edge:
		return q.planModelEdge()
	case q.Certify:
		return q.planCertificate()
	case q.Digits != 0:
		return q.planPreciseStability()
	}
	m, err := q.analysis.bounder(q.boundNeed())
	switch mayGiveEdge := q.mayGiveEdge(); {
	case mayGiveEdge && isBeyondBounds(err):
		q.plays = true
		return q.edgeInPlace, nil
	case err != nil:
		return nil, err
	case mayGiveEdge && len(q.filter.Tones) > 0:
		q.plays = true
		return func(ctx context.Context) (*report.Answer, error) { return q.edgeAndBound(ctx, m) }, nil
	}
	_, q.estimates = m.(particles.Method)
	err = cmp.Or(
		q.onlyWith(q.estimates, "`Method: particles` or `Method: edge`", "Seed"),
		q.onlyWith(q.estimates || q.AutoOrder, "`Order: auto` or `Method: particles`", "Tolerance"),
		q.onlyWith(q.estimates && q.mayGiveEdge(), "`Method: edge`", "Iterations"),
		q.onlyWith(len(q.Beta) > 0 || q.estimates, "`Beta` or an edge", "Rate"),
	)
	return func(ctx context.Context) (*report.Answer, error) {
		_, answer, err := q.stabilityBy(ctx, m)
		if isBeyondBounds(err) && q.mayGiveEdge() {
			return q.edgeInPlace(ctx)
		}
		return answer, err
	}, err
}

func (q *inquiry) stability(ctx context.Context) (method.Stability, *report.Answer, error) {
	if err := method.CheckMoment(q.moment()); err != nil {
		return method.Stability{}, nil, err
	}
	m, err := q.analysis.bounder(q.boundNeed())
	if err != nil {
		return method.Stability{}, nil, err
	}
	return q.stabilityBy(ctx, m)
}

// stabilityBy answers by a method or, under AutoOrder, starts from it.
func (q *inquiry) stabilityBy(ctx context.Context, m method.Bounder) (method.Stability, *report.Answer, error) {
	if _, estimates := m.(particles.Method); estimates {
		return q.estimatedStability(ctx, m)
	}
	var s method.Stability
	settled, err := q.settle(func(a *Analysis) (_ []float64, err error) {
		next := m
		if q.AutoOrder {
			if next, err = a.bounder(q.boundNeed()); err != nil {
				return nil, err
			}
		}
		found, err := next.Stability(ctx, q.boundNeed())
		if err == nil {
			s, m = found, next
		}
		return []float64{found.BetaMax}, err
	})
	if err != nil {
		return s, nil, err
	}
	a := settled.analysis
	answer := q.newAnswer(q.stabilityTitle(), a.basisOf(m))
	if s.States > 0 {
		answer.Detail += fmt.Sprintf(" (%d states)", s.States)
	}
	addHeadline(answer, s.BetaMax, a.isKnownBound(s, answer.Basis))
	addBetaMin(answer, s.BetaMin)
	if err := q.addBounds(ctx, answer, a, s); err != nil {
		return s, nil, err
	}
	q.addDecays(answer, decayRows(s.Decays), "")
	isLMS := q.filter != nil && len(q.filter.Tones) == 0 && q.filter.IsPlainLMS()
	isRisky := q.isFitted() || slices.ContainsFunc(q.betas(), func(beta float64) bool { return beta >= s.BetaMax })
	if a.options.truncates() && q.moment() == 2 {
		err = q.addVerdicts(ctx, answer, q.betas())
	} else if !a.options.truncates() && isLMS && isRisky {
		q.addRisk(ctx, answer, s.BetaMax)
	} else if isLMS && q.moment() == 2 && suitsRisk(*q.filter) {
		answer.Note("risk_below", "A long run can diverge below beta_max too: `Question: risk` gives the chance.")
	}
	settled.addTo(answer)
	if err == nil && q.Plot {
		err = q.drawRates(ctx, answer, a, s)
	}
	return s, answer, err
}

func addHeadline(answer *report.Answer, betaMax float64, isPlainNLMS bool) {
	const roughDigits = 3 // of a bound for a nearby frequency
	digits, remark := boundDigits, answer.Method
	switch {
	case isPlainNLMS:
		remark = "for any input"
	case answer.Standing == report.Estimate:
		digits, remark = roughDigits, "an estimate"
	case answer.Standing == report.Approximation && answer.Method == "exact":
		remark = "an approximation"
	}
	answer.Add("beta_max", "beta_max", report.Float(betaMax, digits), remark)
}

func addBetaMin(answer *report.Answer, betaMin float64) {
	if betaMin > 0 {
		answer.Add("beta_min", "beta_min", report.Float(betaMin, boundDigits), "smaller steps are unstable too")
	}
}

// drawRates draws rho against beta, with IA's beside it.
func (q *inquiry) drawRates(ctx context.Context, answer *report.Answer, a *Analysis, s method.Stability) error {
	traces := []figure.Trace{{Name: a.options.name(), Decays: s.Trace, Bound: s.BetaMax}}
	if !a.options.IA {
		ia, err := a.AtOrder(0).bound(ctx, method.Need{Kind: method.Bound, Moment: q.moment(), Trace: true})
		if err != nil {
			return err
		}
		traces = append(traces, figure.Trace{Name: "IA", Decays: ia.Trace, Bound: ia.BetaMax})
	}
	answer.Figure = figure.Rates(traces...)
	return nil
}

// estimatedStability puts IA's rates beside an estimate. Below the bound the slow modes lead,
// and IA has those nearly right.
func (q *inquiry) estimatedStability(ctx context.Context, m method.Bounder) (method.Stability, *report.Answer, error) {
	const mostForIA = 256 << 20 // bytes, so that it is quick beside the particles
	a, need := q.analysis, q.boundNeed()
	need.Trace = false
	ia, err := a.AtOrder(0).within(mostForIA).bound(ctx, need)
	if isBeyondBounds(err) {
		ia.BetaMax = math.NaN()
	} else if err != nil {
		return ia, nil, err
	}
	s, err := m.Stability(ctx, need)
	if err != nil {
		return s, nil, err
	}
	s.BetaMaxIA, s.Decays = ia.BetaMax, ia.Decays

	answer := q.newAnswer(q.stabilityTitle(), a.basisOf(m))
	reach := max(s.Interval[1]-s.BetaMax, s.BetaMax-s.Interval[0]) / s.BetaMax
	digits := int(max(3, min(boundDigits, 2-math.Log10(reach)))) // one more than the interval leaves sure
	answer.Add("beta_max", "beta_max", report.Float(s.BetaMax, digits), "an "+string(answer.Standing))
	answer.Add("interval", "95% interval", report.Floats(s.Interval[:], digits+1), "stay below its lower end")
	answer.Add("tolerance_met", "", report.Bool(s.Met), "")
	if err := q.addBounds(ctx, answer, a, s); err != nil {
		return s, nil, err
	}
	if !s.Met {
		answer.Note("tolerance_unmet", "The tolerance of %g was not met: within the effort allowed, "+
			"the interval reaches %.2g of beta_max.", q.tolerance(), reach)
	}
	q.addDecays(answer, decayRows(s.Decays), "_ia")
	if len(s.Decays) > 0 && slices.Max(need.Steps) >= s.Interval[0] {
		trueBound{s.BetaMax, s.Interval[0], s.Interval[1]}.mark(answer, need.Steps)
	}
	if a.subject.Model != nil {
		q.addRisk(ctx, answer, s.BetaMax)
	}
	answer.Figure = figure.EstimatedRates(s)
	return s, answer, nil
}

func (r *Request) isFitted() bool { return r.Stored != nil && r.Stored.Fitted }

// addRisk says what instability looks like, and how to measure it.
func (q *inquiry) addRisk(ctx context.Context, answer *report.Answer, betaMax float64) {
	text := "Above beta_max, rare bursts make the mean square grow. Most runs may still look stable: " +
		"the longer the filter, the rarer the bursts."
	top := max(2*betaMax, theory.TraceBound(*q.filter))
	steps := geometricSweep(betaMax, top, 6)
	try := Suggestion{Request: q.simulation(steps), change: "`Question: simulate, Divergence`"}
	try.Request.Divergence = true
	if q.isFitted() {
		text += " This is the bound of the fitted model, and no more certain than the fit. " +
			"`Question: stability` on the recording itself finds where the filter blows up."
	}
	const mostQuickTaps = 32 // whose risks take seconds
	const leastShare = 0.7   // of the bound. Lower risks are negligible, and the slowest to find.
	candidates := []Suggestion{try}
	if q.filter.N <= mostQuickTaps {
		risks := q.simulation(geometricSweep(leastShare*betaMax, top, 6))
		risks.Question, risks.Iterations = AskRisk, suggestedLifetime
		candidates = []Suggestion{{Request: risks, change: "`Question: risk`"}, try}
	}
	q.addAdvice(ctx, &answer.Basis, "risk", text, "To turn step sizes into risks, run:", candidates...)
}
