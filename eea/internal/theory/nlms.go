package theory

import (
	"context"

	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
)

const nlmsBound = 2

// IsPlainNLMS reports whether the filter is NLMS with no regulariser, leak or path. No update
// below beta = 2 can then lengthen the deviation of its weights, whatever the input.
func IsPlainNLMS(m model.Model) bool {
	return m.Algorithm.Name == model.NLMS && m.Algorithm.Xi.IsZero() && m.Leak.IsZero() && !m.HasPath()
}

// NLMSMethod gives the bound of plain NLMS, which needs no work, and has no rates.
type NLMSMethod struct{}

var errOddMoment = model.Invalid("Moment", "must be even for nlms, whose moments are then stable up to beta = 2")

// Check refuses an odd moment, and any rate.
func (NLMSMethod) Check(need method.Need) (float64, error) {
	const noRates = "nlms is stable up to 2, but has no exact rate"
	switch {
	case need.Moment%2 == 1:
		return 0, errOddMoment
	case len(need.Steps) > 0:
		return 0, model.Invalid("Beta", noRates)
	case need.Trace:
		return 0, model.Invalid("Plot", noRates)
	}
	return 0, nil
}

// Basis is exact.
func (NLMSMethod) Basis() report.Basis {
	basis := method.ExactBasis()
	basis.Detail = " for beta_max"
	return basis
}

// Stability returns 2.
func (NLMSMethod) Stability(context.Context, method.Need) (method.Stability, error) {
	return method.Stability{BetaMax: nlmsBound, BetaMaxIA: nlmsBound}, nil
}
