package formula

import (
	"context"
	"math"
	"math/big"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
)

// Series returns, for some outputs of the fixed point, the first n coefficients of their
// series in beta, from that of 1/beta up. It calls working now and then.
func Series(ctx context.Context, s *exact.System, outputs []int, n int, working func()) ([][]*big.Rat, error) {
	e, err := newExpansion(s, []int{0}, outputs)
	if err != nil {
		return nil, err
	}
	bits := float64(n) * e.bitsPerPower()
	slow := float64(len(e.slow))
	check := func(primes int) error {
		lifting := 30 * float64(primes) * float64(n*len(outputs)+100)
		return affordable(float64(primes) * (float64(n)*e.cost() + slow*slow*slow/3 + lifting))
	}
	const caution = 3 // the estimate is rough, and a refusal should come before the work
	if err := check(2 + caution*int(bits)/ring.PrimeBits); err != nil {
		return nil, err
	}
	j := &job{ctx: ctx, progress: func(float64) { working() }}
	return j.lift(bits, check, func(m *ring.Modular) ([][]uint64, error) { return expand(ctx, e, m, n) })
}

// bitsPerPower is about how much longer each coefficient is than the last. A power of beta
// brings an entry and G^-1, which unless G is diagonal has an entry's bits for each weight.
func (e *expansion) bitsPerPower() float64 {
	bits := 0
	entries := 0
	for _, f := range e.system.Factors[:len(e.system.Closure.Factors())] {
		bits = max(bits, f.Value.Num().BitLen()+f.Value.Denom().BitLen())
	}
	for _, column := range e.slowMatrix(new(ring.Primes).Next()) {
		for _, x := range column {
			entries += int(min(x, 1))
		}
	}
	if entries > len(e.slow) {
		return float64(bits) * math.Sqrt(float64(len(e.slow)))
	}
	return float64(bits + 8)
}
