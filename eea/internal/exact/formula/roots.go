package formula

import (
	"context"
	"math/big"
	"slices"
)

// rootless reports whether it has proved that p has no root in (0, end]. By Descartes' rule
// of signs, that is so of (0, 1] if no coefficient of (1+x)^d p(1/(1+x)) differs in sign
// from the constant, p(1). Where one does, it tries each half of the interval.
func (p Integers) rootless(ctx context.Context, end *big.Rat) (bool, error) {
	const mostIntervals = 400
	pending := []Integers{p.scaled(end)}
	for tried := 0; len(pending) > 0; tried++ {
		q := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		reversed := slices.Clone(q)
		slices.Reverse(reversed)
		image, err := reversed.shifted(ctx)
		if err != nil || image[0].Sign() == 0 || image[0].Sign() == -q[0].Sign() || tried == mostIntervals {
			return false, err
		}
		if slices.ContainsFunc(image, func(c *big.Int) bool { return c.Sign() == -image[0].Sign() }) {
			left := q.scaled(big.NewRat(1, 2))
			right, err := left.shifted(ctx)
			if err != nil {
				return false, err
			}
			pending = append(pending, left, right)
		}
	}
	return true, nil
}

// scaled returns a positive multiple of p(c x).
func (p Integers) scaled(c *big.Rat) Integers {
	q := make(Integers, len(p))
	weight := new(big.Int).Exp(c.Denom(), big.NewInt(int64(len(p))), nil)
	for i := range p {
		q[i] = new(big.Int).Mul(p[i], weight.Quo(weight, c.Denom()))
		weight.Mul(weight, c.Num())
	}
	return q
}

// shifted returns p(x + 1).
func (p Integers) shifted(ctx context.Context) (Integers, error) {
	q := make(Integers, len(p))
	for i, c := range p {
		q[i] = new(big.Int).Set(c)
	}
	for done := 0; done < len(q) && ctx.Err() == nil; done++ {
		for i := len(q) - 2; i >= done; i-- {
			q[i].Add(q[i], q[i+1])
		}
	}
	return q, ctx.Err()
}
