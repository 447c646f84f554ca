package eea

import (
	"eea/eea/internal/method"
	"eea/eea/internal/theory"
	"eea/eea/report"
)

// On input of a finite law, the divisor of NLMS is a polynomial in the samples, so its moments close.
// Their cost grows with the number of values that the regressor can take.

// mostQuickRegressors are closed and solved in about a second.
const mostQuickRegressors = 256

// closesNLMS reports whether the filter is NLMS whose moments close quickly. They then answer by default.
func (a *Analysis) closesNLMS() bool {
	m := a.subject.Model
	return m != nil && m.IsFiniteNLMS() && m.Regressors() <= mostQuickRegressors
}

// isSlowNLMS reports whether the moments of NLMS close, but are to be used only if they are asked for.
func (a *Analysis) isSlowNLMS() bool {
	return a.subject.Model != nil && a.subject.Model.IsFiniteNLMS() && !a.closesNLMS()
}

// hasKnownBound reports whether a need is met by the bound of 2 that plain NLMS has for any input. Where
// the moments close, that still stands in for an even one above the second, which would be slow.
func (a *Analysis) hasKnownBound(need method.Need) bool {
	if !a.closesNLMS() {
		hasRates := a.options.IA && len(need.Steps) > 0 && !need.Trace
		return a.isPlainNLMS() && !hasRates
	}
	isHigher := need.Moment > 2 && need.Moment%2 == 0 && len(need.Steps) == 0 && !need.Trace
	return isHigher && a.options.asked() == unnamed && theory.IsPlainNLMS(*a.subject.Model)
}

// isKnownBound reports whether a bound is that one.
func (a *Analysis) isKnownBound(s method.Stability, basis report.Basis) bool {
	return a.isPlainNLMS() || a.closesNLMS() && s.States == 0 && basis.Standing == report.Exact
}
