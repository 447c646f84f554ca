package eea_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"testing"

	"eea/eea"
	"eea/eea/model"
	"eea/moments"
)

// sized returns the model (N, M, L) with the default taps, after some changes.
func sized(n, m, l int, changes ...func(*model.Model)) model.Model {
	made := model.New(n)
	made.B, made.A = model.DefaultTaps(m), model.DefaultTaps(l)
	for _, change := range changes {
		change(&made)
	}
	return made
}

// exactCase is a model and a method, for results that need exact arithmetic.
type exactCase struct {
	model   model.Model
	options eea.Options
}

func (c exactCase) analysis(t *testing.T) *eea.Analysis {
	t.Helper()
	a, err := eea.New(c.model, c.options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func exactCases() map[string]exactCase {
	type M = *model.Model
	return map[string]exactCase{
		"white":    {model: sized(3, 1, 1)},
		"coloured": {model: sized(2, 2, 3)},
		"ia":       {sized(4, 3, 2), eea.Options{IA: true}},
		"order":    {sized(3, 2, 2), eea.Options{Order: 2}},
		"binary":   {model: sized(2, 1, 2, func(m M) { m.Input = model.Binary })},
		"pam4":     {model: sized(2, 2, 2, func(m M) { m.Input, m.Noise = model.PAM4, model.Laplace })},
		"scaled":   {model: sized(2, 2, 1, func(m M) { m.Input, m.InputVar = model.Uniform, model.Float(3e-20) })},
		"leak":     {model: sized(2, 2, 2, func(m M) { m.Leak = model.Float(0.1) })},
		"drift":    {model: sized(2, 2, 2, func(m M) { m.DriftVar = model.Float(1e-4) })},
		"short":    {model: sized(2, 2, 1, func(m M) { m.Plant = model.Numbers(1, -0.5, 0.3) })},
		"delay":    {model: sized(2, 1, 2, func(m M) { m.Path = model.Numbers(0, 1) })},
		"path":     {model: sized(1, 2, 1, func(m M) { m.Path, m.PathEstimate = model.Numbers(1, 0.5), model.Numbers(1.1, 0.4) })},
		"sensor":   {model: sized(1, 2, 1, func(m M) { m.Desired, m.SensorVar = model.Numbers(0, 1), model.Float(0.1) })},
		"wiener":   {sized(2, 2, 1, func(m M) { m.Desired = model.Numbers(0, 1) }), eea.Options{IA: true}},
		"nlms":     {model: sized(2, 2, 1, func(m M) { m.Input, m.Algorithm.Name = model.Binary, model.NLMS })},
		"silent":   {model: sized(2, 2, 1, func(m M) { m.NoiseVar = model.Number{} })},
	}
}

func noError[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func exactly(t *testing.T, text eea.Decimal) model.Number {
	t.Helper()
	return noError(model.Parse(string(text)))(t)
}

func checkDecimal(t *testing.T, name string, got eea.Decimal, want, tolerance float64) {
	t.Helper()
	if x := exactly(t, got).Float(); !(math.Abs(x-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %s, and in floating point %v", name, got, want)
	}
}

func TestPreciseResultsExtendFloatingPoint(t *testing.T) {
	for name, c := range exactCases() {
		t.Run(name, func(t *testing.T) {
			a, ctx := c.analysis(t), t.Context()
			beta := model.Float(noError(a.Stability(ctx, eea.StabilityOptions{}))(t).BetaMax / 3)
			rough := noError(a.Stability(ctx, eea.StabilityOptions{Steps: []float64{beta.Float()}}))(t)
			fine := noError(a.PreciseStability(ctx, 25, eea.StabilityOptions{}, beta))(t)
			checkDecimal(t, "beta_max", fine.BetaMax, rough.BetaMax, 1e-9)
			checkDecimal(t, "rho", fine.Decays[0].Rho, rough.Decays[0].Rho(), 1e-7)
			checkDecimal(t, "the time constant", fine.Decays[0].TimeConstant, rough.Decays[0].TimeConstant(), 1e-6)

			state, want := noError(a.PreciseSteady(ctx, 25, beta))(t).States[0], noError(a.Steady(ctx, beta.Float()))(t).States[0]
			checkDecimal(t, "the EMSE", state.EMSE, want.EMSE, 1e-9)

			most := model.Float(2 * beta.Float())
			for _, objective := range []eea.Objective{eea.NextMSD, eea.NextMSE} {
				rule, err := a.Greedy(objective, most.Float())
				precise, preciseErr := a.PreciseCurve(ctx, 25, eea.PreciseRule{Objective: objective, MaxStep: most}, 8)
				if err != nil && preciseErr != nil {
					continue
				}
				curve := noError(a.Curve(ctx, noError(rule, err)(t), 8))(t)
				final := noError(noError(precise, preciseErr)(t).Follow(ctx, func(p eea.PrecisePoint) error {
					checkDecimal(t, "beta", p.Beta, curve.Beta[p.K], 1e-9)
					checkDecimal(t, "the MSE", p.MSE, curve.MSE[p.K], 1e-9)
					return nil
				}))(t)
				checkDecimal(t, "the final MSD", final, curve.FinalMSD, 1e-9)
			}
		})
	}
}

// surd returns (sqrt(n) - 1) / 2.
func surd(n int64) model.Number {
	root := new(big.Float).SetPrec(4000).SetInt64(n)
	r, _ := root.Sub(root.Sqrt(root), big.NewFloat(1)).Rat(nil)
	return model.Rational(r.Quo(r, big.NewRat(2, 1)))
}

func TestPreciseBoundsInClosedForm(t *testing.T) {
	delayed := func(path ...float64) func(*model.Model) {
		return func(m *model.Model) { m.Path = model.Numbers(path...) }
	}
	for name, c := range map[string]struct {
		exactCase
		moment, digits int
		want           model.Number
	}{
		"a real eigenvalue": {exactCase{model: sized(2, 1, 1, delayed(0, 1))}, 2, eea.MostDigits, surd(3)},
		"a complex pair":    {exactCase{sized(1, 1, 1, delayed(0, 0, 1)), eea.Options{IA: true}}, 1, 40, surd(5)},
		"minus one":         {exactCase{model: sized(1, 1, 1)}, 1, 40, model.Float(2)},
		"a crowd":           {exactCase{model: sized(2, 1, 1, func(m *model.Model) { m.InputVar, m.Leak = model.Float(1e-30), model.Float(1) })}, 2, 25, model.Float(2)},
		"a double one":      {exactCase{model: sized(2, 1, 1, func(m *model.Model) { m.Input = model.Binary })}, 2, 40, model.Float(1)},
	} {
		s := noError(c.analysis(t).PreciseStability(t.Context(), c.digits, eea.StabilityOptions{Moment: c.moment}))(t)
		if want := rounded(c.want, c.digits); s.BetaMax != want {
			t.Errorf("%s: got %s, want %s", name, s.BetaMax, want)
		}
	}
}

// Under IA with white Gaussian input, rho is 1 - 2 beta + (N+2) beta^2. At the smaller step
// float64 cannot tell it from its neighbours.
func TestPreciseDecayInClosedForm(t *testing.T) {
	a := exactCase{sized(3, 1, 1), eea.Options{IA: true}}.analysis(t)
	s := noError(a.PreciseStability(t.Context(), 28, eea.StabilityOptions{}, model.Numbers(0.1, 1e-12, 0.4, 1, 0)...))(t)
	for i, want := range [][2]eea.Decimal{
		{"0.8500000000000000000000000000", "6.153129380622035459885132693"},
		{"0.9999999999980000000000050000", "500000000000.7500000000029583"},
		{"1.000000000000000000000000000", ""}, {"4.000000000000000000000000000", ""}, {"1.000000000000000000000000000", ""},
	} {
		if d := s.Decays[i]; d.Rho != want[0] || d.TimeConstant != want[1] {
			t.Errorf("got %v, want %v", d, want)
		}
	}
}

func TestStepsAHairFromTheBound(t *testing.T) {
	for _, name := range []string{"coloured", "binary", "delay", "ia"} {
		a := exactCases()[name].analysis(t)
		bound := exactly(t, noError(a.PreciseStability(t.Context(), 60, eea.StabilityOptions{}))(t).BetaMax).Rat()
		hair := exactly(t, "1e-45").Rat()
		below, above := model.Rational(new(big.Rat).Sub(bound, hair)), model.Rational(new(big.Rat).Add(bound, hair))
		s := noError(a.PreciseSteady(t.Context(), 30, below, above))(t)
		want := rounded(ratioAt(noError(a.Formulas(t.Context()))(t).MSD, below), 30)
		if s.States[0].MSD != want || s.States[1].Stable {
			t.Errorf("%s: got %v, want an MSD of %s and then none", name, s.States, want)
		}
	}
	at := noError(exactCase{model: sized(1, 1, 1)}.analysis(t).PreciseSteady(t.Context(), 30, exactly(t, "2/3")))(t)
	if at.States[0].Stable {
		t.Error("beta_max itself is called stable")
	}
}

func TestPreciseSteadyByIteration(t *testing.T) {
	a, beta := exactCase{model: sized(5, 1, 1)}.analysis(t), model.Float(0.1)
	fine, rough := noError(a.PreciseSteady(t.Context(), 12, beta))(t), noError(a.Steady(t.Context(), 0.1))(t)
	checkDecimal(t, "the MSD", fine.States[0].MSD, rough.States[0].MSD, 1e-10)
	checkDecimal(t, "beta_max", fine.BetaMax, rough.BetaMax, 1e-9)
}

// With one tap, binary input b and no noise, MSD(k) is (1 - beta b^2)^2k.
func TestPreciseCurveThroughCancellation(t *testing.T) {
	a := exactCase{model: sized(1, 1, 1, func(m *model.Model) {
		m.Input, m.B, m.NoiseVar = model.Binary, model.Numbers(0.1), model.Number{}
	})}.analysis(t)
	for beta, want := range map[eea.Decimal]eea.Decimal{
		"100": "0", "100.0000000000000000000000000000000000000000000000003": "7.2900e-304", "1e100": "",
	} {
		c := noError(a.PreciseCurve(t.Context(), 5, eea.PreciseRule{Steps: []model.Number{exactly(t, beta)}}, 3))(t)
		next := 0
		got := noError(c.Follow(t.Context(), func(p eea.PrecisePoint) error {
			if next++; p.K != next-1 {
				t.Errorf("point %d comes in place of %d", p.K, next-1)
			}
			return nil
		}))(t)
		if got != want || next != 3 {
			t.Errorf("at %s: got %s after %d points, want %s", beta, got, next, want)
		}
	}
}

// For w' = w - beta (w - v) and e = w - 0.3 v(k-1), the EMSE is beta / (2 - beta) - 0.6 beta.
func TestPreciseSteadyFindsAnExactZero(t *testing.T) {
	b := moments.NewBuilder()
	v, w := b.Source(eea.Source("v", model.Gaussian, model.Float(1))), b.State("w", moments.Number(1))
	b.Update(w, w.Minus(moments.Step().Times(w.Minus(v(0)))))
	r := noError(b.Recursion(b.Define("e", w.Minus(moments.Number(0.3).Times(v(1)))), w))(t)
	s := noError(noError(eea.FromRecursion(r, eea.Options{}))(t).PreciseSteady(t.Context(), 4, exactly(t, "1/3")))(t).States[0]
	if s.EMSE != "0" || s.MSD != "0.2000" {
		t.Errorf("got %v", s)
	}
}

func TestExactResultsRefuse(t *testing.T) {
	ctx, step := t.Context(), []model.Number{model.Float(0.01)}
	small, large := exactCase{model: sized(2, 1, 1)}.analysis(t), exactCase{model: sized(12, 2, 1)}.analysis(t)
	for i, err := range []error{
		failure(large.PreciseSteady(ctx, 20, step...)), failure(large.Formulas(ctx)), failure(large.Series(ctx, 30)), failure(large.Certify(ctx, 2, 12)),
		failure(small.PreciseCurve(ctx, 20, eea.PreciseRule{Steps: step}, eea.MostIterations)),
	} {
		if !errors.Is(err, eea.ErrOutOfReach) {
			t.Errorf("case %d is out of reach, but gives %v", i, err)
		}
	}
	long := exactCase{sized(30, 1, 1, func(m *model.Model) { m.Desired = model.Numbers(1) }), eea.Options{IA: true}}.analysis(t)
	for i, err := range []error{
		failure(small.PreciseSteady(ctx, 0, step...)), failure(small.PreciseSteady(ctx, 20, model.Float(-1))), failure(long.PreciseSteady(ctx, 20, step...)),
		failure(small.PreciseCurve(ctx, 20, eea.PreciseRule{Steps: model.Numbers(0.1, 0.2)}, 3)), failure(small.PreciseCurve(ctx, 20, eea.PreciseRule{}, 3)),
		failure(small.Series(ctx, 0)), failure(small.Certify(ctx, 3, 12)), failure(small.AtOrder(2).Certify(ctx, 2, 12)),
	} {
		if _, invalid := errors.AsType[*model.InvalidError](err); !invalid {
			t.Errorf("case %d is invalid, but gives %v", i, err)
		}
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	for i, err := range []error{failure(small.PreciseSteady(cancelled, 20, step...)), failure(small.Formulas(cancelled)), failure(small.Certify(cancelled, 2, 12))} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("case %d was cancelled, but gives %v", i, err)
		}
	}
}

func failure[T any](_ T, err error) error { return err }
