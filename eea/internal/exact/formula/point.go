package formula

import (
	"math/rand/v2"
	"slices"

	"eea/eea/internal/exact/ring"
	"eea/monomial"
)

// dice give numbers modulo a prime, which seem random and depend only on that.
type dice struct {
	source *rand.Rand
	prime  uint64
}

func newDice(m *ring.Modular) dice {
	prime := m.Prime().Uint64()
	return dice{rand.New(rand.NewPCG(prime, 1)), prime}
}

func (d dice) roll(n int) []uint64 {
	values := make([]uint64, n)
	for i := range values {
		values[i] = d.source.Uint64N(d.prime)
	}
	return values
}

// powersAt returns the value of each power of some symbols, given theirs.
func powersAt(m *ring.Modular, symbols []monomial.Symbol, point []uint64) func(monomial.Power) uint64 {
	return func(w monomial.Power) uint64 {
		return m.Pow(point[slices.Index(symbols, w.Symbol)], uint64(w.Exponent))
	}
}
