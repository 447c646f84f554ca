package method

import (
	"context"
	"errors"
	"math"
	"strconv"

	"eea/eea/model"
	"eea/solver"
)

// The search for the best step is in t, where beta = beta_max / (1 + e^-t), so that it is fine
// near both ends of the stable range. It scans downwards in steps of 1.
const (
	highestT = 8   // within 0.04% of the bound
	usualT   = -12 // by which the MSD is straight in beta, unless the plant drifts
	lowestT  = -60 // near the least step size that can be computed with
	limitT   = -25 // where the terms in beta^2 are lost in rounding
)

// fewestDigits end the scan, for a recursion that loses them at small steps.
const fewestDigits = 7

// BetaMin returns the step size up to which a solver's filter is unstable, which is 0 for any that is built in.
func BetaMin(steady SteadySolver) float64 {
	if window, hasOne := steady.(interface{ BetaMin() float64 }); hasOne {
		return window.BetaMin()
	}
	return 0
}

// Best returns the one steady state with the least MSD, at a step size rounded to 4 digits.
// Under drift there is always one. Otherwise the least is usually approached as the step size
// falls to zero: then its Beta is 0, and it holds those limits.
func (s Subject) Best(ctx context.Context, steady SteadySolver) (SteadyState, error) {
	if math.IsInf(steady.BetaMax(), 1) {
		return SteadyState{}, model.Invalid("Best", "needs a bound to search below, and %v", solver.ErrAlwaysStable)
	}
	s.Report("finding the best step", -1)
	var err error
	at := func(beta float64) (state SteadyState) {
		if err == nil {
			state, err = steady.At(ctx, beta)
		}
		if errors.Is(err, ErrBeyondMethod) { // an approximation of NLMS ends below the bound
			state, err = Unstable(beta), nil
		}
		return state
	}
	low := BetaMin(steady)
	betaAt := func(t float64) float64 { return low + (steady.BetaMax()-low)/(1+math.Exp(-t)) }
	msd := func(t float64) float64 { return at(betaAt(t)).MSD }

	mayTurnUp := s.Model == nil || s.Drifts() // far below, as 1/beta
	best, least := float64(highestT), math.Inf(1)
	lowest := best
	for t := best; t >= usualT || t >= lowestT && best == lowest && mayTurnUp; t-- {
		state := at(betaAt(t))
		if t < usualT && state.Digits < fewestDigits {
			break
		}
		lowest = t
		// A tie within rounding goes to the smaller step.
		if tie := math.Pow10(-1 - max(state.Digits, fewestDigits)); state.MSD < least*(1+tie) {
			best, least = t, state.MSD
		}
	}
	if best == lowest {
		tiny := betaAt(limitT)
		if s.Model == nil {
			tiny = betaAt(max(limitT, lowest))
		}
		state := limitAtZero(at(tiny), at(2*tiny))
		return state, err
	}
	found := betaAt(solver.GoldenSection(msd, best, 1, 1e-5))
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(found, 'e', 3, 64), 64)
	state := at(min(rounded, betaAt(highestT+1)))
	return state, err
}

// limitAtZero extrapolates from the states at a tiny step size and at twice that.
func limitAtZero(once, twice SteadyState) SteadyState {
	limit := func(x, y float64) float64 {
		if math.Abs(y) > 1.999*math.Abs(x) { // it is proportional to beta, or to a power of it
			return 0
		}
		return 2*x - y
	}
	return SteadyState{
		Stable:        true,
		MSE:           limit(once.MSE, twice.MSE),
		EMSE:          limit(once.EMSE, twice.EMSE),
		MSD:           limit(once.MSD, twice.MSD),
		Misadjustment: limit(once.Misadjustment, twice.Misadjustment),
		Digits:        once.Digits, EMSEDigits: once.EMSEDigits,
	}
}
