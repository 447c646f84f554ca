package formula

import (
	"errors"
	"math/big"
	"testing"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/moments"
	"eea/monomial"
)

func integers(cs ...int64) (p Integers) {
	for _, c := range cs {
		p = append(p, big.NewInt(c))
	}
	return p
}

func TestRootless(t *testing.T) {
	for _, c := range []struct {
		p    Integers
		end  *big.Rat
		want bool
	}{
		{integers(7), big.NewRat(5, 1), true},
		{integers(2, -3), big.NewRat(666, 1000), true},
		{integers(2, -3), big.NewRat(2, 3), false},
		{integers(2, -3), big.NewRat(1, 1), false},
		{integers(1, -6, 9), big.NewRat(1, 1), false},                // a double root at 1/3
		{integers(1, -4, 4), big.NewRat(1, 1), false},                // and where the halves meet
		{integers(110889, -666000, 999999), big.NewRat(1, 1), false}, // two roots close together
		{integers(110890, -666000, 1000000), big.NewRat(1, 1), true}, // 0.333 +- 0.001i
	} {
		if got, err := c.p.rootless(t.Context(), c.end); got != c.want || err != nil {
			t.Errorf("%v up to %v: got %v, %v", c.p, c.end, got, err)
		}
	}
}

func TestLiftPassesOverBadPrimes(t *testing.T) {
	var primes ring.Primes
	first, second := primes.Next().Prime(), primes.Next().Prime()
	long, _ := new(big.Rat).SetString("-123456789012345678901234567890123456789/98765432109876543210987654321")
	want := []*big.Rat{long, new(big.Rat), new(big.Rat).SetFrac(big.NewInt(1), second), new(big.Rat).SetInt(first)}
	j := &job{ctx: t.Context(), progress: func(float64) {}}
	got, err := j.lift(1, func(int) error { return nil }, func(m *ring.Modular) ([][]uint64, error) {
		return [][]uint64{trimmed(reduced(m, want))}, nil
	})
	if err != nil || len(got[0]) != len(want) {
		t.Fatalf("got %v, %v", got, err)
	}
	for i := range want {
		if got[0][i].Cmp(want[i]) != 0 {
			t.Errorf("got %v, want %v", got[0][i], want[i])
		}
	}
}

// oneTap is w' = w - sign beta u^2 w for Gaussian u. With a sign of 1 it is stable below 2/3.
func oneTap(t *testing.T, sign float64) (*exact.System, [][]moments.Var) {
	b := moments.NewBuilder()
	u := b.Source(moments.Source{Name: "u", Law: moments.Law{Kurtosis: big.NewRat(3, 1)}, Variance: monomial.Int(1)})
	w := b.State("w", moments.Number(1))
	e := b.Define("e", u(0).Times(w))
	b.Update(w, w.Minus(moments.Step().Times(moments.Number(sign), u(0), e)))
	r, err := b.Recursion(e, w)
	if err != nil {
		t.Fatal(err)
	}
	c, err := moments.Close(t.Context(), r, moments.Options{Seeds: r.Powers(2), Order: moments.Unlimited})
	if err != nil {
		t.Fatal(err)
	}
	return exact.NewSystem(c), r.Powers(2)
}

func TestCertifyProvesOnlyWhatIsTrue(t *testing.T) {
	for _, c := range []struct {
		sign                 float64
		anchor, lower, upper int64 // in 3000ths
		true                 bool
	}{
		{1, 300, 1999, 2001, true},
		{1, 300, 2000, 2001, false},
		{1, 300, 2001, 2002, false},
		{1, 300, 1998, 1999, false},
		{1, 2500, 1999, 2001, false},
		{-1, 300, 1999, 2001, false}, // never stable, though f has no pole and is negative
	} {
		s, powers := oneTap(t, c.sign)
		claim := Claim{big.NewRat(c.anchor, 3000), big.NewRat(c.lower, 3000), big.NewRat(c.upper, 3000)}
		err := Certify(t.Context(), s, powers, claim, func(float64) {})
		if c.true && err != nil || !c.true && !errors.Is(err, ErrNotProved) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestVerifyNeedsEveryPrime(t *testing.T) {
	s, powers := oneTap(t, 1)
	state, _ := s.Closure.Node(powers[0]...)
	e, err := newExpansion(t.Context(), s, []int{state}, s.Output(s.Mean(powers...)))
	if err != nil {
		t.Fatal(err)
	}
	verify := func(numerator *big.Int, bits int) error {
		j := &job{ctx: t.Context(), progress: func(float64) {}}
		return j.verify(e, []Ratio{{Integers{numerator}, integers(2, -3)}}, 3, bits)
	}
	impostor := new(big.Int).Add(new(ring.Primes).Next().Prime(), big.NewInt(1))
	if err := errors.Join(verify(big.NewInt(1), 200), verify(impostor, 1)); err != nil {
		t.Errorf("beta f is 1 / (2 - 3 beta), but: %v", err)
	}
	if err := verify(impostor, 70); err != errNotVerified {
		t.Errorf("a ratio that is right at only one prime gives %v", err)
	}
}
