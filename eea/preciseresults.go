package eea

import (
	"cmp"
	"context"
	"fmt"

	"eea/eea/internal/method"
	"eea/eea/internal/precise"
	"eea/eea/model"
	"eea/eea/report"
)

// These are the results of Request.Digits, Symbolic, Series and Certify, as plain values.

// The parts of exact results.
type (
	// A Decimal is a number in JSON's syntax, of which every digit is right. It is empty where
	// there is no number.
	Decimal = precise.Decimal
	// A PreciseRule has the Steps of a curve, one for all updates or one for each. Without
	// them, each minimises its Objective, and is at most its MaxStep.
	PreciseRule = precise.Rule
	// A PrecisePoint has K, and the Decimals Beta, MSE and MSD.
	PrecisePoint = precise.Point
)

// Exact results, each with its basis.
type (
	// PreciseSteady has States, which are as those of Steady in Decimals, and BetaMax.
	PreciseSteady struct {
		report.Basis
		precise.Steady
	}
	// PreciseStability has BetaMax, States, and Decays with their Rho and TimeConstant.
	PreciseStability struct {
		report.Basis
		precise.Stability
	}
	// A PreciseCurve's method Follow passes on each PrecisePoint, and returns the last MSD.
	PreciseCurve struct {
		report.Basis
		*precise.Curve
	}
	// Formulas has the MSE and the MSD, each a Numerator over a Denominator, which hold below BetaMax.
	Formulas struct {
		report.Basis
		precise.Formulas
	}
	// A Series has the rational coefficients of the MSE and the MSD, from the power First of beta.
	Series struct {
		report.Basis
		precise.Series
	}
	// SymbolicFormulas are Formulas whose Numerator and Denominator are polynomials in several symbols.
	SymbolicFormulas struct {
		report.Basis
		precise.SymbolicFormulas
	}
	// A SymbolicSeries is a Series whose coefficients are each such a Numerator over a Denominator.
	SymbolicSeries struct {
		report.Basis
		precise.SymbolicSeries
	}
	// A Certificate has step sizes around BetaMax: all up to Lower are stable, and Upper is not.
	Certificate struct {
		report.Basis
		precise.Certificate
	}
)

func (a *Analysis) precise() precise.Method { return precise.Method{Method: a.equations()} }

// preciseBasis has a detail, as fmt.Sprintf writes it.
func (a *Analysis) preciseBasis(format string, n int) report.Basis {
	basis := a.basisOf(a.equations())
	basis.Detail = fmt.Sprintf(format, n)
	return basis
}

const toDigitsDetail = " (to %d digits)"

// PreciseSteady is Steady to n significant digits.
func (a *Analysis) PreciseSteady(ctx context.Context, n int, steps ...model.Number) (PreciseSteady, error) {
	s, err := a.precise().SteadyTo(ctx, n, steps)
	return PreciseSteady{a.preciseBasis(toDigitsDetail, n), s}, err
}

// PreciseStability is Stability to n significant digits, with the decay at some step sizes
// in place of those of the options. Where the leading eigenvalue is complex, or within
// 1e-8 of another, it reaches only a few dozen states.
func (a *Analysis) PreciseStability(
	ctx context.Context, n int, o StabilityOptions, steps ...model.Number,
) (PreciseStability, error) {
	if o.PowerMethod {
		a = a.by(Power)
	}
	rough := func(need method.Need) (method.Stability, error) {
		return a.by(cmp.Or(a.options.Method, Exact)).bound(ctx, need)
	}
	s, err := a.precise().StabilityTo(ctx, n, cmp.Or(o.Moment, 2), steps, rough)
	return PreciseStability{a.preciseBasis(toDigitsDetail, n), s}, err
}

// PreciseCurve prepares a learning curve to n significant digits.
func (a *Analysis) PreciseCurve(ctx context.Context, n int, rule PreciseRule, iterations int) (*PreciseCurve, error) {
	c, err := a.precise().CurveTo(ctx, n, rule, iterations)
	if err != nil {
		return nil, err
	}
	return &PreciseCurve{a.preciseBasis(toDigitsDetail, n), c}, nil
}

// Formulas returns the steady MSE and MSD as reduced ratios of polynomials in beta.
func (a *Analysis) Formulas(ctx context.Context) (Formulas, error) {
	f, err := a.precise().Formulas(ctx)
	return Formulas{a.basisOf(a.equations()), f}, err
}

// Series returns the first n terms of the steady MSE and MSD in powers of beta.
func (a *Analysis) Series(ctx context.Context, n int) (Series, error) {
	s, err := a.precise().Series(ctx, n)
	return Series{a.basisOf(a.equations()), s}, err
}

// FormulasIn is Formulas with more symbols than beta, named as in Request.Symbols. Its BetaMax is
// for the model's numbers.
func (a *Analysis) FormulasIn(ctx context.Context, symbols ...string) (SymbolicFormulas, error) {
	m, err := a.precise().Keeping(symbols)
	if err != nil {
		return SymbolicFormulas{}, err
	}
	f, err := m.SymbolicFormulas(ctx)
	return SymbolicFormulas{a.basisOf(a.equations()), f}, err
}

// SeriesIn is Series with more symbols than beta, named as in Request.Symbols.
func (a *Analysis) SeriesIn(ctx context.Context, n int, symbols ...string) (SymbolicSeries, error) {
	m, err := a.precise().Keeping(symbols)
	if err != nil {
		return SymbolicSeries{}, err
	}
	s, err := m.SymbolicSeries(ctx, n)
	return SymbolicSeries{a.basisOf(a.equations()), s}, err
}

// Certify returns a certificate for the moments of an even degree, whose step sizes are a
// unit of the n-th digit from beta_max. Under IA it is about the filter that IA describes,
// whose input is drawn afresh at each step.
func (a *Analysis) Certify(ctx context.Context, moment, n int) (Certificate, error) {
	c, err := a.precise().Certify(ctx, moment, n)
	return Certificate{a.preciseBasis(" (%d states, proved in exact arithmetic)", c.States), c}, err
}

// planPrecise quickly refuses a job that is past its limits. moment is as for precise.Load.
func (q *inquiry) planPrecise(m precise.Method, job precise.Job, moment int) error {
	// Only the work shows whether a job near its limit on states is within that on effort.
	const surely = 0.1
	load, err := m.Load(job, moment)
	q.unsure = load > surely
	return err
}
