package digits

import (
	"context"
	"math"
	"math/big"

	"eea/eea/internal/bigmath"

	"eea/eea/internal/exact/ring"
	"eea/solver"
)

// A decay returns rho and its natural logarithm, with an absolute error in that of about
// 2^-bits. Both are 0 if rho is.
type decay func(bits int) (rho, logRho *big.Float, err error)

// Decay returns rho at a step size, and the time constant if that is stable, given
// log rho in float64.
func (b *Bound) Decay(
	ctx context.Context, n Count, beta *big.Rat, estimate float64,
) (rho, timeConstant Decimal, err error) {
	if beta.Sign() == 0 {
		return n.Format(big.NewFloat(1)), "", nil
	}
	below, shared, err := b.Compare(ctx, beta)
	if err != nil {
		return "", "", err
	}
	step, _ := beta.Float64()
	confirm := func(d decay) ([]Decimal, error) {
		return n.confirm(func(bits int) ([]*big.Float, error) {
			if below { // log rho is small near either end of the stable range
				bits += shared + b.cancelled(step)
			}
			rho, logRho, err := d(bits)
			switch {
			case err != nil || !below:
				return []*big.Float{rho, nil}, err
			case rho.Sign() == 0:
				return []*big.Float{rho, rho}, nil
			}
			return []*big.Float{rho, new(big.Float).Quo(big.NewFloat(-1), logRho)}, nil
		})
	}
	decimals, err := confirm(b.decayByNewton(ctx, beta, estimate))
	if newtonFailed(err) {
		decimals, err = confirm(b.decayBySquaring(ctx, beta))
	}
	if err != nil {
		return "", "", err
	}
	return decimals[0], decimals[1], nil
}

func (b *Bound) decayByNewton(ctx context.Context, beta *big.Rat, estimate float64) decay {
	step, _ := beta.Float64()
	// This is more than the error of the estimate, so that no eigenvalue is nearer than rho.
	margin := estimateError*math.Abs(estimate) + 1e-13*min(1, 1e8*step/b.estimate)
	var pair *eigenpair
	err := solver.ErrNotConverged
	if math.Abs(estimate) < 100 {
		pair, err = either(ctx, func(sign float64) *eigenpair {
			t := sign * math.Exp(-estimate-margin)
			excess := math.Expm1(-estimate - margin)
			if sign < 0 {
				excess = t - 1
			}
			return &eigenpair{
				Level:     b.level,
				p:         big.NewFloat(sign * math.Exp(-estimate)),
				solve:     b.level.inverse(ctx, step, excess, t),
				guard:     b.cancelled(step),
				arguments: func(f *ring.Floats, t *big.Float) (_, _ *big.Float) { return f.Rat(beta), t },
				plausible: func(t float64) bool { return math.Abs(math.Log(sign*t)+estimate) < 1e-15+100*margin },
			}
		})
	}
	return func(bits int) (_, _ *big.Float, _ error) {
		if err == nil {
			err = pair.refine(ctx, bits)
		}
		if err != nil {
			return nil, nil, err
		}
		f := ring.NewFloats(bits)
		rho := f.Inv(new(big.Float).Abs(pair.p))
		return rho, bigmath.Log(rho), nil
	}
}

func (b *Bound) decayBySquaring(ctx context.Context, beta *big.Rat) decay {
	return func(bits int) (_, _ *big.Float, _ error) {
		f := ring.NewFloats(bits + checkBits)
		log2, err := b.level.logRadius(ctx, func(f *ring.Floats) *big.Float { return f.Rat(beta) }, bits)
		if log2 == nil || err != nil {
			return f.New(), f.New(), err
		}
		logRho := f.Mul(log2, bigmath.Log(ring.Int(f, 2)))
		return bigmath.Exp(logRho), logRho, nil
	}
}
