package factored

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/formula"
	"eea/monomial"
)

// commonDivisor returns the greatest of some polynomials that have no symbol as a common factor. It
// returns 1 if that would take too long to find.
func commonDivisor(ctx context.Context, polys []monomial.Poly) (monomial.Poly, error) {
	slices.SortStableFunc(polys, func(p, q monomial.Poly) int { return len(p.Terms()) - len(q.Terms()) })
	if len(polys[0].Terms()) == 1 {
		return monomial.Int(1), nil
	}
	cofactors, err := formula.Cofactors(ctx, polys...)
	switch {
	case errors.Is(err, exact.ErrOutOfReach), err == nil && polys[0].Equal(cofactors[0]):
		return monomial.Int(1), nil
	case err != nil:
		return monomial.Poly{}, err
	}
	return quotient(polys[0], cofactors[0]), nil
}

// commonPowers returns the highest powers of symbols that divide p.
func commonPowers(p monomial.Poly) (common []monomial.Power) {
	for _, w := range p.Terms()[0].Powers {
		for _, t := range p.Terms() {
			w.Exponent = min(w.Exponent, formula.Exponent(t, w.Symbol))
		}
		if w.Exponent > 0 {
			common = append(common, w)
		}
	}
	return common
}

func product(c *big.Rat, powers []monomial.Power) monomial.Poly {
	p := monomial.Constant(c)
	for _, w := range powers {
		p = p.Mul(w.Symbol.Poly().Pow(w.Exponent))
	}
	return p
}

// quotient returns p / divisor, which must leave no remainder.
func quotient(p, divisor monomial.Poly) monomial.Poly {
	var terms []monomial.Poly
	first := divisor.Terms()[0]
	if len(divisor.Terms()) == 1 {
		for _, t := range p.Terms() {
			terms = append(terms, termOver(t, first))
		}
		return monomial.Sum(terms...)
	}
	for !p.IsZero() {
		term := termOver(p.Terms()[0], first)
		terms = append(terms, term)
		p = p.Add(divisor.Mul(term.Neg()))
	}
	return monomial.Sum(terms...)
}

func termOver(t, divisor monomial.Term) monomial.Poly {
	powers := slices.Clone(t.Powers)
	for i, w := range powers {
		powers[i].Exponent -= formula.Exponent(divisor, w.Symbol)
	}
	return product(new(big.Rat).Quo(t.Coefficient, divisor.Coefficient), powers)
}
