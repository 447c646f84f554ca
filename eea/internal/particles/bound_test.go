package particles_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/particles"
	"eea/eea/model"
	"eea/moments"
	"eea/monomial"
)

var (
	gaussian = moments.Law{Kurtosis: big.NewRat(3, 1)}
	uniform  = moments.Law{Kurtosis: big.NewRat(9, 5)}
	laplace  = moments.Law{Kurtosis: big.NewRat(6, 1)}
	binary   = moments.Law{Kurtosis: big.NewRat(1, 1), Levels: 2}
	pam4     = moments.Law{Kurtosis: big.NewRat(41, 25), Levels: 4}
)

// An lms is an LMS filter without noise, whose source has variance 1.
type lms struct {
	taps   int
	law    moments.Law
	colour []float64 // the taps that make the input from the source; nil for white input
	delay  int       // of the error, on its way to the update
}

// problem writes w(k+1) = w(k) - beta X(k-delay) X(k-delay)' w(k-delay).
func (f lms) problem(t *testing.T) particles.Problem {
	t.Helper()
	b := moments.NewBuilder()
	x := b.Source(moments.Source{Name: "u", Law: f.law, Variance: monomial.Int(1)})
	w := make([][]moments.Expr, f.delay+1) // w[d][i] is tap i at time k - d
	for d := range w {
		for i := range f.taps {
			w[d] = append(w[d], b.State(fmt.Sprintf("w%d(k-%d)", i, d), moments.Number(1)))
		}
	}
	var parts []moments.Expr
	for i, tap := range w[f.delay] {
		parts = append(parts, x(i+f.delay).Times(tap))
	}
	e := b.Define("e", moments.Sum(parts...))
	for i, tap := range w[0] {
		b.Update(tap, tap.Minus(moments.Step().Times(x(i+f.delay), e)))
		for d := 1; d < len(w); d++ {
			b.Update(w[d][i], w[d-1][i])
		}
	}
	r, err := b.Recursion(e, w[0]...)
	if err != nil {
		t.Fatal(err)
	}
	p := particles.Problem{Recursion: r, Start: 2 / float64(f.taps)}
	if f.colour != nil {
		taps := model.Sequence{Real: f.colour}
		p.Colours = map[string]particles.Colour{"u": {B: taps, Response: taps}}
		p.Start /= floats.Dot(f.colour, f.colour)
	}
	return p
}

// w(k+1) = (1 - beta) w(k) has the bound 2, and no source in which to try a beat.
func TestBoundOfARecursionWithoutASource(t *testing.T) {
	b := moments.NewBuilder()
	w := b.State("w", moments.Number(1))
	b.Update(w, w.Minus(moments.Step().Times(w)))
	recursion, err := b.Recursion(w, w)
	if err != nil {
		t.Fatal(err)
	}
	p := particles.Problem{Recursion: recursion, Start: 2, MayRing: true}
	r, err := particles.Bound(t.Context(), p, particles.Options{Tolerance: 0.01})
	if err != nil || !(r.Interval[0] <= 2 && 2 <= r.Interval[1]) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestCheckRefusesWhatBoundDoes(t *testing.T) {
	symbolic := lms{taps: 2, law: gaussian}.problem(t)
	symbolic.Recursion.Sources[0].MomentName = "gamma"
	longColour := slices.Repeat([]float64{1}, particles.MostSpan)
	cases := []struct {
		name             string
		problem          particles.Problem
		refused, tooLong bool
	}{
		{"short", lms{taps: 9, law: gaussian}.problem(t), false, false},
		{"long", lms{taps: 1024, law: gaussian}.problem(t), false, false},
		{"symbolic", symbolic, true, false},
		{"past the span", lms{taps: 2, law: gaussian, colour: longColour}.problem(t), true, true},
		{"past the work", lms{taps: 512, law: gaussian, delay: 40}.problem(t), true, true},
	}
	// Bound refuses before it looks at its context, so this stops only the work that it accepts.
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range cases {
		_, want := particles.Bound(cancelled, c.problem, particles.Options{Tolerance: 0.01})
		if errors.Is(want, context.Canceled) {
			want = nil
		}
		for _, start := range []float64{c.problem.Start, 0} {
			c.problem.Start = start
			got := particles.Check(c.problem)
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s, from %v: Check gives %v, and Bound %v", c.name, start, got, want)
			}
			if (got != nil) != c.refused || errors.Is(got, particles.ErrTooLong) != c.tooLong {
				t.Errorf("%s, from %v: Check gives %v", c.name, start, got)
			}
		}
	}
}
