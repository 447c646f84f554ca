package eea_test

import (
	"fmt"
	"strings"
	"testing"

	"eea/eea"
	"eea/eea/model"
	"eea/moments"
)

// A design makes a recursion, given a builder, an input and a noise.
type design func(b *moments.Builder, x, v moments.Signal) (*moments.Recursion, error)

func gaussianSource(b *moments.Builder, name string, variance float64) moments.Signal {
	return b.Source(eea.Source(name, model.Gaussian, model.Float(variance)))
}

// diffusing is a ring of one-tap filters, each of which adapts and then averages with the next.
func diffusing(nodes int) design {
	return func(b *moments.Builder, _, _ moments.Signal) (*moments.Recursion, error) {
		var w, e, adapted []moments.Expr
		for n := range nodes {
			x := gaussianSource(b, fmt.Sprint("x", n), 1).Filter(moments.Number(1), moments.Number(float64(3-nodes)/2))
			w = append(w, b.State(fmt.Sprint("w", n), moments.Number(1)))
			v := gaussianSource(b, fmt.Sprint("v", n), 0.01)
			e = append(e, b.Define(fmt.Sprint("e", n), x(0).Times(w[n]).Plus(v(0))))
			adapted = append(adapted, w[n].Minus(moments.Step().Times(x(0), e[n])))
		}
		for n := range nodes {
			next := adapted[(n+1)%nodes]
			b.Update(w[n], adapted[n].Times(moments.Number(0.75)).Plus(next.Times(moments.Number(0.25))))
		}
		return b.Recursion(e[0], w...)
	}
}

// restlessDesigns are recursions whose states do not all stand still at beta = 0, or leave it slowly.
func restlessDesigns() map[string]design {
	one, beta := moments.Number(1), moments.Step()
	return map[string]design{
		"two nodes":   diffusing(2),
		"three nodes": diffusing(3),
		"momentum": func(b *moments.Builder, x, v moments.Signal) (*moments.Recursion, error) {
			w, last := b.State("w", one), b.State("last", one)
			e := b.Define("e", x(0).Times(w).Plus(v(0)))
			b.Update(w, w.Minus(beta.Times(x(0), e)).Plus(moments.Number(0.3).Times(w.Minus(last))))
			b.Update(last, w)
			return b.Recursion(e, w)
		},
		"fading": func(b *moments.Builder, x, v moments.Signal) (*moments.Recursion, error) {
			w, h := b.State("w", one), b.State("h", moments.Expr{})
			e := b.Define("e", x(0).Times(w).Plus(v(0)))
			change := gaussianSource(b, "q", 1e-4)(0).Minus(moments.Number(0.1).Times(h))
			b.Update(h, h.Plus(change))
			b.Update(w, w.Plus(change).Minus(beta.Times(x(0), e)))
			return b.Recursion(e, w)
		},
		"fixed leak": func(b *moments.Builder, x, v moments.Signal) (*moments.Recursion, error) {
			w := b.State("w", one)
			e := b.Define("e", x(0).Times(w).Plus(v(0)))
			b.Update(w, moments.Number(0.9).Times(w).Plus(moments.Number(0.1)).Minus(beta.Times(x(0), e)))
			return b.Recursion(e, w)
		},
		"squared step with drift": func(b *moments.Builder, x, v moments.Signal) (*moments.Recursion, error) {
			w := b.State("w", one)
			e := b.Define("e", x(0).Times(w).Plus(v(0)))
			b.Update(w, w.Plus(gaussianSource(b, "q", 1e-4)(0)).Minus(beta.Times(beta, x(0), e)))
			return b.Recursion(e, w)
		},
	}
}

func TestExactResultsOfRestlessRecursions(t *testing.T) {
	for name, build := range restlessDesigns() {
		t.Run(name, func(t *testing.T) {
			b := moments.NewBuilder()
			x := gaussianSource(b, "u", 1).Filter(moments.Number(1), moments.Number(0.5))
			r := noError(build(b, x, gaussianSource(b, "v", 0.01)))(t)
			a := noError(eea.FromRecursion(r, eea.Options{}))(t)
			f := noError(a.Formulas(t.Context()))(t)
			beta := model.Rounded(f.BetaMax/3, 3)
			want := noError(a.PreciseSteady(t.Context(), 40, beta))(t).States[0]
			mse, msd := rounded(ratioAt(f.MSE, beta), 40), rounded(ratioAt(f.MSD, beta), 40)
			if mse != want.MSE || msd != want.MSD {
				t.Errorf("the formulas give %s and %s, want %v", mse, msd, want)
			}
			s := noError(a.Series(t.Context(), 5))(t)
			if want := longDivision(f.MSD, s.First, 5); fmt.Sprint(s.MSD) != fmt.Sprint(want) {
				t.Errorf("the series is %v, want %v", s.MSD, want)
			}
			c := noError(a.Certify(t.Context(), 2, 6))(t)
			if !(c.Lower.Float() < f.BetaMax && f.BetaMax < c.Upper.Float()) {
				t.Errorf("got %v around %v", c, f.BetaMax)
			}
		})
	}
}

func libraryAnalysis(t *testing.T, name model.AlgorithmName, taps int) *eea.Analysis {
	m := model.New(taps)
	m.Algorithm.Name = name
	return exactCase{model: m}.analysis(t)
}

// These files use a weight twice, and so w* must cancel across a name.
func TestFilesKeepTheirDigitsAtSmallSteps(t *testing.T) {
	for _, name := range []model.AlgorithmName{"momentum", "diffusion"} {
		a, beta := libraryAnalysis(t, name, 2), model.Float(1e-7)
		want := noError(a.PreciseSteady(t.Context(), 15, beta))(t).States[0].MSD
		checkDecimal(t, string(name), want, noError(a.Steady(t.Context(), beta.Float()))(t).States[0].MSD, 1e-7)
	}
}

// With one tap, sign-data LMS is stable below 2 E|x| = sqrt(8 / pi).
func TestIrrationalConstantsHaveDigitsAndNoFormulas(t *testing.T) {
	const bound = "1.595769121605730711759784239737527473903434524659738630663703318682632"
	a := libraryAnalysis(t, "sign-data", 1)
	if got := noError(a.PreciseStability(t.Context(), 70, eea.StabilityOptions{}))(t).BetaMax; got != bound {
		t.Errorf("got %s", got)
	}
	ctx := t.Context()
	for i, err := range []error{failure(a.Formulas(ctx)), failure(a.Series(ctx, 2)), failure(a.Certify(ctx, 2, 6))} {
		if err == nil || !strings.Contains(err.Error(), "irrational") {
			t.Errorf("result %d gives %v", i, err)
		}
	}
}
