package theory

import (
	"context"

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
}

// NewToneMethod takes a valid model that has a Tone.
func NewToneMethod(s method.Subject, independent bool) *ToneMethod {
	tone, err := NewTone(*s.Model)
	return &ToneMethod{s, independent, tone, err}
}

// Check refuses a filter whose update on the tone's plane is not linear and periodic.
func (m *ToneMethod) Check(need method.Need) (float64, error) {
	if m.independent && need.Moment > 2 {
		return 0, model.Invalid("Moment", "can be only 1 or 2 with `Tones` and `IA`")
	}
	return 0, m.err
}

// Basis is exact, unless the tone's period is too long to follow.
func (m *ToneMethod) Basis() report.Basis {
	switch {
	case m.independent:
		return method.IndependentBasis()
	case m.tone.Exact():
		return method.ExactBasis()
	}
	nearby := report.Assumption{
		Code: "nearby_frequency",
		Text: "a frequency within 1e-5 of this one, whose own period is too long to follow",
	}
	return report.Basis{Method: "tone", Standing: report.Estimate, Assumptions: []report.Assumption{nearby}}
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
	if s.BetaMax, err = m.tone.Bound(ctx); err != nil {
		return s, err
	}
	s.Contractive = m.tone.Contractive()
	return m.WithDecays(s, need, inClosedForm(func(beta float64) (float64, error) {
		growth, err := m.tone.LogGrowth(ctx, beta)
		return float64(need.Moment) * growth, err
	}))
}
