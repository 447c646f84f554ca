package eea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"eea/eea/exact"
	"eea/eea/exact/digits"
	"eea/eea/model"
	"eea/moments"
	"eea/monomial"
	"eea/solver"
)

// A Decimal is a number in JSON's syntax, of which every digit is right. It is empty where
// there is no number.
type Decimal = digits.Decimal

// Rounded returns a number to n significant digits, or to MostDigits if n is out of range.
func Rounded(x model.Number, n int) Decimal {
	if n < 1 || n > MostDigits {
		n = MostDigits
	}
	return digits.Count(n).Format(new(big.Float).SetPrec(uint(4*n + 128)).SetRat(x.Rat()))
}

// ErrOutOfReach says that an exact result would take more work than its limit.
var ErrOutOfReach = exact.ErrOutOfReach

const (
	// MostDigits is the limit on the digits of a result.
	MostDigits = 1000
	// mostPreciseStates is the limit on the size of a model whose results have many digits.
	mostPreciseStates = 200_000
)

// exactRecursion returns the recursion, if its numbers are exactly the model's. Its errors
// name the given flag.
func (a *Analysis) exactRecursion(flag string) (*moments.Recursion, error) {
	switch m := a.model; {
	case m == nil:
	case m.Tone != nil || len(m.AR) > 0 || !m.Algorithm.IsLMS():
		return nil, model.Invalid(flag, "needs LMS with moving-average input, and so cannot go with --ar, --tone or another --algorithm")
	case !m.HasPlant() && !m.IsRational():
		return nil, model.Invalid(flag, "needs the exact Wiener solution, which is found for up to 24 taps and lists of up to 64")
	}
	return a.recursion()
}

// exactSystem closes some seeds for exact arithmetic, if they have at most some states.
// vectors is the caller's memory for each state, in units of a float64.
func (a *Analysis) exactSystem(ctx context.Context, r *moments.Recursion, seeds [][]moments.Var, most, vectors int) (*exact.System, error) {
	refuse := func(states string) error {
		return fmt.Errorf("%w: the model has %s states, and the limit is %d", ErrOutOfReach, states, most)
	}
	options := a.closureOptions(seeds, vectors)
	size, _, err := moments.Estimate(r, options)
	if tooLarge := errors.Is(err, ErrTooLarge); size.States > 3*float64(most) || tooLarge && size.States > float64(most) {
		return nil, refuse(fmt.Sprintf("about %.2g", size.States))
	} else if tooLarge {
		return nil, fmt.Errorf("%w: %v", ErrOutOfReach, err)
	}
	c, err := moments.Close(ctx, r, options)
	if err != nil {
		return nil, err
	}
	if c.States()-1 > most {
		return nil, refuse(fmt.Sprint(c.States() - 1))
	}
	return exact.NewSystem(c)
}

// exactOutputs returns the forms of the MSE, the EMSE and the MSD.
func (a *Analysis) exactOutputs(s *exact.System) (mse, emse, msd exact.Form) {
	r := s.Closure.Recursion()
	mse = s.Mean([]moments.Var{r.Error, r.Error})
	noise := mse.Constant()
	if a.hasPlant() {
		noise = monomial.Poly{}
		for _, tap := range a.model.A {
			noise = noise.Add(monomial.Constant(tap.Rat()).Pow(2).Mul(monomial.Constant(a.model.NoiseVar.Rat())))
		}
	}
	return mse, mse.Plus(noise.Neg()), s.Mean(r.Powers(2)...).Plus(r.Unmodelled)
}

// preciseRecursion checks the arguments that all results to n digits have.
func (a *Analysis) preciseRecursion(n int, steps []model.Number) (*moments.Recursion, error) {
	if n < 1 || n > MostDigits {
		return nil, model.Invalid("digits", "must be from 1 to %d, not %d", MostDigits, n)
	}
	if err := model.CheckSteps(model.Floats(steps)...); err != nil {
		return nil, err
	}
	return a.exactRecursion("digits")
}

func (a *Analysis) preciseSystem(ctx context.Context, r *moments.Recursion, seeds [][]moments.Var, n int) (*exact.System, error) {
	const numbersPerState = 24 // with the temporaries, and what awaits the garbage collector
	return a.exactSystem(ctx, r, seeds, mostPreciseStates, solver.Vectors+numbersPerState*(16+n/19))
}

