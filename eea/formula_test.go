package eea_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"eea/eea"
	"eea/eea/internal/exact/formula"
	"eea/eea/internal/precise"
	"eea/eea/model"
)

func ratioAt(r formula.Ratio, beta model.Number) model.Number {
	value := r.Numerator.At(beta.Rat())
	return model.Rational(value.Quo(value, r.Denominator.At(beta.Rat())))
}

// These are equations (31) and (32) of Lara, Haddad and Tarrataca, with all their digits.
func TestPublishedFormulas(t *testing.T) {
	a := exactCase{model: sized(1, 2, 2)}.analysis(t)
	const want = "{[327610000 -1326024100 2916081000 -10054733715 5144466978 11542898520 -6198727824] " +
		"[18100000000 -81541500000 175932000000 -556387380000 0 765275040000]}"
	if got := fmt.Sprint(noError(a.Formulas(t.Context()))(t).MSE); got != want {
		t.Errorf("got %s", got)
	}
	ia := noError(a.AtOrder(0).Formulas(t.Context()))(t).MSE
	number := func(x float64) *big.Rat { return model.Float(x).Rat() }
	for _, beta := range model.Numbers(0.01, 0.1, 0.3) { // which fix a ratio of two lines
		below := new(big.Rat).Sub(number(3.62), new(big.Rat).Mul(number(9.8283), beta.Rat()))
		want := new(big.Rat).Mul(number(0.05929741), beta.Rat())
		if want.Add(want.Quo(want, below), number(0.0181)); ratioAt(ia, beta).Rat().Cmp(want) != 0 || len(ia.Numerator)+len(ia.Denominator) != 4 {
			t.Errorf("IA gives %v", ia)
		}
	}
}

func TestFormulasEqualSteadyStates(t *testing.T) {
	for name, c := range exactCases() {
		t.Run(name, func(t *testing.T) {
			a, random := c.analysis(t), rand.New(rand.NewPCG(1, uint64(len(name))))
			f := noError(a.Formulas(t.Context()))(t)
			steps := model.Numbers(f.BetaMax*random.Float64(), f.BetaMax*random.Float64(), f.BetaMax*1e-20)
			rough, fine := noError(a.Steady(t.Context(), model.Floats(steps[:2])...))(t), noError(a.PreciseSteady(t.Context(), 60, steps...))(t)
			for i, beta := range steps {
				mse, msd := rounded(ratioAt(f.MSE, beta), 60), rounded(ratioAt(f.MSD, beta), 60)
				if got := fine.States[i]; got.MSE != mse || got.MSD != msd {
					t.Errorf("got %v, and from the formulas %s, %s", got, mse, msd)
				}
				if i < len(rough.States) {
					checkDecimal(t, "the MSE", mse, rough.States[i].MSE, 1e-9)
					checkDecimal(t, "the MSD", msd, rough.States[i].MSD, 1e-9)
				}
			}
		})
	}
}

// longDivision returns n terms of a ratio's series, from beta^first up.
func longDivision(r formula.Ratio, first, n int) (terms []*big.Rat) {
	above, below := r.Numerator.Rats(), r.Denominator.Rats()[-first:]
	for k := range n {
		term := new(big.Rat)
		if k < len(above) {
			term.Set(above[k])
		}
		for i := 1; i <= k && i < len(below); i++ {
			term.Sub(term, new(big.Rat).Mul(below[i], terms[k-i]))
		}
		terms = append(terms, term.Quo(term, below[0]))
	}
	return terms
}

// A series is found at a limited order, and the formulas without one.
func TestSeriesAreThoseOfTheFormulas(t *testing.T) {
	for name, c := range exactCases() {
		a := c.analysis(t)
		f := noError(a.Formulas(t.Context()))(t)
		for _, n := range []int{1, 2, 3, 5, 7, 20} {
			s := noError(a.Series(t.Context(), n))(t)
			want := precise.Series{First: s.First, MSE: longDivision(f.MSE, s.First, n), MSD: longDivision(f.MSD, s.First, n)}
			if fmt.Sprint(s.Series) != fmt.Sprint(want) || (s.First == -1) != (name == "drift") {
				t.Errorf("%s: got %v, want %v", name, s, want)
			}
		}
	}
}

func TestCertificatesHoldTheBound(t *testing.T) {
	for name, c := range exactCases() {
		if c.options.Order > 0 {
			continue
		}
		a, moment := c.analysis(t), 2
		if name == "binary" {
			moment = 4
		}
		got := noError(a.Certify(t.Context(), moment, 6))(t)
		want := noError(a.Stability(t.Context(), eea.StabilityOptions{Moment: moment}))(t).BetaMax
		if lower, upper := got.Lower.Float(), got.Upper.Float(); !(lower < want && want < upper && math.Log(upper/lower) < 2.1e-5) {
			t.Errorf("%s: got %v around %v", name, got, want)
		}
	}
}

func rounded(x model.Number, n int) eea.Decimal { return precise.Rounded(x, n) }
