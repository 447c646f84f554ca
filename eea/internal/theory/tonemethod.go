package theory

import (
	"context"
	"slices"
	"sync"

	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
)

// A ToneMethod bounds a model with a tone, which has one bound for moments of every degree.
// Under the independence assumption the input is Gaussian, with the tone's covariance.
type ToneMethod struct {
	method.Subject
	independent bool
	tone        *Tone
	err         error

	mutex      sync.Mutex // guards what Stability has found, for Basis
	bound      ToneBound
	roughRates bool // whether rounding has decided any rate that was asked for
}

// NewToneMethod takes a valid model that has a Tone.
func NewToneMethod(s method.Subject, independent bool) *ToneMethod {
	tone, err := NewTone(*s.Model)
	return &ToneMethod{Subject: s, independent: independent, tone: tone, err: err}
}

// Check refuses a filter whose update on the tone's plane is not linear and periodic.
func (m *ToneMethod) Check(need method.Need) (float64, error) {
	if m.independent && need.Moment > 2 {
		return 0, model.Invalid("Moment", "can be only 1 or 2 with `Tones` and `IA`")
	}
	return 0, m.err
}

// Basis is exact, unless the tone's period is too long to follow, or Stability has met a surge
// that it could not afford to follow. It has its notes only once Stability has run.
func (m *ToneMethod) Basis() report.Basis {
	if m.independent {
		return method.IndependentBasis()
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()

	basis := method.ExactBasis()
	estimate := func(code, text string) {
		basis.Method, basis.Standing = "tone", report.Estimate
		basis.Assumptions = append(basis.Assumptions, report.Assumption{Code: code, Text: text})
	}
	if m.tone.rounded {
		estimate("nearby_frequency",
			"a frequency within 1e-5 of this one, whose own period is too long to follow")
	}
	if m.bound.IsLow {
		estimate("surge_too_costly", "beta_max as the highest step size found stable, since the "+
			"digits that the surge calls for would take too long (the bound may be far higher)")
	}
	if m.roughRates {
		estimate("rates_with_rounding", "rates that include the rounding of double precision, "+
			"which the surge amplifies")
	}
	if m.bound.Onset > 0 {
		basis.Note("surge_beyond_rounding", "In double precision the filter itself diverges from "+
			"a step size of about %.3g, below the bound of exact arithmetic: each cycle of the "+
			"tone amplifies its rounding errors until they outgrow the weights. Noise surges "+
			"likewise, so stay well below that.", m.bound.Onset)
	}
	return basis
}

// Stability finds the least step size at which some phase of the tone grows.
func (m *ToneMethod) Stability(ctx context.Context, need method.Need) (s method.Stability, err error) {
	random := m.tone.Random()
	if s.BetaMaxIA, err = random.boundOf(ctx, need.Moment); err != nil {
		return s, err
	}
	if m.independent {
		s.BetaMax = s.BetaMaxIA
		return m.WithDecays(s, need, inClosedForm(func(beta float64) (float64, error) {
			return random.logRhoOf(ctx, need.Moment, beta)
		}))
	}
	m.Report("finding beta_max", -1)
	bound, err := m.tone.Bound(ctx)
	if err != nil {
		return s, err
	}
	m.mutex.Lock()
	m.bound = bound
	m.mutex.Unlock()

	s.BetaMax, s.Contractive = bound.Beta, m.tone.Contractive()
	return m.WithDecays(s, need, func(beta float64) (method.Decay, error) {
		return m.decay(ctx, need, beta)
	})
}

// decay returns the rate at a step size that was asked for, or else at a point of the trace.
func (m *ToneMethod) decay(
	ctx context.Context, need method.Need, beta float64,
) (method.Decay, error) {
	const roughDigits = 2 // a plot shows no more, and a rate with rounding in it has no more
	isAsked := slices.Contains(need.Steps, beta)
	digits, allowance := roughDigits, drawnAllowance
	if isAsked {
		digits, allowance = method.DecayDigits, rateAllowance
	}
	growth, digits, err := m.tone.LogGrowth(ctx, beta, digits, allowance)
	if digits == 0 {
		digits = roughDigits
		m.mutex.Lock()
		m.roughRates = m.roughRates || isAsked
		m.mutex.Unlock()
	}
	logRho := float64(need.Moment) * growth
	return method.Decay{Beta: beta, LogRho: logRho, Digits: digits}, err
}