// preciseLevels returns the levels of a system that have states, up to that of a moment,
// and the bound of that one.
func (a *Analysis) preciseLevels(ctx context.Context, s *exact.System, o StabilityOptions, steps []model.Number) (levels []*digits.Level, _ *digits.Bound, _ error) {
	operator, err := s.Closure.Operator()
	if err != nil {
		return nil, nil, err
	}
	var block *moments.Block
	for level := 1; level <= o.Moment; level++ {
		if block, err = operator.Block(ctx, level); err != nil {
			return nil, nil, err
		}
		if block.Size() > 0 {
			levels = append(levels, digits.NewLevel(s, block))
		}
	}
	rough, err := a.bound(ctx, new(solver.Workspace), block, o)
	if err != nil {
		return nil, nil, err
	}
	for _, beta := range steps {
		if x := beta.Float(); x > 0 && x < 1e-30*rough.BetaMax {
			return nil, nil, model.Invalid("beta", "%g is below 1e-30 of beta_max, and too small to compute with", x)
		}
	}
	return levels, digits.NewBound(levels[len(levels)-1], rough.BetaMax), nil
}

// A PreciseSteadyState is a SteadyState to many digits. Its numbers are empty unless it is stable.
type PreciseSteadyState struct {
	Beta           model.Number
	Stable         bool
	MSE, EMSE, MSD Decimal
	Misadjustment  Decimal // empty too if the EMSE is all of the MSE
}

// PreciseSteady is a Steady to many digits.
type PreciseSteady struct {
	States  []PreciseSteadyState
	BetaMax Decimal
}

// PreciseSteady is Steady to n significant digits.
func (a *Analysis) PreciseSteady(ctx context.Context, n int, steps ...model.Number) (result PreciseSteady, _ error) {
	r, err := a.preciseRecursion(n, steps)
	if err != nil {
		return result, err
	}
	s, err := a.preciseSystem(ctx, r, squares(r), n)
	if err != nil {
		return result, err
	}
	mse, emse, msd := a.exactOutputs(s)
	forms := []exact.Form{mse, emse, msd}
	floor, isNumber := mse.Constant().Add(emse.Constant().Neg()).Rat()
	if isNumber && floor.Sign() > 0 {
		forms = append(forms, emse.Times(monomial.Constant(new(big.Rat).Inv(floor))))
	}
	steady := digits.Steady{System: s, Outputs: s.Output(forms...)}
	if steady.Levels, steady.Bound, err = a.preciseLevels(ctx, s, StabilityOptions{Moment: 2}, steps); err != nil {
		return result, err
	}
	if err := steady.Bound.Affordable(digits.Count(n), len(steps)+1); err != nil {
		return result, err
	}
	for i, beta := range steps {
		a.options.report("refining the steady state", float64(i)/float64(len(steps)))
		state := PreciseSteadyState{Beta: beta}
		if drifts := a.model != nil && !a.model.DriftVar.IsZero(); !drifts || !beta.IsZero() {
			values, err := steady.At(ctx, digits.Count(n), beta.Rat())
			if err != nil {
				return PreciseSteady{}, err
			}
			if values != nil {
				values = append(values, "")
				state = PreciseSteadyState{beta, true, values[0], values[1], values[2], values[3]}
			}
		}
		result.States = append(result.States, state)
	}
	a.options.report("refining beta_max", -1)
	result.BetaMax, err = steady.Bound.Decimal(ctx, digits.Count(n))
	return result, err
}

// A PreciseDecay is a Decay to many digits. Its time constant is empty unless it is stable.
type PreciseDecay struct {
	Beta              model.Number
	Rho, TimeConstant Decimal
}

// PreciseStability is a Stability to many digits.
type PreciseStability struct {
	BetaMax Decimal
	Decays  []PreciseDecay
	States  int
}

