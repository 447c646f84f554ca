package digits

import (
	"context"
	"fmt"
	"math/big"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
)

// Steady finds fixed points by iterative refinement, one level after another.
type Steady struct {
	System  *exact.System
	Levels  []*Level // in the order in which they drive each other
	Bound   *Bound   // of the last level
	Outputs []int    // the nodes that are wanted
}

const (
	// nearBits is how many bits a step size may share with the bound before float64 can no
	// longer give corrections.
	nearBits = 32
	// nearStates is the largest level that is then factored in big floats.
	nearStates = 800
)

// At returns the outputs at a step size, or nil if that is not stable. At 0 they are those of y(0).
func (s *Steady) At(ctx context.Context, n Count, beta *big.Rat) ([]Decimal, error) {
	if beta.Sign() == 0 {
		return s.initial(ctx, n)
	}
	stable, shared, err := s.Bound.Compare(ctx, beta)
	if !stable || err != nil {
		return nil, err
	}
	correctors, err := s.correctors(ctx, beta, shared)
	if err != nil {
		return nil, err
	}
	step, _ := beta.Float64()
	y := ring.Zeros(ring.NewFloats(roughBits), s.System.States())
	rounds := 0
	y[0] = big.NewFloat(1)
	var residues []uint64
	return n.confirm(func(bits int) (outputs []*big.Float, err error) {
		rounds++
		if rounds == 3 { // no precision confirms an output that is exactly 0
			residues, err = s.residues(ctx, beta)
		}
		f := ring.NewFloats(bits + guardBits + shared + s.Bound.cancelled(step))
		a := exact.NewOperator(s.System, f)
		a.SetStep(f.Rat(beta))
		for i := 0; i < len(s.Levels) && err == nil; i++ {
			err = s.Levels[i].settle(ctx, f, a, y, correctors[i], bits)
		}
		for i, node := range s.Outputs {
			outputs = append(outputs, a.Row(node, y))
			if residues != nil && residues[i] == 0 {
				outputs[i].SetInt64(0)
			}
		}
		return outputs, err
	})
}

func (s *Steady) initial(ctx context.Context, n Count) (outputs []Decimal, err error) {
	c := Curve{System: s.System, Outputs: s.Outputs, Rule: Given(func(int) *big.Rat { return new(big.Rat) })}
	err = c.Follow(ctx, n, 0, func(_ int, _ Decimal, values []Decimal) error {
		outputs = values
		return nil
	})
	return outputs, err
}

// A corrector returns about (I - A)^-1 r on a level. It may overwrite r.
type corrector func(r []*big.Float) ([]*big.Float, error)

func (s *Steady) correctors(ctx context.Context, beta *big.Rat, shared int) (correctors []corrector, _ error) {
	step, _ := beta.Float64()
	for _, l := range s.Levels {
		if l != s.Bound.level || shared < nearBits {
			solve := l.inverse(ctx, step, 0, 1)
			correctors = append(correctors, func(r []*big.Float) ([]*big.Float, error) {
				v, exponent := l.rounded(r)
				if err := solve(v); err != nil {
					return nil, err
				}
				return l.widened(v, exponent)
			})
			continue
		}
		size := l.block.Size()
		bits := shared + 2*guardBits
		if size > nearStates {
			const format = "%w: a step size is stable but within 2^-%d of beta_max, " +
				"where the limit is %d states, and the model has %d"
			return nil, fmt.Errorf(format, exact.ErrOutOfReach, nearBits, nearStates, size)
		}
		if err := affordable(float64(size*size*size/3), bits); err != nil {
			return nil, err
		}
		f := ring.NewFloats(bits)
		a := exact.NewOperator(s.System, f)
		a.SetStep(f.Rat(beta))
		lu, err := factor(ctx, l, f, a)
		if err != nil {
			return nil, err
		}
		correctors = append(correctors, func(r []*big.Float) ([]*big.Float, error) {
			lu.Solve(r)
			return r, nil
		})
	}
	return correctors, nil
}

// factor returns the factors of I - A on a level.
func factor[T any](ctx context.Context, l *Level, f ring.Field[T], a *exact.Operator[T]) (*ring.LU[T], error) {
	columns, err := matrix(ctx, l, f, a)
	if err != nil {
		return nil, err
	}
	for j, column := range columns {
		columns[j] = ring.Zeros(f, len(column))
		columns[j][j] = ring.Int(f, 1)
		f.AddScaled(columns[j], ring.Int(f, -1), column)
	}
	return ring.Factor(ctx, f, columns)
}

// drive returns what the levels below l add to it in a step.
func drive[T any](ctx context.Context, l *Level, r ring.Ring[T], a *exact.Operator[T], y []T) ([]T, error) {
	lower := ring.Zeros(r, len(y))
	copy(lower, y[:l.block.Offset()])
	return part(l, lower), a.Step(ctx, lower, lower)
}

// settle refines the level's part of a fixed point y. The drive is summed apart from the
// rest, since its terms may cancel and leave only their rounding.
func (l *Level) settle(
	ctx context.Context, f *ring.Floats, a *exact.Operator[*big.Float], y []*big.Float, solve corrector, goal int,
) error {
	if err := l.affordable(1, goal); err != nil {
		return err
	}
	b, err := drive(ctx, l, f, a, y)
	if err != nil {
		return err
	}
	own := part(l, y)
	if _, exponent := l.rounded(b); exponent == zeroExponent {
		copy(own, b)
		return nil
	}
	return refine(goal, func() (int, error) {
		r, err := applied(ctx, l, f, a, own)
		if err != nil {
			return 0, err
		}
		f.AddScaled(r, big.NewFloat(-1), own)
		f.AddScaled(r, big.NewFloat(1), b)
		if r, err = solve(r); err != nil {
			return 0, err
		}
		return l.correct(f, own, r), nil
	})
}

// residues returns the outputs modulo a prime, or nil if the system is too large to factor.
func (s *Steady) residues(ctx context.Context, beta *big.Rat) (outputs []uint64, _ error) {
	m := new(ring.Primes).Next()
	a := exact.NewOperator(s.System, m)
	y := ring.Zeros(m, s.System.States())
	if len(y) > 2*nearStates {
		return nil, nil
	}
	a.SetStep(m.Rat(beta))
	y[0] = ring.Int(m, 1)
	for _, l := range s.Levels {
		lu, err := factor(ctx, l, m, a)
		if err != nil || m.Spoiled {
			return nil, ctx.Err()
		}
		b, err := drive(ctx, l, m, a, y)
		if err != nil {
			return nil, err
		}
		lu.Solve(b)
		copy(part(l, y), b)
	}
	for _, node := range s.Outputs {
		outputs = append(outputs, a.Row(node, y))
	}
	return outputs, nil
}
