package eea

import (
	"cmp"
	"context"

	"eea/eea/internal/closure"
	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/system"
)

// StabilityOptions choose what Stability finds. The zero value bounds the second moments.
type StabilityOptions struct {
	// Moment is the degree of the moments that must decay: 1 for the mean, 2 (or 0) for the
	// mean square, 4 for the spread between runs.
	Moment int
	// PowerMethod is the Method Power, for this call.
	PowerMethod bool
	// Steps are step sizes at which the decay is wanted.
	Steps []float64
}

// Stability says which step sizes are stable.
type Stability struct {
	report.Basis
	// BetaMax is the smallest step size at which the moments stop decaying. If it is exact it
	// has 9 digits. Under IA or an order it is too high, and is not a safe step size.
	BetaMax float64
	// BetaMin is 0, unless a recursion of the user's is stable only in a window, from it to BetaMax.
	BetaMin float64
	// Interval holds the exact bound with 95% confidence, if BetaMax is an estimate by particles.
	Interval [2]float64
	// BetaMaxIA is the bound under the independence assumption, or NaN if that is out of reach.
	BetaMaxIA float64
	// Decays has one element for each of the options' Steps. Beside particles they are IA's.
	Decays []Decay
	// States is the size of the operator, or 0 if none was needed.
	States int
}

// A Decay is the rate of the slowest mode at the step size Beta: LogRho, with its Digits, and
// the methods Rho and TimeConstant.
type Decay = method.Decay

// Stability returns the bound on the step size, by the same method and with the same notes as Ask.
// It depends on neither the noise nor the plant.
func (a *Analysis) Stability(ctx context.Context, o StabilityOptions) (Stability, error) {
	if o.PowerMethod {
		a = a.by(Power)
	}
	q, err := a.inquire(AskStability, o.Steps)
	if err != nil {
		return Stability{}, err
	}
	q.Moment = o.Moment
	var s method.Stability
	var answer *report.Answer
	err = a.timed(ctx, func(ctx context.Context) (err error) {
		s, answer, err = q.stability(ctx)
		return err
	})
	if err != nil {
		return Stability{}, q.refusal(ctx, err)
	}
	return Stability{answer.Basis, s.BetaMax, s.BetaMin, s.Interval, s.BetaMaxIA, s.Decays, s.States}, nil
}

// A SteadyState is the limit of the learning curve at the step size Beta: its MSE, EMSE, MSD and
// Misadjustment, which are +Inf unless it is Stable, with the Digits and EMSEDigits that are right.
// An estimate also has MSEStderr, EMSEStderr and MSDStderr, and is Typical above beta_max.
type SteadyState = method.SteadyState

// Steady is the steady states of a sweep of step sizes.
type Steady struct {
	report.Basis
	States []SteadyState
	// BetaMax is by the same method. Beside a simulation it is rough, or NaN if no method has it.
	BetaMax float64
	BetaMin float64 // as in a Stability
}

// Steady returns the steady state at each step size: exact where that fits, and otherwise an
// estimate to the Tolerance. At 0 the weights never move, so that is the state at k = 0.
func (a *Analysis) Steady(ctx context.Context, steps ...float64) (Steady, error) {
	return a.steady(ctx, steps, false)
}

// BestStep returns the one steady state with the least MSD, at a step size rounded to 4 digits, or
// to 3 in an estimate. Under drift there is always one. Otherwise the least is usually approached as the
// step size falls to zero: then its Beta is 0, and it holds those limits.
func (a *Analysis) BestStep(ctx context.Context) (Steady, error) { return a.steady(ctx, nil, true) }

func (a *Analysis) steady(ctx context.Context, steps []float64, best bool) (Steady, error) {
	q, err := a.inquire(AskSteady, steps)
	if err != nil {
		return Steady{}, err
	}
	q.Best = best
	if err := q.checkDeviation(); err != nil {
		return Steady{}, err
	}
	find := q.computedSteady
	if a.simulates(method.Limit) {
		find = q.simulatedSteady
	}
	var s Steady
	err = a.timed(ctx, func(ctx context.Context) (err error) {
		s, err = find(ctx)
		return err
	})
	if err != nil {
		return Steady{}, q.refusal(ctx, err)
	}
	return a.blankSteady(s), nil
}

func (q *inquiry) computedSteady(ctx context.Context) (Steady, error) {
	s, err := q.sweep(ctx, q.analysis, q.betas())
	answer := &report.Answer{Basis: s.Basis}
	if err == nil && q.truncates() {
		err = q.addVerdicts(ctx, answer, stepsOf(s.States))
	}
	s.Basis = answer.Basis
	return s, err
}

