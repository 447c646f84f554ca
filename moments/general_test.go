package moments_test

import (
	"errors"
	"math"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/simulate"
	"eea/moments"
	"eea/monomial"
)

// scalar returns w(k+1) = gain(u) w(k) + beta v(k), whose rho is E gain^2, for a Gaussian u.
func scalar(gain func(b *moments.Builder, u expr) expr) *eea.Analysis {
	b := moments.NewBuilder()
	w := b.State("w", number(1))
	b.Update(w, gain(b, gaussian(b, 1)(0)).Times(w).Plus(beta.Times(gaussian(b, 1)(0))))
	return analyse(must(b.Recursion(w, w)))
}

func leaky(pole float64) *eea.Analysis {
	return scalar(func(_ *moments.Builder, u expr) expr { return number(pole).Minus(beta.Times(u, u)) })
}

// With the gain p - beta u^2, rho is p^2 - 2 p beta + 3 beta^2.
func TestTheStableRangeOfAnyRecursion(t *testing.T) {
	for _, pole := range []float64{0, 0.5, 1, 1.000001, 1.1, 1.2247} { // the window closes at sqrt(3/2)
		s := must(leaky(pole).Stability(t.Context(), eea.StabilityOptions{Steps: []float64{1e-12}}))
		root := math.Sqrt(3 - 2*pole*pole)
		near(t, "beta_max", s.BetaMax, (pole+root)/3, 1e-9)
		near(t, "beta_min", s.BetaMin, max(0, pole-root)/3, 1e-8)
		if pole == 0.5 {
			near(t, "rho at a tiny step", s.Decays[0].Rho(), 0.25, 1e-9)
		}
	}
	window := must(leaky(1.1).Steady(t.Context(), 0.1, 0.3)).States
	near(t, "the MSD in the window", window[1].MSD, 0.09/(1-1.21+0.66-0.27), 1e-12)
	if window[0].Stable {
		t.Errorf("below its window a recursion settles at %v", window[0])
	}
	for name, a := range map[string]*eea.Analysis{
		"too large a pole": leaky(1.23),
		"a mode at 1":      scalar(func(*moments.Builder, expr) expr { return number(1) }),
	} {
		if _, err := a.Stability(t.Context(), eea.StabilityOptions{}); !errors.Is(err, eea.ErrNeverStable) {
			t.Errorf("%s: got %v", name, err)
		}
	}

	always := must(scalar(func(_ *moments.Builder, u expr) expr { return number(0.5).Times(u) }).Steady(t.Context(), 30))
	near(t, "the MSD where no step is unstable", always.States[0].MSD, 900/0.75, 1e-12)
	if !math.IsInf(always.BetaMax, 1) {
		t.Errorf("beta_max is %g where no step is unstable", always.BetaMax)
	}

	// The step is in effect beta (c - beta), which passes 2/3 only in a narrow gap.
	const c = 1.634
	gap := scalar(func(_ *moments.Builder, u expr) expr {
		return number(1).Minus(beta.Times(number(c).Minus(beta), u, u))
	})
	got := must(gap.Stability(t.Context(), eea.StabilityOptions{})).BetaMax
	near(t, "the bound below a gap", got, (c-math.Sqrt(c*c-8.0/3))/2, 1e-9)
}

func TestBestStepsBesideModesThatAreNotSlow(t *testing.T) {
	a := analysisOf("fading")
	best := must(a.BestStep(t.Context())).States[0]
	for _, other := range must(a.Steady(t.Context(), 0.999*best.Beta, 1.001*best.Beta)).States {
		if other.MSD <= best.MSD {
			t.Errorf("the MSD at %g is below that at the best step, %g", other.Beta, best.Beta)
		}
	}
	best = must(analyse(diffusion(moments.NewBuilder(), 2, 2)).BestStep(t.Context())).States[0]
	near(t, "the least MSE of two nodes", best.MSE, 0.02, 1e-9)
	if best.Beta != 0 || best.MSD != 0 {
		t.Errorf("two nodes are best at %+v", best)
	}
}

