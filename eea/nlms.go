package eea

// On input of a finite law, the divisor of NLMS is a polynomial in the samples, so its moments close.
// Their cost grows with the number of values that the regressor can take.

// mostQuickRegressors are closed and solved in about a second.
const mostQuickRegressors = 256

// closesNLMS reports whether the filter is NLMS whose moments close quickly. They then answer every question.
func (a *Analysis) closesNLMS() bool {
	m := a.subject.Model
	return m != nil && m.IsFiniteNLMS() && m.Regressors() <= mostQuickRegressors
}

// isSlowNLMS reports whether the moments of NLMS close, but are to be used only if they are asked for.
func (a *Analysis) isSlowNLMS() bool {
	return a.subject.Model != nil && a.subject.Model.IsFiniteNLMS() && !a.closesNLMS()
}
