package formula

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/moments"
	"eea/monomial"
)

// A Claim is that a filter is stable at every step size in (0, Lower], and
// not at Upper. Anchor is any step size in (0, Lower], and is best a short fraction.
type Claim struct{ Anchor, Lower, Upper *big.Rat }

// ErrNotProved says that a step of a proof failed. The claim may still be true.
var ErrNotProved = errors.New("the proof failed")

// Certify proves a claim in exact arithmetic. The system must be the exact moments of a
// recursion with nothing to drive it, closed from powers, which holds the same even power
// of each state variable.
//
// Let m(k) be the sum of the means of those powers at step k, summed also over the starts
// at each unit vector. The filter is stable if and only if the sum of m(k) is
// finite. docs/exact-results.md shows that these three checks then suffice:
//
//  1. At the anchor, the sum of m(k) z^k has no pole for z in (0, 1].
//  2. The ratio f(beta), which is the sum of m(k) wherever that is finite, has no pole in (0, Lower].
//  3. f(Upper) is negative.
func Certify(ctx context.Context, s *exact.System, powers [][]moments.Var, c Claim, progress func(float64)) error {
	if c.Anchor.Sign() <= 0 || c.Anchor.Cmp(c.Lower) > 0 {
		return fmt.Errorf("%w: its anchor is not between 0 and the lower step size", ErrNotProved)
	}
	var source []int
	for _, power := range powers {
		state, _ := s.Closure.Node(power...)
		source = append(source, state)
	}
	outputs := s.Output(s.Mean(powers...))
	e, err := newExpansion(ctx, s, source, outputs)
	if err != nil {
		return err
	}
	j := &job{ctx: ctx, progress: progress}
	inBeta, err := j.cramer(s, moments.Beta().Poly())
	if err != nil {
		return err
	}
	inBeta.degree += e.depth // for the power of beta in an expansion
	inZ, err := j.cramer(s, monomial.Constant(c.Anchor))
	if err != nil {
		return err
	}
	inZ.degree = s.States()
	steps := history{s, c.Anchor, source, outputs[0]}
	if err := affordable(proofWork(e, inBeta) + proofWork(steps, inZ)); err != nil {
		return err
	}
	f, err := j.prove(e, inBeta, len(powers))
	if err != nil {
		return err
	}
	h, err := j.prove(steps, inZ, len(powers))
	if err != nil {
		return err
	}
	progress(-1)
	if rootless, err := h.Denominator.rootless(ctx, big.NewRat(1, 1)); !rootless {
		return cmp.Or(err, notProved("was not shown to be stable at", c.Anchor))
	}
	if rootless, err := f.Denominator.rootless(ctx, c.Lower); !rootless {
		return cmp.Or(err, notProved("may lose its stability below", c.Lower))
	}
	if c.Upper.Sign() <= 0 || f.Numerator.At(c.Upper).Sign()*f.Denominator.At(c.Upper).Sign() >= 0 {
		return notProved("was not shown to be unstable at", c.Upper)
	}
	return nil
}

func notProved(doubt string, beta *big.Rat) error {
	return fmt.Errorf("%w: the filter %s %s", ErrNotProved, doubt, monomial.FormatRat(beta))
}

// proofWork is about the work of prove, for a ratio that is half as large as its limits.
func proofWork(g generator, l limits) float64 {
	return work(g, 1.5*float64(l.bits)/ring.PrimeBits, 3*l.degree/2)
}

// prove returns the ratio N/D that is the series of a generator, whose output is the sum
// of some states. With that sum as P/Q, it verifies D P - N Q = 0 modulo primes whose
// product is larger than any coefficient of that can be.
func (j *job) prove(g generator, l limits, states int) (Ratio, error) {
	ratios, err := j.guess(g, l)
	if err != nil {
		return Ratio{}, err
	}
	size := new(big.Int)
	for _, c := range slices.Concat(ratios[0].Numerator, ratios[0].Denominator) {
		size.Add(size, new(big.Int).Abs(c))
	}
	return ratios[0], j.verify(g, ratios, l.degree, l.bits+bits.Len(uint(states))+size.BitLen())
}

// A history is the generator of the series whose coefficient k is an output at step k.
type history struct {
	system *exact.System
	beta   *big.Rat
	source []int // the states that start at 1
	output int
}

func (h history) start(ctx context.Context, m *ring.Modular) (func([]uint64) error, error) {
	a := exact.NewOperator(h.system, m)
	y := make([]uint64, h.system.States())
	a.SetStep(m.Rat(h.beta))
	for _, state := range h.source {
		y[state] = m.One()
	}
	return func(terms []uint64) error {
		terms[0] = a.Row(h.output, y)
		return a.Step(ctx, y, y)
	}, nil
}

func (history) count() int { return 1 }

func (h history) cost() float64 { return float64(h.system.Entries() + 3*h.system.Nodes()) }
