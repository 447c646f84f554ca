package digits

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/solver"
)

// squaringShare is the part of the limit on work that one spectral radius may take.
const squaringShare = 10

// logRadius returns the base-2 logarithm of rho, to an absolute error of about 2^-bits, or
// nil if rho is 0. It squares A again and again, since rho is the limit of the n-th root
// of the size of A^n. That is slow, but holds for complex, defective and crowded eigenvalues.
func (l *Level) logRadius(ctx context.Context, beta func(*ring.Floats) *big.Float, bits int) (*big.Float, error) {
	const spareSquarings = 24 // the size of A^n is rho^n only within some factor
	n := l.block.Size()
	f := ring.NewFloats(bits + guardBits)
	if affordable(squaringShare*float64(bits)*float64(n*n)*float64(n), bits) != nil {
		const format = "%w: the leading eigenvalue is complex or too near another, " +
			"and %d states at %d bits are then over the limit on work"
		return nil, fmt.Errorf(format, exact.ErrOutOfReach, n, bits)
	}
	// Adding numbers far apart in size takes time and memory. This is beyond the spread that
	// a Jordan block can reach.
	negligible := -2*n*(bits+spareSquarings) - 1<<16
	a := exact.NewOperator(l.system, f)
	a.SetStep(beta(f))
	columns, err := matrix(ctx, l, f, a)
	sum := f.New()
	for k := 0; k < bits+spareSquarings && err == nil; k++ {
		exponent := zeroExponent
		for _, column := range columns {
			for _, x := range column {
				exponent = max(exponent, ring.Exponent(x))
			}
		}
		if exponent == zeroExponent {
			return nil, nil
		}
		sum.Add(sum, new(big.Float).SetMantExp(big.NewFloat(float64(exponent)), -k))
		square := make([][]*big.Float, n)
		for j, column := range columns {
			square[j] = ring.Zeros(f, n)
			for i, x := range column {
				if x.Sign() != 0 {
					f.AddScaled(square[j], f.New().SetMantExp(x, -2*exponent), columns[i])
				}
			}
			for _, x := range square[j] {
				if ring.Exponent(x) < negligible {
					x.SetInt64(0)
				}
			}
		}
		columns = square
		err = ctx.Err()
	}
	return sum, err
}

// crossing returns the step size near an estimate at which rho is 1, by the secant method.
func (l *Level) crossing(ctx context.Context, estimate *big.Float, bits int) (*big.Float, error) {
	f := ring.NewFloats(bits + checkBits)
	growth := func(beta *big.Float) (*big.Float, error) {
		g, err := l.logRadius(ctx, func(*ring.Floats) *big.Float { return beta }, bits+checkBits)
		if err == nil && g == nil {
			err = solver.ErrNotConverged
		}
		return g, err
	}
	last := f.Mul(estimate, big.NewFloat(1+estimateError))
	beta := estimate
	lastGrowth, err := growth(last)
	if err != nil {
		return nil, err
	}
	err = refine(bits, func() (int, error) {
		g, err := growth(beta)
		if err != nil || g.Cmp(lastGrowth) == 0 {
			return 0, cmp.Or(err, solver.ErrNotConverged)
		}
		move := f.New().Sub(last, beta)
		move.Quo(move.Mul(move, g), f.New().Sub(g, lastGrowth))
		last = beta
		lastGrowth = g
		beta = f.Add(beta, move)
		return ring.Exponent(estimate) - max(ring.Exponent(move), zeroExponent), nil
	})
	return beta, err
}
