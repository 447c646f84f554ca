package exact

import (
	"context"
	"slices"

	"eea/eea/internal/exact/ring"
	"eea/monomial"
)

// An Operator is A(beta) in a ring. It is not safe for concurrent use.
type Operator[T any] struct {
	system      *System
	ring        ring.Ring[T]
	base, table []T // the factors without their powers of beta, and with them
	work        []T // the states and then the temporaries
}

// NewOperator returns the operator at beta = 1.
func NewOperator[T any](s *System, r ring.Ring[T]) *Operator[T] {
	o := &Operator[T]{system: s, ring: r}
	for _, f := range s.Factors {
		o.base = append(o.base, r.Rat(f.Value))
	}
	o.table = slices.Clone(o.base)
	return o
}

// SetStep sets beta.
func (o *Operator[T]) SetStep(beta T) {
	powers := []T{beta}
	for i, f := range o.system.Factors {
		for len(powers) < f.Power {
			powers = append(powers, o.ring.Mul(powers[len(powers)-1], beta))
		}
		if f.Power > 0 {
			o.table[i] = o.ring.Mul(o.base[i], powers[f.Power-1])
		}
	}
}

// SetSymbols sets the other symbols, which until then are 1, and puts beta back at 1.
func (o *Operator[T]) SetSymbols(value func(monomial.Power) T) {
	for i, f := range o.system.Factors {
		o.table[i] = o.base[i]
		for _, w := range f.Symbols {
			o.table[i] = o.ring.Mul(o.table[i], value(w))
		}
	}
}

// Factor returns the value of one of the system's factors.
func (o *Operator[T]) Factor(i int32) T { return o.table[i] }

// Row returns the product of a row and the values of the nodes. An output reads only the states.
func (o *Operator[T]) Row(node int, values []T) T {
	columns, factors := o.system.Row(node)
	return o.ring.Dot(o.table, factors, values, columns)
}

// Step sets next to A(beta) y. The two may be the same.
func (o *Operator[T]) Step(ctx context.Context, next, y []T) error {
	o.work = append(o.work[:0], y...)
	for node := len(y); node < o.system.Closure.Nodes(); node++ {
		if err := Poll(ctx, node); err != nil {
			return err
		}
		o.work = append(o.work, o.Row(node, o.work))
	}
	next[0] = y[0]
	for state := 1; state < len(y); state++ {
		if err := Poll(ctx, state); err != nil {
			return err
		}
		next[state] = o.Row(state, o.work)
	}
	return ctx.Err()
}

// Poll returns the error of a context at every 256th turn of a loop.
func Poll(ctx context.Context, turn int) error {
	if turn%256 != 0 {
		return nil
	}
	return ctx.Err()
}

// Initial returns y(0).
func (o *Operator[T]) Initial() []T {
	y := ring.Zeros(o.ring, o.system.States())
	for state := range y {
		if value, numeric := o.system.Closure.Initial(state).Rat(); numeric && value.Sign() != 0 {
			y[state] = o.ring.Rat(value)
		}
	}
	return y
}