// PreciseStability is Stability to n significant digits, with the decay at some step sizes
// in place of those of the options. Where the leading eigenvalue is complex, or within
// 1e-8 of another, it reaches only a few dozen states.
func (a *Analysis) PreciseStability(ctx context.Context, n int, o StabilityOptions, steps ...model.Number) (result PreciseStability, _ error) {
	o.Moment, o.Steps = cmp.Or(o.Moment, 2), model.Floats(steps)
	r, err := a.preciseRecursion(n, steps)
	if err = cmp.Or(checkMoment(o.Moment), err); err != nil {
		return result, err
	}
	s, err := a.preciseSystem(ctx, r.Homogeneous(), r.Powers(o.Moment), n)
	if err != nil {
		return result, err
	}
	_, bound, err := a.preciseLevels(ctx, s, o, steps)
	if err == nil {
		err = bound.Affordable(digits.Count(n), len(steps)+1)
	}
	if err != nil {
		return result, err
	}
	a.options.report("refining beta_max", -1)
	result.States = s.States() - 1
	if result.BetaMax, err = bound.Decimal(ctx, digits.Count(n)); err != nil || len(steps) == 0 {
		return result, err
	}
	rough, err := a.Stability(ctx, o)
	for i := 0; i < len(steps) && err == nil; i++ {
		a.options.report("refining rho", float64(i)/float64(len(steps)))
		d := PreciseDecay{Beta: steps[i]}
		d.Rho, d.TimeConstant, err = bound.Decay(ctx, digits.Count(n), d.Beta.Rat(), rough.Decays[i].LogRho)
		result.Decays = append(result.Decays, d)
	}
	return result, err
}

// A PreciseRule gives the step sizes of a curve to many digits.
type PreciseRule struct {
	// Steps holds one step size for all updates, or one for each.
	Steps []model.Number
	// Without steps, each minimises this objective, and is at most MaxStep if that is not 0.
	Objective Objective
	MaxStep   model.Number
}

// A PrecisePoint is a Point to many digits. Its MSE and MSD are empty once they pass the
// range of float64.
type PrecisePoint struct {
	K              int
	Beta, MSE, MSD Decimal
}

// A PreciseCurve is a learning curve that is ready to be followed.
type PreciseCurve struct {
	curve      digits.Curve
	options    Options
	n          digits.Count
	iterations int
}

// PreciseCurve prepares a learning curve to n significant digits.
func (a *Analysis) PreciseCurve(ctx context.Context, n int, rule PreciseRule, iterations int) (*PreciseCurve, error) {
	r, err := a.preciseRecursion(n, rule.Steps)
	switch err = cmp.Or(checkIterations(iterations), err); {
	case err != nil:
	case len(rule.Steps) == 0:
		_, err = a.Greedy(rule.Objective, rule.MaxStep.Float())
	case len(rule.Steps) > 1:
		_, err = Replay(model.Floats(rule.Steps))(iterations-1, nil)
	}
	if err != nil {
		return nil, err
	}
	s, err := a.preciseSystem(ctx, r, squares(r), n)
	if err != nil {
		return nil, err
	}
	mse, _, msd := a.exactOutputs(s)
	c := digits.Curve{System: s, Outputs: s.Output(mse, msd)}
	c.Rule = digits.Given(func(k int) *big.Rat { return rule.Steps[k%len(rule.Steps)].Rat() })
	if len(rule.Steps) == 0 {
		objective := msd
		if rule.Objective == NextMSE {
			objective = mse
		}
		next := s.Next(objective).InBeta()
		if len(next) > 3 {
			return nil, errors.New("the next moments are not a quadratic in the step size, so it has no best value")
		}
		next = append(next, nil, nil, nil)
		nodes := s.Output(next[1], next[2])
		c.Rule = digits.Greedy(nodes[0], nodes[1], rule.MaxStep.Rat())
	}
	if err := c.Affordable(digits.Count(n), iterations); err != nil {
		return nil, err
	}
	return &PreciseCurve{c, a.options, digits.Count(n), iterations}, nil
}

// Follow passes each point to visit, and returns the MSD after the last update.
func (c *PreciseCurve) Follow(ctx context.Context, visit func(PrecisePoint) error) (finalMSD Decimal, _ error) {
	err := c.curve.Follow(ctx, c.n, c.iterations, func(k int, beta Decimal, outputs []Decimal) error {
		c.options.report("following the curve", float64(k)/float64(c.iterations))
		if k == c.iterations {
			finalMSD = outputs[1]
			return nil
		}
		return visit(PrecisePoint{k, beta, outputs[0], outputs[1]})
	})
	return finalMSD, err
}
