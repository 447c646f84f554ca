package eea

import (
	"context"
	"math"
	"strconv"
)

// BestStep returns the one steady state with the least MSD, at a step size rounded to 4
// digits. Under drift there is always one. Otherwise the least is usually approached as the
// step size falls to zero: then its Beta is 0, and it holds those limits.
func (a *Analysis) BestStep(ctx context.Context) (Steady, error) {
	s, err := a.steadySolver(ctx)
	if err != nil {
		return Steady{}, err
	}
	a.options.report("finding the best step", -1)
	// The search is in t, where beta = beta_max / (1 + e^-t), so that it is fine near both ends.
	betaAt := func(t float64) float64 { return s.betaMax() / (1 + math.Exp(-t)) }
	at := func(beta float64) (state SteadyState) {
		if err == nil {
			state, err = s.at(ctx, beta)
		}
		return state
	}
	msd := func(t float64) float64 { return at(betaAt(t)).MSD }

	const top, usualFloor, floor = 8, -12, -60
	best, least := float64(top), math.Inf(1)
	t := best
	// Only under drift can the MSD turn up again far below, as 1/beta.
	for ; t >= usualFloor || t >= floor && best == t+1 && (a.model == nil || !a.model.DriftVar.IsZero()); t-- {
		if value := msd(t); value < least*(1+1e-11) {
			best, least = t, value
		}
	}
	var state SteadyState
	if best == t+1 {
		state = limitAtZero(at(betaAt(-25)), at(2*betaAt(-25)))
	} else {
		beta, _ := strconv.ParseFloat(strconv.FormatFloat(betaAt(goldenSection(msd, best-1, best+1)), 'e', 3, 64), 64)
		state = at(min(beta, betaAt(top+1)))
	}
	return Steady{[]SteadyState{state}, s.betaMax()}, err
}

// limitAtZero extrapolates from the states at a tiny step size and at twice that.
func limitAtZero(once, twice SteadyState) SteadyState {
	limit := func(x, y float64) float64 {
		if math.Abs(2*x-y) < 1e-6*math.Abs(x) { // it is proportional to beta
			return 0
		}
		return 2*x - y
	}
	return SteadyState{0, true, limit(once.MSE, twice.MSE), limit(once.EMSE, twice.EMSE), limit(once.MSD, twice.MSD),
		limit(once.Misadjustment, twice.Misadjustment), once.Digits, once.EMSEDigits}
}

func goldenSection(f func(float64) float64, low, high float64) float64 {
	inner := low + (high-low)/math.Phi
	for least := f(inner); math.Abs(high-low) > 1e-5; {
		other := low + high - inner
		if value := f(other); value < least {
			high, inner, least = inner, other, value
		} else {
			low, high = high, other
		}
	}
	return inner
}
