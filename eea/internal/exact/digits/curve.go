package digits

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/solver/machine"
)

// A Rule gives the step size of update k, given a way to read the outputs before it.
type Rule func(r ring.Shadowed, k int, output func(node int) ring.Pair) (ring.Pair, error)

// Given returns the rule of step sizes that are known beforehand.
func Given(step func(k int) *big.Rat) Rule {
	return func(r ring.Shadowed, k int, _ func(int) ring.Pair) (ring.Pair, error) { return r.Rat(step(k)), nil }
}

// Greedy returns the rule that minimises slope beta + curvature beta^2, whose coefficients
// are outputs, for beta from 0 to most. A most of 0 is no limit. Where the parabola is
// flat, the step is 0.
func Greedy(slope, curvature int, most *big.Rat) Rule {
	return func(r ring.Shadowed, _ int, output func(int) ring.Pair) (ring.Pair, error) {
		b := output(slope)
		c := output(curvature)
		limit := r.Rat(most)
		switch {
		case b.Lost() || c.Lost() || c.Float.Sign() < 0: // the curvature of a mean square is not negative
			return ring.Pair{}, errImprecise
		case b.Float.Sign() >= 0:
			return ring.Int(r, 0), nil
		case c.Float.Sign() == 0:
			return limit, nil
		}
		beta := r.Mul(b, r.Inv(r.Mul(c, ring.Int(r, -2))))
		if most.Sign() > 0 && beta.Float.Cmp(limit.Float) > 0 {
			return limit, nil
		}
		return beta, nil
	}
}

// errImprecise says that a run cannot go on at its precision.
var errImprecise = errors.New("too few bits")

// A Curve steps a system from y(0).
type Curve struct {
	System  *exact.System
	Outputs []int // the nodes that are wanted
	Rule    Rule
}

// Affordable refuses some updates if they would pass the limit on work.
func (c Curve) Affordable(n Count, updates int) error {
	return affordable(stepProducts(c.System, 2*updates), n.bits())
}

// A Visitor takes the step size and the outputs of update k.
type Visitor func(k int, beta Decimal, outputs []Decimal) error

// Follow passes to visit the step size and the outputs before each of some updates, and
// then the outputs after the last, with a step size of 0. From the first output that
// passes the range of float64, the outputs are empty.
func (c Curve) Follow(ctx context.Context, n Count, updates int, visit Visitor) error {
	var primes ring.Primes
	visited := 0
	for bits := range n.precisions() {
		if err := affordable(stepProducts(c.System, 2*updates), bits); err != nil {
			return err
		}
		runs := [2]*run{c.start(bits, primes.Next(), updates), c.start(bits+checkBits, primes.Next(), updates)}
		err := agreeing(ctx, n, runs, func(k int, row []*big.Float) error {
			if k < visited { // at a lower precision
				return nil
			}
			visited++
			return visit(k, n.Format(row[0]), n.formatAll(row[1:]))
		})
		if err != errImprecise {
			return err
		}
	}
	return errUnconfirmed
}

// agreeing passes on the rows of two runs, which go side by side, for as long as they agree.
func agreeing(ctx context.Context, n Count, runs [2]*run, visit func(k int, row []*big.Float) error) error {
	const batchEntries = 50_000
	fine := runs[1]
	for k := 0; k <= fine.updates; {
		var rows [2][][]*big.Float
		var errs [2]error
		machine.Each(2, func(_, i int) {
			rows[i], errs[i] = runs[i].rows(ctx, 1+min(256, batchEntries/(1+fine.System.Entries())))
		})
		for i := range min(len(rows[0]), len(rows[1])) {
			if !n.agree(rows[0][i], rows[1][i]) {
				return errImprecise
			}
			if err := visit(k, rows[1][i]); err != nil {
				return err
			}
			k++
		}
		if err := cmp.Or(errs[:]...); err != nil {
			return err
		}
	}
	return nil
}

// A run is a curve at one precision.
type run struct {
	Curve
	ring       ring.Shadowed
	operator   *exact.Operator[ring.Pair]
	y          []ring.Pair
	k, updates int
	overflowed bool
}

func (c Curve) start(bits int, m *ring.Modular, updates int) *run {
	r := &run{Curve: c, ring: ring.Shadowed{Floats: ring.NewFloats(bits), Modular: m}, updates: updates}
	r.operator = exact.NewOperator(c.System, r.ring)
	r.y = r.operator.Initial()
	return r
}

// rows returns up to some more rows, each of which is the step size and then the outputs.
func (r *run) rows(ctx context.Context, most int) (rows [][]*big.Float, _ error) {
	for ; len(rows) < most && r.k <= r.updates; r.k++ {
		row, err := r.row()
		if err == nil && r.k < r.updates && !r.overflowed {
			err = r.operator.Step(ctx, r.y, r.y)
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// row sets the operator's step size, and reads the outputs.
func (r *run) row() (row []*big.Float, err error) {
	const overflowExponent = 1024
	output := func(node int) ring.Pair { return r.operator.Row(node, r.y) }
	values := ring.Zeros(r.ring, 1)
	if r.k < r.updates && !r.ring.Modular.Spoiled {
		if values[0], err = r.Rule(r.ring, r.k, output); err != nil {
			return nil, err
		}
	}
	if r.ring.Modular.Spoiled {
		return nil, errImprecise
	}
	r.operator.SetStep(values[0])
	for _, node := range r.Outputs {
		values = append(values, output(node))
	}
	if slices.ContainsFunc(values, ring.Pair.Lost) {
		return nil, errImprecise
	}
	for i, v := range values {
		row = append(row, v.Float)
		r.overflowed = r.overflowed || i > 0 && ring.Exponent(v.Float) > overflowExponent
	}
	if r.overflowed {
		clear(row[1:])
	}
	return row, nil
}
