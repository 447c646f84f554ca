package precise

import (
	"cmp"
	"context"
	"math/big"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/digits"
	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/moments"
	"eea/monomial"
	"eea/solver"
)

// DigitsJob is that of results to n digits, at some step sizes. One that is written with d digits can be
// within about 10^-d of the bound, where a result loses as many of the digits of a constant.
func DigitsJob(n int, steps ...model.Number) Job {
	const (
		numbersPerState = 24 // with the temporaries, and what awaits the garbage collector
		overhead        = 16 // words in a big number, beside its digits
		digitsPerWord   = 19
		spareDigits     = 60 // for a tiny step size, a long curve and the digits that confirm a result
	)
	longest := 0
	for _, beta := range steps {
		longest = max(longest, len(beta.Rat().Num().String()))
	}
	return Job{
		field: "Digits", mostStates: 200_000, digits: n + longest + spareDigits,
		vectors: solver.Vectors + numbersPerState*(overhead+n/digitsPerWord),
	}
}

func checkArguments(n int, steps []model.Number) error {
	if n < 1 || n > MostDigits {
		return model.Invalid("Digits", "must be from 1 to %d, not %d", MostDigits, n)
	}
	return model.CheckSteps(model.Floats(steps)...)
}

// levels returns the levels of a system that have states, up to that of a moment, and the bound
// of that one, if it can be afforded to n digits at some step sizes.
func (m Method) levels(
	ctx context.Context, s *exact.System, moment, n int, steps []model.Number,
) (levels []*digits.Level, _ *digits.Bound, _ error) {
	operator, err := s.Closure.Operator()
	if err != nil {
		return nil, nil, err
	}
	var block *moments.Block
	for level := 1; level <= moment; level++ {
		if block, err = operator.Block(ctx, level); err != nil {
			return nil, nil, err
		}
		if block.Size() > 0 {
			levels = append(levels, digits.NewLevel(s, block))
		}
	}
	rough, err := m.Bound(ctx, new(solver.Workspace), block, moment)
	if err != nil {
		return nil, nil, err
	}
	for _, beta := range steps {
		if err := method.CheckNotTiny(beta.Float(), rough.BetaMax); err != nil {
			return nil, nil, err
		}
	}
	bound := digits.NewBound(levels[len(levels)-1], rough.BetaMax)
	return levels, bound, bound.Affordable(digits.Count(n), len(steps)+1)
}

// A SteadyState has many digits. Its numbers are empty unless it is stable.
type SteadyState struct {
	Beta           model.Number
	Stable         bool
	MSE, EMSE, MSD Decimal
	Misadjustment  Decimal // empty too if the EMSE is all of the MSE
}

// Steady is the steady states of a sweep, and their bound.
type Steady struct {
	States  []SteadyState
	BetaMax Decimal
}

// SteadyTo returns steady states to n significant digits.
func (m Method) SteadyTo(ctx context.Context, n int, steps []model.Number) (result Steady, _ error) {
	if err := checkArguments(n, steps); err != nil {
		return result, err
	}
	s, err := m.meanSquares(ctx, DigitsJob(n, steps...))
	if err != nil {
		return result, err
	}
	mse, msd := outputs(s)
	floor := m.floor(mse)
	emse := mse.Plus(floor.Neg())
	forms := []exact.Form{mse, emse, msd}
	if number, isNumber := floor.Rat(); isNumber && number.Sign() > 0 {
		forms = append(forms, emse.Times(monomial.Constant(new(big.Rat).Inv(number))))
	}
	steady := digits.Steady{System: s, Outputs: s.Output(forms...)}
	if steady.Levels, steady.Bound, err = m.levels(ctx, s, 2, n, steps); err != nil {
		return result, err
	}
	for i, beta := range steps {
		m.Report("refining the steady state", float64(i)/float64(len(steps)))
		var found []Decimal
		if !m.Drifts() || !beta.IsZero() {
			if found, err = steady.At(ctx, digits.Count(n), beta.Rat()); err != nil {
				return Steady{}, err
			}
		}
		var v [4]Decimal
		copy(v[:], found)
		result.States = append(result.States, SteadyState{beta, found != nil, v[0], v[1], v[2], v[3]})
	}
	m.Report("refining beta_max", -1)
	result.BetaMax, err = steady.Bound.Decimal(ctx, digits.Count(n))
	return result, err
}

// A Decay has many digits. Its time constant is empty unless it is stable.
type Decay struct {
	Beta              model.Number
	Rho, TimeConstant Decimal
}

// Stability is a bound and some decays, to many digits.
type Stability struct {
	BetaMax Decimal
	Decays  []Decay
	States  int
}

// StabilityTo returns the bound of the moments of one degree to n significant digits. rough gives
// the decays in floating point, from which theirs start.
func (m Method) StabilityTo(
	ctx context.Context, n, moment int, steps []model.Number,
	rough func(method.Need) (method.Stability, error),
) (result Stability, _ error) {
	job := DigitsJob(n, steps...)
	r, err := m.exactRecursion(job)
	if err = cmp.Or(method.CheckMoment(moment), checkArguments(n, steps), err); err != nil {
		return result, err
	}
	s, err := m.system(ctx, job, r.Homogeneous(), r.BoundSeeds(moment))
	if err != nil {
		return result, err
	}
	_, bound, err := m.levels(ctx, s, moment, n, steps)
	if err != nil {
		return result, err
	}
	m.Report("refining beta_max", -1)
	result.States = s.States() - 1
	result.BetaMax, err = bound.Decimal(ctx, digits.Count(n))
	if err != nil || len(steps) == 0 {
		return result, err
	}
	found, err := rough(method.Need{Kind: method.Bound, Moment: moment, Steps: model.Floats(steps)})
	for i := 0; i < len(steps) && err == nil; i++ {
		m.Report("refining rho", float64(i)/float64(len(steps)))
		d := Decay{Beta: steps[i]}
		d.Rho, d.TimeConstant, err = bound.Decay(ctx, digits.Count(n), d.Beta.Rat(), found.Decays[i].LogRho)
		result.Decays = append(result.Decays, d)
	}
	return result, err
}