// A Rule gives the step size of each update of a curve.
type Rule = method.Rule

// Constant returns the rule of one step size.
func Constant(beta float64) Rule { return method.Constant(beta) }

// Replay returns the rule of a given sequence.
func Replay(steps []float64) Rule { return method.Replay(steps) }

// An Objective is what a sequence of step sizes minimises.
type Objective = method.Objective

// The objectives.
const (
	NextMSD  = method.NextMSD  // each step minimises the next MSD
	NextMSE  = method.NextMSE  // each step minimises the next MSE
	FinalMSD = method.FinalMSD // the whole sequence minimises the last MSD
)

// Greedy returns the rule that minimises NextMSD or NextMSE at each step, with no step
// above maxStep if that is positive.
func (a *Analysis) Greedy(objective Objective, maxStep float64) (Rule, error) {
	return a.subject.Greedy(objective, maxStep)
}

// A Curve is a learning curve. Element k of each slice is taken before update k. A value that
// has overflowed is +Inf.
type Curve struct {
	report.Basis
	Beta, MSE, MSD []float64
	FinalMSD       float64 // after the last update
	// Digits is how many are right in every value: 12, unless some update has removed nearly all
	// of the error, which takes one tap and nearly binary input, or the MSE is far below the moments
	// that it comes of, in a recursion whose states are no deviations.
	Digits int

	// The standard errors of an estimate; otherwise nil and 0.
	MSEStderr, MSDStderr []float64
	FinalMSDStderr       float64
	Typical              bool // as in a SteadyState
}

// Curve returns the learning curve under a rule, such as Constant(0.05): exact where that fits, and
// otherwise an estimate. A rule that reads the moments, as Greedy's does, cannot be simulated.
func (a *Analysis) Curve(ctx context.Context, rule Rule, iterations int) (c Curve, err error) {
	err = a.timed(ctx, func(ctx context.Context) (err error) {
		var steps []float64
		if method.CheckIterations(iterations) == nil && a.simulates(method.Curve) {
			steps, err = fixedSteps(rule, iterations)
		}
		if steps != nil {
			c, err = a.simulatedCurve(ctx, steps)
		} else if err == nil {
			c, err = a.computedCurve(ctx, rule, iterations)
		}
		return err
	})
	return a.blankCurve(c), err
}

func (a *Analysis) computedCurve(ctx context.Context, rule Rule, iterations int) (Curve, error) {
	m, err := a.predictor(method.Curve)
	if err = cmp.Or(method.CheckIterations(iterations), err); err != nil {
		return Curve{}, err
	}
	t, err := m.Start(ctx)
	if err != nil {
		return Curve{}, err
	}
	c := Curve{Basis: a.basisOf(m)}
	last, err := a.subject.Follow(ctx, t, rule, iterations, func(p method.Point) error {
		c.Beta, c.MSE, c.MSD = append(c.Beta, p.Beta), append(c.MSE, p.MSE), append(c.MSD, p.MSD)
		return nil
	})
	c.FinalMSD, c.Digits = last.MSD, last.MSEDigits
	return c, err
}

// Symbols says which parts of a model are symbols: B, A, Plant, NoiseVar, and the Moments of u.
type Symbols = model.Symbols

// BuildOptions choose the form of an explicit system.
type BuildOptions struct {
	Symbols Symbols       // for a model; a recursion has what symbols it was built with
	Beta    *model.Number // nil leaves the step size a symbol
	// Transient keeps the moments of the noise as states, so that b is constant.
	// Otherwise they are folded into b, as published, and it differs in the first steps.
	Transient bool
}

// Build returns y(k+1) = A y(k) + b in exact arithmetic. Its states are moments of powers
// of the samples, as published, except at a positive order, where they are moments of the
// law's monic orthogonal polynomials and the moments of u cannot be symbols.
func (a *Analysis) Build(ctx context.Context, o BuildOptions) (s *system.System, err error) {
	err = a.timed(ctx, func(ctx context.Context) (err error) {
		s, err = a.equations().Build(ctx, closure.Form(o))
		return err
	})
	return s, err
}

// Count returns the size of the system that Build would return.
func (a *Analysis) Count(ctx context.Context, o BuildOptions) (size int, err error) {
	err = a.timed(ctx, func(ctx context.Context) (err error) {
		size, err = a.equations().Count(ctx, closure.Form(o))
		return err
	})
	return size, err
}
