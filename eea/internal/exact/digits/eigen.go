package digits

import (
	"context"
	"errors"
	"math"
	"math/big"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/solver"
)

// An eigenpair solves F(p, y) = t A(beta) y - y = 0 for y and one unknown p, which is
// either beta or t.
//
// It is Newton's method with one fixed matrix M = I - t A(beta), taken just on the stable
// side of the solution: the change in y is M^-1 (F + dp dF/dp), and dp makes that
// orthogonal to y. Like inverse iteration, it converges to the nearest eigenvalue, even
// a repeated one, and gains at each pass the ratio of its distance to that of the next.
type eigenpair struct {
	*Level
	solve     inverse
	arguments func(f *ring.Floats, p *big.Float) (beta, t *big.Float)
	plausible func(p float64) bool // whether p is the solution that float64 found
	guard     int                  // bits that cancel in F

	p     *big.Float
	y     []*big.Float
	slope []float64 // M^-1 dF/dp is this times 2^scale
	scale int
	right int // bits
}

// newtonFailed reports whether an error is that of an eigenvalue that is complex, or too
// near another.
func newtonFailed(err error) bool { return errors.Is(err, solver.ErrNotConverged) }

// guardBits covers what the conditioning of a solvable problem can cost.
const guardBits = 96

// either returns the first of the eigenpairs of positive and of negative t that converges.
func either(ctx context.Context, pair func(sign float64) *eigenpair) (*eigenpair, error) {
	for _, sign := range []float64{1, -1} {
		e := pair(sign)
		if err := e.refine(ctx, 64); !newtonFailed(err) {
			return e, err
		}
	}
	return nil, solver.ErrNotConverged
}

// refine makes at least one pass, and goes on until goal bits are right.
func (e *eigenpair) refine(ctx context.Context, goal int) error {
	if err := e.affordable(1, goal); err != nil {
		return err
	}
	f := ring.NewFloats(goal + guardBits + e.guard)
	a := exact.NewOperator(e.system, f)
	residual := func(p *big.Float) ([]*big.Float, error) {
		beta, t := e.arguments(f, p)
		a.SetStep(beta)
		r, err := applied(ctx, e.Level, f, a, e.y)
		for i := 0; i < len(r) && err == nil; i++ {
			r[i] = f.New().Sub(f.Mul(t, r[i]), e.y[i])
		}
		return r, err
	}
	if e.y == nil {
		if err := e.start(f, residual); err != nil {
			return err
		}
	}
	return refine(goal, func() (int, error) {
		r, err := residual(e.p)
		if err == nil && e.right < 30 {
			err = e.differentiate(f, residual, r)
		}
		if err == nil {
			err = e.step(f, r)
		}
		return e.right, err
	})
}

// start takes y through inverse iteration, from a vector that excites every mode.
func (e *eigenpair) start(f *ring.Floats, residual func(*big.Float) ([]*big.Float, error)) (err error) {
	e.slope = make([]float64, e.block.Size())
	e.block.Start(e.slope)
	for round := 0; ; round++ {
		if e.y, err = e.widened(e.slope, 0); err != nil || round == 2 {
			return err
		}
		r, err := residual(e.p)
		if err == nil {
			err = e.differentiate(f, residual, r)
		}
		if err != nil {
			return err
		}
	}
}

// A residualFunc gives the residual of an eigenpair at a value of its parameter.
type residualFunc func(p *big.Float) ([]*big.Float, error)

// differentiate sets the slope by a finite difference from r, the residual at p.
func (e *eigenpair) differentiate(f *ring.Floats, residual residualFunc, r []*big.Float) error {
	shift := ring.Exponent(e.p) - roughBits
	moved, err := residual(f.Add(e.p, new(big.Float).SetMantExp(big.NewFloat(1), shift)))
	if err != nil {
		return err
	}
	f.AddScaled(moved, big.NewFloat(-1), r)
	e.slope, e.scale = e.rounded(moved)
	if err := e.solve(e.slope); err != nil {
		return err
	}
	_, size := math.Frexp(floats.Norm(e.slope, 2))
	floats.Scale(math.Ldexp(1, -size), e.slope)
	e.scale += size - shift
	return nil
}

// step is that of Newton's method, for the residual r.
func (e *eigenpair) step(f *ring.Floats, r []*big.Float) error {
	v, exponent := e.rounded(r)
	if err := e.solve(v); err != nil {
		return err
	}
	move := -floats.Dot(e.slope, v) / floats.Dot(e.slope, e.slope)
	floats.AddScaled(v, move, e.slope)
	dy, err := e.widened(v, exponent)
	if err != nil {
		return err
	}
	dp := new(big.Float).SetMantExp(big.NewFloat(move), exponent-e.scale)
	e.p = f.Add(e.p, dp)
	e.right = min(e.correct(f, e.y, dy), max(ring.Exponent(e.p), zeroExponent)-max(ring.Exponent(dp), zeroExponent))
	if p, _ := e.p.Float64(); !e.plausible(p) {
		return solver.ErrNotConverged
	}
	return nil
}
