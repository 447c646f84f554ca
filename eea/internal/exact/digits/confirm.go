package digits

import (
	"fmt"
	"iter"
	"math/big"
	"slices"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/solver"
)

const (
	checkBits = 64      // by how much the second precision exceeds the first
	mostBits  = 1 << 16 // the highest precision that is tried
)

var errUnconfirmed = fmt.Errorf("%w: results at %d bits still disagree", solver.ErrNotConverged, mostBits)

// precisions gives the first of each pair of precisions to try.
func (n Count) precisions() iter.Seq[int] {
	return func(yield func(int) bool) {
		for bits := n.bits() + 32; bits <= mostBits && yield(bits); bits *= 2 {
		}
	}
}

// agree reports whether two lists have the same numbers, to these digits and the guard.
func (n Count) agree(rough, fine []*big.Float) bool {
	return slices.EqualFunc(rough, fine, func(a, b *big.Float) bool {
		if a == nil || b == nil {
			return a == b
		}
		return a.Cmp(b) == 0 || b.Sign() != 0 && ring.Exponent(new(big.Float).Sub(a, b)) < ring.Exponent(b)-n.bits()
	})
}

func (n Count) formatAll(xs []*big.Float) []Decimal {
	decimals := make([]Decimal, len(xs))
	for i, x := range xs {
		decimals[i] = n.Format(x)
	}
	return decimals
}

// confirm returns the results of a computation once two precisions agree on them.
func (n Count) confirm(compute func(bits int) ([]*big.Float, error)) ([]Decimal, error) {
	for bits := range n.precisions() {
		rough, err := compute(bits)
		if err != nil {
			return nil, err
		}
		fine, err := compute(bits + checkBits)
		if err != nil {
			return nil, err
		}
		if n.agree(rough, fine) {
			return n.formatAll(fine), nil
		}
	}
	return nil, errUnconfirmed
}

// mostWork is the limit on a computation, in products of machine words: some minutes.
const mostWork = 1e11

// overhead is the cost of any operation on big floats, beside its products of words.
const overhead = 100

// stepProducts returns the products in some steps of a system.
func stepProducts(s *exact.System, steps int) float64 {
	return float64(steps) * float64(s.Entries()+s.Nodes()+overhead)
}

// affordable refuses some products at a precision, if they pass the limit.
func affordable(products float64, bits int) error {
	words := float64(bits) / 64
	if most := mostWork / (overhead + words*words); products > most {
		const format = "%w: it needs about %.2g products of %d bits, and the limit is %.2g"
		return fmt.Errorf(format, exact.ErrOutOfReach, products, bits, most)
	}
	return nil
}
