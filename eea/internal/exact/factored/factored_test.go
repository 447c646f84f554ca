package factored

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"eea/eea/internal/exact/formula"
	"eea/moments"
	"eea/monomial"
)

func symbol(name string) monomial.Poly {
	return monomial.Symbol{Name: name, Index: monomial.NoIndex}.Poly()
}

func TestFractionsAreWrittenShortly(t *testing.T) {
	n, beta, p, q := monomial.Int, moments.Beta().Poly(), symbol("p"), symbol("q")
	line := func(constant, slope int64, x monomial.Poly) monomial.Poly { return n(constant).Add(n(slope).Mul(x)) }
	three := line(1, -1, p).Mul(line(2, 1, q)).Mul(line(1, 1, beta.Mul(p.Add(q))))
	for want, f := range map[string][2]monomial.Poly{
		"0":                                  {{}, n(1)},
		"0.01*beta / (2 - 3*beta)":           {beta, line(200, -300, beta)},
		"-2*p / (3*q^2)":                     {n(-2).Mul(p), n(3).Mul(q).Mul(q)},
		"1 / (3*(1 + p)^3)":                  {n(1), n(3).Mul(line(1, 1, p).Pow(3))},
		"10000*(1.2345 - 0.0007*beta)":       {line(12345, -7, beta), n(1)},
		"(1 - p)*(2 + q)*(1 + beta*(p + q))": {three, n(1)},
	} {
		got, err := Fraction(t.Context(), formula.Fraction{Numerator: f[0], Denominator: f[1]})
		if err != nil || got.String() != want {
			t.Errorf("got %v, %v, want %s", got, err, want)
		}
	}
}

// multipliedOut returns a sum that has no quotient as a polynomial.
func multipliedOut(s Sum) (sum monomial.Poly) {
	for _, p := range s {
		term := monomial.Constant(p.Coefficient)
		for _, f := range p.Above {
			base := f.Symbol.Poly()
			if f.Sum != nil {
				base = multipliedOut(f.Sum)
			}
			term = term.Mul(base.Pow(f.Exponent))
		}
		sum = sum.Add(term)
	}
	return sum
}

func TestFactorsMultiplyOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The last two are different symbols that print alike.
	symbols := []monomial.Poly{moments.Beta().Poly(), symbol("p"), symbol("b0"), monomial.Symbol{Name: "b"}.Poly()}
	for range 40 {
		p := monomial.Constant(big.NewRat(random.Int64N(2000)-999, 7))
		for range 3 {
			var factor monomial.Poly
			for range 2 + random.IntN(2) {
				term := monomial.Int(random.Int64N(7) - 3)
				factor = factor.Add(term.Mul(symbols[random.IntN(len(symbols))].Pow(random.IntN(3))))
			}
			p = p.Mul(factor.Pow(1 + random.IntN(2)))
		}
		got, err := Polynomial(t.Context(), p)
		if err != nil || !multipliedOut(got).Equal(p) {
			t.Errorf("%v became %v, %v", p, got, err)
		}
	}
}
