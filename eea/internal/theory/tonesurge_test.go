package theory

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
)

type toneResult struct {
	method.Stability
	report.Basis
}

func toneStability(t *testing.T, m model.Model, steps ...float64) toneResult {
	tone := NewToneMethod(method.Subject{Model: &m}, false)
	s := must(tone.Stability(t.Context(), method.Need{Moment: 1, Steps: steps}))
	return toneResult{s, tone.Basis()}
}

// checkTone holds a bound to 9 digits, and rates at some shares of it to the digits they claim.
func checkTone(t *testing.T, c toneCase, shares ...float64) {
	const phases = 8
	const lastDigit = 5e-10 // half of the ninth digit of a number that starts with 9
	found := toneStability(t, c.model())
	bound := found.BetaMax
	if found.Standing != report.Exact {
		t.Fatalf("%g is an %s", bound, found.Standing)
	}
	if c.exceeds(bound*(1-lastDigit), 0, phases) {
		t.Errorf("the filter grows below %.12g", bound)
	}
	if !c.exceeds(bound*(1+lastDigit), 0, phases) {
		t.Errorf("the filter does not grow above %.12g", bound)
	}
	steps := each(shares, func(share float64) float64 { return share * bound })
	for _, d := range toneStability(t, c.model(), steps...).Decays {
		margin := 0.5 * math.Pow10(-d.Digits) * math.Abs(d.LogRho)
		isOutside := c.n > 2 && c.leak > 0 && d.LogRho == math.Log1p(-d.Beta*c.leak)
		isRight := !c.exceeds(d.Beta, d.LogRho+margin, phases) &&
			(isOutside || c.exceeds(d.Beta, d.LogRho-margin, phases))
		if !isRight || d.Digits != method.DecayDigits {
			t.Errorf("the rate %+v is wrong", d)
		}
	}
}

func TestToneThroughASurge(t *testing.T) {
	for _, c := range []toneCase{
		{3, 1, 1000, 2, 0, nil},
		{3, 249, 500, 1, 0.1, nil},
		{40, 99, 200, 0.3, 0.001, nil},
		{2, 1, 401, 1, 0.01, nil},
		{1, 499, 1000, 3, 0.2, nil},
		{16, 1, 200, 1, 0, []float64{1, -0.3}}, // doubles are wrong only in the last digit
		{3, 1, 1000, 2, 0, []float64{0, 1, 0.5}},
		{2, 1, 500, 1, 0, []float64{1, 0.1}},
		{4, 249, 500, 1, 0.05, []float64{1, -0.2, 0.05}},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) { checkTone(t, c, 0.001, 0.97, 1.01) })
	}
}

func TestToneOnsetMatchesARun(t *testing.T) {
	for _, c := range []toneCase{{3, 1, 1000, 2, 0, nil}, {3, 249, 500, 1, 0.1, nil}} {
		bound := must(must(NewTone(c.model())).Bound(t.Context()))
		if c.overflows(0.98*bound.Onset) || !c.overflows(1.02*bound.Onset) {
			t.Errorf("%v does not start to diverge at the onset of %+v", c, bound)
		}
	}
	mild := toneCase{40, 99, 200, 0.3, 0.001, nil}
	found := toneStability(t, mild.model())
	if len(found.Notes) > 0 || mild.overflows(0.99*found.BetaMax) {
		t.Errorf("a mild surge diverges below %g, or has the notes %v", found.BetaMax, found.Notes)
	}
}

func TestToneRateAtAStepThatWipesOut(t *testing.T) {
	// Two steps of 1 leave nothing of the weights, so the last bits of the axes decide the rate.
	found := toneStability(t, toneCase{2, 1, 4, 1, 0, nil}.model(), 1)
	if d := found.Decays[0]; found.Standing != report.Exact || d.Digits > 1 {
		t.Errorf("the rate is %+v, and the basis %+v", d, found.Basis)
	}
}

func TestToneSurgeTooCostly(t *testing.T) {
	// Its surge at the bound, which is near 4/3, would take over 10,000 bits for 50,000 steps.
	found := toneStability(t, toneCase{3, 1, 100000, 1, 0, nil}.model(), 1.3)
	var codes []string
	for _, assumption := range found.Assumptions {
		codes = append(codes, assumption.Code)
	}
	for _, note := range found.Notes {
		codes = append(codes, note.Code)
	}
	want := []string{"surge_too_costly", "rates_with_rounding", "surge_beyond_rounding"}
	if found.Standing != report.Estimate || !slices.Equal(codes, want) {
		t.Errorf("the basis is %+v", found.Basis)
	}
	if found.BetaMax < found.Contractive || found.BetaMax > 4.0/3 {
		t.Errorf("the estimate is %g", found.BetaMax)
	}
}

func TestToneMethodIsSafeToShare(t *testing.T) {
	m := toneCase{3, 249, 500, 1, 0.1, nil}.model()
	tone := NewToneMethod(method.Subject{Model: &m}, false)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			must(tone.Stability(t.Context(), method.Need{Moment: 2, Steps: []float64{1.3}}))
			if basis := tone.Basis(); basis.Standing != report.Exact || len(basis.Notes) != 1 {
				t.Errorf("the basis is %+v", basis)
			}
		})
	}
	group.Wait()
}

func TestToneBoundIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, m := range []model.Model{toneModel(3, 0.001), toneModel(3, 0.001, 1, 0.1)} {
		if _, err := must(NewTone(m)).Bound(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("the error is %v", err)
		}
	}
}
