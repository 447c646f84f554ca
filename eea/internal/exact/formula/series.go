package formula

import (
	"context"
	"math"
	"math/big"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
)

// Series returns, for some outputs of the fixed point, n coefficients of their series in beta.
// They start at the power first, which is 0 unless an output has a pole. It calls working now and then.
func Series(
	ctx context.Context, s *exact.System, outputs []int, n int, working func(),
) (lists [][]*big.Rat, first int, _ error) {
	e, err := newExpansion(ctx, s, []int{0}, outputs)
	if err != nil {
		return nil, 0, err
	}
	terms := n + e.depth
	bits := float64(terms) * e.bitsPerPower()
	slow := float64(len(e.slow))
	check := func(primes int) error {
		lifting := 30 * float64(primes) * float64(terms*len(outputs)+100)
		return affordable(float64(primes) * (float64(terms)*e.cost() + slow*slow*slow/3 + lifting))
	}
	const caution = 3 // the estimate is rough, and a refusal should come before the work
	if err := check(2 + caution*int(bits)/ring.PrimeBits); err != nil {
		return nil, 0, err
	}
	j := &job{ctx: ctx, progress: func(float64) { working() }}
	lists, err = j.lift(bits, check, func(m *ring.Modular) ([][]uint64, error) { return expand(ctx, e, m, terms) })
	if err != nil {
		return nil, 0, err
	}
	skipped := e.absentPoles(func(output, term int) bool { return lists[output][term].Sign() == 0 })
	for i := range lists {
		lists[i] = lists[i][skipped:][:n]
	}
	return lists, skipped - e.depth, nil
}

// absentPoles returns how many of the first terms are in a negative power of beta, and 0 in every output.
func (e *expansion) absentPoles(isZero func(output, term int) bool) int {
	for term := range e.depth {
		for output := range e.outputs {
			if !isZero(output, term) {
				return term
			}
		}
	}
	return e.depth
}

// bitsPerPower is about how much longer each coefficient is than the last. A power of beta
// brings an entry and G^-1, which unless G is diagonal has an entry's bits for each weight.
func (e *expansion) bitsPerPower() float64 {
	bits := 0
	for node := range e.system.Closure.Nodes() {
		_, factors := e.system.Row(node)
		for _, factor := range factors {
			value := e.system.Factors[factor].Value
			bits = max(bits, value.Num().BitLen()+value.Denom().BitLen())
		}
	}
	if e.coupled {
		return float64(bits) * math.Sqrt(float64(len(e.slow)))
	}
	return float64(bits + 8)
}