func parse(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

func TestDigitsAllowForCancellation(t *testing.T) {
	for name, c := range map[string]struct {
		a    *eea.Analysis
		beta float64
		most int
	}{
		"weights that are no deviations": {analyse(decisionFeedback(moments.NewBuilder(), 1e-8)), 0.05, 6},
		"momentum at a tiny step":        {analysisOf("momentum"), 1e-10, 6},
		"a cycle at a tiny step":         {analysisOf("block"), 1e-10, 10},
	} {
		got := must(c.a.Steady(t.Context(), c.beta)).States[0]
		want := must(c.a.PreciseSteady(t.Context(), 15, model.Float(c.beta))).States[0]
		near(t, name+": the MSE", got.MSE, parse(string(want.MSE)), math.Pow10(-got.Digits))
		near(t, name+": the MSD", got.MSD, parse(string(want.MSD)), math.Pow10(-got.Digits))
		if got.Digits > c.most || got.Digits < 2 {
			t.Errorf("%s: %d digits", name, got.Digits)
		}
	}
	a := analyse(decisionFeedback(moments.NewBuilder(), 1e-10))
	if digits := must(a.Curve(t.Context(), eea.Constant(0.2), 1000)).Digits; digits > 4 {
		t.Errorf("a curve that falls to 1e-10 of its terms has %d digits", digits)
	}
}

func TestOneStepRules(t *testing.T) {
	// The next MSD is 1 - 2 m + 3 m^2 + beta^2 for m = beta^2, which is least at m = 1/6.
	quartic := scalar(func(_ *moments.Builder, u expr) expr { return number(1).Minus(beta.Times(beta, u, u)) })
	curve := must(quartic.Curve(t.Context(), must(quartic.Greedy(eea.NextMSD, 0)), 1))
	near(t, "the best step of a quartic", curve.Beta[0], math.Sqrt(1.0/6), 1e-14)

	blocks := analyse(block(moments.NewBuilder(), 2, 3))
	for k, step := range must(blocks.Curve(t.Context(), must(blocks.Greedy(eea.NextMSD, 0)), 3000)).Beta {
		if (step > 0) != (k%3 == 2) {
			t.Fatalf("block LMS has the step %g at k = %d", step, k)
		}
	}
}

func TestAnErrorThatRestsIsZero(t *testing.T) {
	b := moments.NewBuilder()
	x, w, heard := gaussian(b, 1), b.State("w", number(0.7)), b.Cycle(polys(0.3, 0, 0.9)...)
	b.Update(w, w.Minus(beta.Times(heard(0), x(0), x(1), w)))
	errs := []expr{heard(0).Times(x(1), w), heard(1).Times(heard(0), w)}
	curve := must(analyse(must(b.Measure(errs, []expr{w}))).Curve(t.Context(), eea.Constant(0.1), 300))
	for k, mse := range curve.MSE {
		if (mse == 0) != (k%3 == 1) || curve.Digits < 12 {
			t.Fatalf("the MSE at k = %d is %g, to %d digits", k, mse, curve.Digits)
		}
	}
}

// Where its taps take turns, one tap is LMS that rests in all but one step of the period.
func TestLongPeriods(t *testing.T) {
	const period, step = 70, 0.1
	b := moments.NewBuilder()
	x, turn := gaussian(b, 1)(0), b.Cycle(polys(append(make([]float64, period-1), 1)...)...)(0)
	a := analyse(descend(b, []expr{x}, func(int) expr { return turn.Times(x) }))
	for _, power := range []bool{false, true} {
		s := must(a.Stability(t.Context(), eea.StabilityOptions{Steps: []float64{step}, PowerMethod: power}))
		near(t, "beta_max", s.BetaMax, 2.0/3, 1e-9)
		near(t, "log rho", s.Decays[0].LogRho, math.Log(1-2*step+3*step*step)/period, 1e-7)
	}
}

func TestOddOrdersOfASkewedLaw(t *testing.T) {
	b := moments.NewBuilder()
	x := taps(b.Choice("x", polys(-1, 3), polys(3, 1)), 4, 0)
	r := descend(b, x, func(i int) expr { return x[i] })
	bound := func(order int) float64 {
		return must(analyse(r).AtOrder(order).Stability(t.Context(), eea.StabilityOptions{})).BetaMax
	}
	near(t, "the bound at the highest order", bound(3), bound(-1), 1e-9)
	if math.Abs(bound(3)/bound(2)-1) < 1e-4 || !r.HasOddOrders() {
		t.Errorf("order 3 is taken for order 2")
	}
	if recursionOf("lossy").HasOddOrders() {
		t.Errorf("a skewed sample that no state holds gives odd orders")
	}
}

// With one tap, sign-data LMS has the bound 2 E|u| / E u^2.
func TestTheMeanSizeOfALaw(t *testing.T) {
	const rootTwoOverPi = "0.7978845608028653558798921198687637369517172623298693153318516593"
	for law, want := range map[model.Law]string{
		model.Gaussian: rootTwoOverPi,
		model.Laplace:  "0.7071067811865475244008443621048490392848359376884740365883398690", // sqrt(1/2)
		model.Uniform:  "0.8660254037844386467637231707529361834714026269051903140279034897", // sqrt(3/4)
		model.PAM4:     "0.8944271909999158785636694674925104941762473438446102897083588982", // sqrt(4/5)
	} {
		b := moments.NewBuilder()
		b.Digits = 70
		x := source(b, "u", law, 1)(0)
		r := descend(b, []expr{x}, func(int) expr { return number(2).Times(b.Sign(x)) })
		got := string(must(analyse(r).PreciseStability(t.Context(), 64, eea.StabilityOptions{})).BetaMax)
		if got != want || !r.Rounded {
			t.Errorf("%s: E|u| is %s, want %s", law, got, want)
		}
	}
}

func TestTheRecurrenceOfASizeKeepsItsDigits(t *testing.T) {
	for _, law := range []model.Law{model.Gaussian, model.WithKurtosis(model.Float(1.001)), "kurtosis=100"} {
		var links [2][]*big.Rat
		for i, digits := range []int{30, 300} {
			b := moments.NewBuilder()
			b.Digits = digits
			links[i] = signData(b, law, 1).Sources[0].Law.Recurrence(16)
		}
		ratio := new(big.Rat).Quo(links[0][16], links[1][16])
		if gap, _ := ratio.Sub(ratio, big.NewRat(1, 1)).Float64(); math.Abs(gap) > 1e-28 {
			t.Errorf("%s: the last link is out by %g", law, gap)
		}
	}
}

// One tap that hears a share 1 - p of its errors has A = 1 + (1 - p) (3 beta^2 - 2 beta).
func TestALawMayHoldSymbols(t *testing.T) {
	p, step := monomial.Symbol{Name: "p", Index: monomial.NoIndex}.Poly(), moments.Beta().Poly()
	heard := monomial.Int(1).Add(p.Neg())
	want := monomial.Int(1).Add(heard.Mul(step).Mul(step.Mul(monomial.Int(3)).Add(monomial.Int(-2))))
	for _, order := range []int{-1, 2} {
		s, err := analyse(lossy(moments.NewBuilder(), 1, p)).AtOrder(order).Build(t.Context(), eea.BuildOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Poly(s.Row(0).Entries[0].Value); !got.Equal(want) {
			t.Errorf("order %d: A is %v, want %v", order, got, want)
		}
	}
}

// Where the regressor is 0 the divisor is eps, and the update is still 0.
func TestATinyDivisorCostsNoDigits(t *testing.T) {
	b := moments.NewBuilder()
	a := analyse(normalised(b, taps(source(b, "u", model.Binary, 1).Filter(number(1), number(1)), 2, 0), 1e-12))
	want := must(a.PreciseSteady(t.Context(), 15, model.Float(0.5))).States[0]
	near(t, "the MSD", must(a.Steady(t.Context(), 0.5)).States[0].MSD, parse(string(want.MSD)), 1e-12)
}

func TestTheEstimateOfSeveralSources(t *testing.T) {
	for name, r := range map[string]*moments.Recursion{
		"24 channels":  channels(moments.NewBuilder(), 24, 1),
		"20 nodes":     diffusion(moments.NewBuilder(), 20, 2),
		"2 long nodes": diffusion(moments.NewBuilder(), 2, 5), // too many to be counted one by one
		"a long block": block(moments.NewBuilder(), 2, 16),
		"sign-data":    signData(moments.NewBuilder(), model.Gaussian, 4),
	} {
		o := moments.Options{Seeds: r.Powers(2), Order: moments.Unlimited, MaxMemory: 200 << 20}
		size, _, err := moments.Estimate(r, o)
		if err != nil {
			t.Fatal(name, err)
		}
		if ratio := size.States / float64(must(moments.Close(t.Context(), r, o)).States()); ratio < 1 || ratio > 3 {
			t.Errorf("%s: the estimate is %g times the size", name, ratio)
		}
	}
}

func TestRunsFollowTheMoments(t *testing.T) {
	for _, name := range []string{"sign-data", "block", "lossy", "diffusion", "normalised"} {
		const step, steps = 0.05, 8
		r := recursionOf(name)
		want := must(analyse(r).Curve(t.Context(), eea.Constant(step), steps))
		s, err := simulate.FromRecursion(r, simulate.Options{Trials: 20_000, Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		got, err := s.Curves(t.Context(), steps, simulate.Constant(step)...)
		if err != nil {
			t.Fatal(err)
		}
		for k, mse := range got[0].MSE {
			near(t, name+": the simulated MSE", mse.Mean, want.MSE[k], 5*mse.Stderr/want.MSE[k])
			msd := got[0].MSD[k]
			near(t, name+": the simulated MSD", msd.Mean, want.MSD[k], 1e-12+5*msd.Stderr/want.MSD[k])
		}
	}
}

func TestParticlesFindTheExactBound(t *testing.T) {
	skewed := moments.NewBuilder()
	x := taps(skewed.Choice("x", polys(-1, 0, 3), polys(3, 4, 1)), 2, 0)
	cases := map[string]*moments.Recursion{"skewed": descend(skewed, x, func(i int) expr { return x[i] })}
	if os.Getenv("EEA_SLOW") != "" {
		cases["sign of Laplace"] = signData(moments.NewBuilder(), model.Laplace, 2)
		for _, name := range []string{"sign-data", "block", "partial", "lossy", "diffusion", "normalised", "dfe"} {
			cases[name] = recursionOf(name)
		}
	}
	for name, r := range cases {
		want := must(analyse(r).Stability(t.Context(), eea.StabilityOptions{})).BetaMax
		a := must(eea.FromRecursion(r, eea.Options{Method: eea.Particles, Tolerance: 0.03}))
		got := must(a.Stability(t.Context(), eea.StabilityOptions{}))
		t.Log(name, want, got.BetaMax, got.Interval)
		near(t, name+": the estimate", got.BetaMax, want, 0.03)
	}
}

func TestBuilderSaysWhyNothingCloses(t *testing.T) {
	sum := func(x signal, n int) expr { return moments.Sum(taps(x, n, 0)...) }
	squared := func(e expr) expr {
		for range 60 {
			e = e.Times(e)
		}
		return e
	}
	for want, c := range map[string]struct {
		is    error
		value func(b *moments.Builder, w expr) expr
	}{
		"not affine":      {moments.ErrNoClosure, func(_ *moments.Builder, w expr) expr { return w.Times(w) }},
		"sign of a state": {moments.ErrNoClosure, func(b *moments.Builder, w expr) expr { return b.Sign(w) }},
		"of the step":     {moments.ErrNoClosure, func(b *moments.Builder, _ expr) expr { return b.Sign(beta) }},
		"is continuous": {moments.ErrNoClosure, func(b *moments.Builder, _ expr) expr {
			return b.Sign(sum(gaussian(b, 1), 2))
		}},
		"on 40 samples": {moments.ErrTooLarge, func(b *moments.Builder, _ expr) expr {
			return b.Sign(sum(source(b, "u", model.Binary, 1), 40))
		}},
		"has terms": {moments.ErrTooLarge, func(b *moments.Builder, _ expr) expr {
			return squared(sum(gaussian(b, 1), 100))
		}},
		"factors": {moments.ErrTooLarge, func(*moments.Builder, expr) expr { return squared(beta) }},
		"t has":   {moments.ErrTooLarge, func(*moments.Builder, expr) expr { return squared(number(3)) }},
		"phases": {moments.ErrTooLarge, func(b *moments.Builder, _ expr) expr {
			return b.Cycle(polys([]float64{29: 1}...)...)(0).Plus(b.Cycle(polys([]float64{30: 1}...)...)(0))
		}},
		"division by zero": {nil, func(b *moments.Builder, _ expr) expr {
			return b.Function("f", invert, sum(source(b, "u", model.Binary, 1), 2))
		}},
		"negative weight": {nil, func(b *moments.Builder, _ expr) expr {
			return b.Choice("c", polys(0, 1), polys(-1, 2))(0)
		}},
	} {
		b := moments.NewBuilder()
		b.Share("t", c.value(b, b.State("w", number(1))))
		if err := b.Err(); err == nil || !strings.Contains(err.Error(), want) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
