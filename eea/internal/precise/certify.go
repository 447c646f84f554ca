package precise

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"eea/eea/internal/exact/formula"
	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/moments"
)

// MostCertifiedDigits is the limit on the digits of a certificate.
const MostCertifiedDigits = 100

// CertifyJob is that of Certify.
func CertifyJob() Job { return Job{field: "Certify", mostStates: mostFormulaStates, vectors: 1} }

// A Certificate is two step sizes around beta_max. The filter has been proved, in exact
// arithmetic, to be stable at every step size in (0, Lower], and not at Upper.
type Certificate struct {
	Lower, Upper model.Number
	BetaMax      Decimal // midway between them
	States       int
}

// CheckCertify returns an error unless the moments of some degree have a proof to n digits.
func (m Method) CheckCertify(moment, n int) error {
	switch {
	case n < 2 || n > MostCertifiedDigits:
		return model.Invalid("Digits", "must be from 2 to %d for a certificate, not %d", MostCertifiedDigits, n)
	case moment%2 == 1:
		return model.Invalid("Certify",
			"cannot go with an odd `Moment`, since the proof needs moments that are never negative")
	case m.IsTruncated():
		return model.Invalid("Certify",
			"cannot go with `Order`, since the proof needs the moments of a real filter, and an order drops some")
	}
	return method.CheckMoment(moment)
}

// Certify returns a certificate for the moments of an even degree, whose step sizes are a
// unit of the n-th digit from beta_max.
func (m Method) Certify(ctx context.Context, moment, n int) (Certificate, error) {
	if err := m.CheckCertify(moment, n); err != nil {
		return Certificate{}, err
	}
	r, err := m.exactRecursion(CertifyJob())
	if err != nil {
		return Certificate{}, err
	}
	var seeds [][]moments.Var
	needed := r.Dependencies(slices.Concat(r.Errors, r.Deviations))
	for v, variable := range r.Variables {
		if variable.Kind == moments.State && needed[v] {
			seeds = append(seeds, slices.Repeat([]moments.Var{moments.Var(v)}, moment))
		}
	}
	s, err := m.system(ctx, CertifyJob(), r.Homogeneous(), seeds)
	if err != nil {
		return Certificate{}, err
	}
	if err := m.checkStableFromZero(ctx, CertifyJob(), moment); err != nil {
		return Certificate{}, err
	}
	stability, err := m.StabilityTo(ctx, n, moment, nil, nil)
	if err != nil {
		return Certificate{}, err
	}
	claim := claimAround(stability.BetaMax, n)
	if err := formula.Certify(ctx, s, seeds, claim, m.Reporter("proving the bound")); err != nil {
		return Certificate{}, err
	}
	lower, upper := model.Rational(claim.Lower), model.Rational(claim.Upper)
	return Certificate{lower, upper, stability.BetaMax, stability.States}, nil
}

// claimAround claims the neighbours of a decimal of n digits, with a power of ten as the anchor.
func claimAround(betaMax Decimal, n int) formula.Claim {
	decade := func(exponent int) *big.Rat {
		r, _ := new(big.Rat).SetString(fmt.Sprint("1e", exponent))
		return r
	}
	middle, _ := new(big.Rat).SetString(string(betaMax))
	exponent := int(math.Log10(model.Rational(middle).Float())) + 1
	for decade(exponent).Cmp(middle) > 0 {
		exponent--
	}
	unit := decade(exponent - n + 1)
	c := formula.Claim{
		Anchor: decade(exponent), Lower: new(big.Rat).Sub(middle, unit), Upper: new(big.Rat).Add(middle, unit),
	}
	if c.Anchor.Cmp(c.Lower) > 0 {
		c.Anchor = decade(exponent - 1)
	}
	return c
}
