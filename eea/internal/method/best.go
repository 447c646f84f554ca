package method

import (
	"context"
	"errors"
	"math"
	"strconv"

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

// Best returns the one steady state with the least MSD, at a step size rounded to 4 digits.
// Under drift there is always one. Otherwise the least is usually approached as the step size
// falls to zero: then its Beta is 0, and it holds those limits.
func (s Subject) Best(ctx context.Context, steady SteadySolver) (SteadyState, error) {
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
	betaAt := func(t float64) float64 { return steady.BetaMax() / (1 + math.Exp(-t)) }
	msd := func(t float64) float64 { return at(betaAt(t)).MSD }

	mayTurnUp := s.Model == nil || s.Drifts() // far below, as 1/beta
	best, least := float64(highestT), math.Inf(1)
	t := best
	for ; t >= usualT || t >= lowestT && best == t+1 && mayTurnUp; t-- {
		if value := msd(t); value < least*(1+1e-11) { // a tie within rounding goes to the smaller step
			best, least = t, value
		}
	}
	var state SteadyState
	if best == t+1 {
		state = limitAtZero(at(betaAt(limitT)), at(2*betaAt(limitT)))
	} else {
		found := betaAt(solver.GoldenSection(msd, best, 1, 1e-5))
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(found, 'e', 3, 64), 64)
		state = at(min(rounded, betaAt(highestT+1)))
	}
	return state, err
}

// limitAtZero extrapolates from the states at a tiny step size and at twice that.
func limitAtZero(once, twice SteadyState) SteadyState {
	limit := func(x, y float64) float64 {
		if math.Abs(2*x-y) < 1e-6*math.Abs(x) { // it is proportional to beta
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
