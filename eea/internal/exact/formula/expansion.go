// Package formula gives a steady state as a function of the step size, and perhaps of other symbols:
// a power series, or a reduced ratio of polynomials. It also proves bounds on the step size. All
// rest on power series modulo primes, which the Chinese remainder theorem lifts to rationals.
package formula

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
)

// An expansion gives the solution of y = A(beta) y + u as a series, from beta^-depth up.
//
// At beta = 0 few nodes depend on themselves, even through others. The slow nodes are enough of
// them to break every such loop: in LMS, the moments of the weights alone. So one sweep gives the other
// nodes' coefficients of beta^n from the slow nodes' and from lower powers. What is left is the slow
// rows, H(beta) c = -r, for a matrix H_0 + beta H_1 + ... that is the same for every n.
//
// H_0 is singular if anything stands still at beta = 0. The coefficients of beta^n are then fixed by
// equations of higher powers, up to n + depth: see slowEquations. The depth of LMS is 1.
type expansion struct {
	system, unrolled *exact.System
	source           []int // the states at which u is 1
	outputs          []int

	slow    []int32
	isSlow  []bool
	all     []int32 // the other nodes, in the order of a sweep
	depth   int
	ahead   [][]int32 // for j up to the depth, those of them whose coefficient of beta^(n+j) r needs
	coupled bool      // whether some slow equation holds several slow nodes
}

const (
	mostSlow  = 2500 // the limit on the size of H
	mostDepth = 6    // enough for a square whose mode moves only as beta^3
)

var errFlat = errors.New("a mode does not move with beta, so the steady state depends on the start, or does not exist")

func newExpansion(ctx context.Context, s *exact.System, source, outputs []int) (*expansion, error) {
	e := &expansion{system: s, unrolled: s.Unrolled(), source: source, outputs: outputs}
	every := make([]int32, s.Nodes())
	for node := range every {
		every[node] = int32(node)
	}
	e.isSlow = make([]bool, s.Nodes())
	_, e.slow = e.sweep(every)
	if len(e.slow) > mostSlow {
		const format = "%w: the weights have %d means and covariances, and the limit is %d"
		return nil, fmt.Errorf(format, exact.ErrOutOfReach, len(e.slow), mostSlow)
	}
	for _, node := range e.slow {
		e.isSlow[node] = true
	}
	e.all, _ = e.sweep(every)
	m, a := e.anywhere()
	for depth := range mostDepth + 1 {
		e.setDepth(depth)
		equations, err := e.slowEquations(ctx, m, a)
		if err == nil {
			e.coupled = equations.coupled
		}
		if !errors.Is(err, errFlat) {
			return e, err
		}
	}
	return nil, errFlat
}

// anywhere returns the unrolled operator modulo some prime, with each symbol at random.
func (e *expansion) anywhere() (*ring.Modular, *exact.Operator[uint64]) {
	for primes := new(ring.Primes); ; {
		m := primes.Next()
		if a := exact.NewOperator(e.unrolled, m); !m.Spoiled {
			symbols := e.system.Symbols()
			a.SetSymbols(powersAt(m, symbols, newDice(m).roll(len(symbols))))
			return m, a
		}
	}
}

func (e *expansion) setDepth(depth int) {
	e.depth = depth
	e.ahead = make([][]int32, depth+1)
	for j := depth; j >= 0; j-- {
		var roots []int32
		for power, later := range e.ahead[j:] {
			roots = slices.Concat(roots, e.read(e.slow, power), e.read(later, power))
		}
		e.ahead[j], _ = e.sweep(roots)
	}
}

// read returns the nodes that some rows read through a power of beta.
func (e *expansion) read(rows []int32, power int) (nodes []int32) {
	for _, row := range rows {
		columns, factors := e.system.Row(int(row))
		for i, column := range columns {
			if e.system.Factors[factors[i]].Power == power {
				nodes = append(nodes, column)
			}
		}
	}
	return nodes
}

// sweep lists the nodes, other than slow ones, on which some roots depend at beta = 0, each after
// those that it reads. Where a loop prevents that, it also lists the node at which the loop closes.
func (e *expansion) sweep(roots []int32) (order, loops []int32) {
	entered := slices.Clone(e.isSlow)
	left := slices.Clone(e.isSlow)
	var visit func(node int32)
	visit = func(node int32) {
		if entered[node] {
			if !left[node] {
				loops = append(loops, node)
			}
			return
		}
		entered[node] = true
		columns, factors := e.system.Row(int(node))
		for i, column := range columns {
			if e.system.Factors[factors[i]].Power == 0 {
				visit(column)
			}
		}
		left[node] = true
		order = append(order, node)
	}
	for _, root := range roots {
		visit(root)
	}
	slices.Sort(loops)
	return order, slices.Compact(loops)
}

// start is that of a generator, whose series are beta^depth times the outputs.
func (e *expansion) start(ctx context.Context, m *ring.Modular) (next func([]uint64) error, err error) {
	return e.startWith(ctx, m, exact.NewOperator(e.unrolled, m))
}

// startWith is start, for an operator of the unrolled system whose symbols are set.
func (e *expansion) startWith(
	ctx context.Context, m *ring.Modular, a *exact.Operator[uint64],
) (next func([]uint64) error, err error) {
	equations, err := e.slowEquations(ctx, m, a)
	if err != nil {
		return nil, err
	}
	nodes := e.system.Nodes()
	degree := e.system.Degree()
	// The window holds the nodes' coefficients of the powers from n - degree to n + depth.
	window := make([]uint64, (degree+1+e.depth)*nodes)
	present := window[degree*nodes:]
	u := map[int32]uint64{}
	for _, state := range e.source {
		u[int32(state)] = m.One()
	}
	n := -e.depth
	row := func(node int32, above int) uint64 {
		value := a.Row(int(node), window[above*nodes:])
		if n+above == 0 {
			value = m.Add(value, u[node])
		}
		return value
	}
	sweep := func(order []int32, above int) {
		coefficients := present[above*nodes:]
		for _, node := range order {
			coefficients[node] = row(node, above)
		}
	}
	return func(terms []uint64) error {
		for _, node := range e.slow {
			present[node] = 0
		}
		for above, order := range e.ahead {
			sweep(order, above)
		}
		for i, c := range equations.solve(func(slow, above int) uint64 { return row(e.slow[slow], above) }) {
			present[e.slow[i]] = c
		}
		sweep(e.all, 0)
		for i, node := range e.outputs {
			terms[i] = present[node]
		}
		copy(window, window[nodes:])
		n++
		return ctx.Err()
	}, nil
}

func (e *expansion) count() int { return len(e.outputs) }

func (e *expansion) cost() float64 {
	return float64(e.system.Entries()+3*e.system.Nodes()) + float64(len(e.slow)*len(e.slow))
}
