package digits

import (
	"context"
	"math"
	"math/big"

	"eea/eea/internal/exact/ring"
)

// A Bound is beta_max, refined as far as its uses need.
type Bound struct {
	level    *Level
	estimate float64
	pair     *eigenpair // made when first wanted
	crossing *big.Float // in its place, if Newton's method fails
}

// estimateError is more than the relative error of what float64 finds.
const estimateError = 1e-7

// NewBound returns the bound of a level, given its value in float64.
func NewBound(l *Level, estimate float64) *Bound { return &Bound{level: l, estimate: estimate} }

// Affordable refuses some results of the size of the bound's if they would pass the limit on work.
func (b *Bound) Affordable(n Count, results int) error { return b.level.affordable(results, n.bits()) }

// at returns the bound, right to some bits.
func (b *Bound) at(ctx context.Context, bits int) (_ *big.Float, err error) {
	if err := b.level.affordable(1, bits); err != nil {
		return nil, err
	}
	if b.crossing == nil {
		beta, err := b.byNewton(ctx, bits)
		if !newtonFailed(err) {
			return beta, err
		}
		b.crossing = big.NewFloat(b.estimate)
	}
	b.crossing, err = b.level.crossing(ctx, b.crossing, bits)
	return b.crossing, err
}

func (b *Bound) byNewton(ctx context.Context, bits int) (_ *big.Float, err error) {
	if b.pair == nil {
		b.pair, err = either(ctx, func(t float64) *eigenpair {
			below := b.estimate * (1 - estimateError)
			return &eigenpair{
				Level:     b.level,
				p:         big.NewFloat(b.estimate),
				solve:     b.level.inverse(ctx, below, t-1, t),
				arguments: func(_ *ring.Floats, beta *big.Float) (_, _ *big.Float) { return beta, big.NewFloat(t) },
				plausible: func(beta float64) bool { return math.Abs(beta/b.estimate-1) < 100*estimateError },
			}
		})
		if err != nil {
			return nil, err
		}
	}
	err = b.pair.refine(ctx, bits)
	return b.pair.p, err
}

// Decimal returns the bound.
func (b *Bound) Decimal(ctx context.Context, n Count) (Decimal, error) {
	decimals, err := n.confirm(func(bits int) ([]*big.Float, error) {
		beta, err := b.at(ctx, bits)
		return []*big.Float{beta}, err
	})
	if err != nil {
		return "", err
	}
	return decimals[0], nil
}

// Compare reports whether a step size is below the bound, and the number of leading bits
// that they share. It takes them to be equal if that is several times the bits in which
// the step size and the model are written.
func (b *Bound) Compare(ctx context.Context, beta *big.Rat) (below bool, shared int, err error) {
	if x, _ := beta.Float64(); math.Abs(x/b.estimate-1) > estimateError {
		return x < b.estimate, max(0, int(-math.Log2(math.Abs(x/b.estimate-1)))), nil
	}
	written := func(r *big.Rat) int { return r.Num().BitLen() + r.Denom().BitLen() }
	most := 0
	for _, f := range b.level.system.Factors {
		most = max(most, written(f.Value))
	}
	most = 2*(most+written(beta)) + 512
	for bits := 128; ; bits = min(2*bits, most) {
		bound, err := b.at(ctx, bits+checkBits)
		if err != nil {
			return false, 0, err
		}
		gap := new(big.Float).SetPrec(bound.Prec()).SetRat(beta)
		shared = ring.Exponent(bound) - max(ring.Exponent(gap.Sub(gap, bound)), zeroExponent)
		if shared < bits || bits == most {
			return shared < bits && gap.Sign() < 0, shared, nil
		}
	}
}

// cancelled returns the bits that cancel in A y - y at a small step size.
func (b *Bound) cancelled(beta float64) int {
	return max(0, int(math.Log2(b.estimate)-math.Log2(beta)))
}
