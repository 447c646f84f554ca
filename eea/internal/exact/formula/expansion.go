// Package formula gives a steady state as a function of the step size: a power series,
// or a reduced ratio of polynomials. It also proves bounds on the step size. All three
// rest on power series modulo primes, which the Chinese remainder theorem lifts to rationals.
package formula

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
)

// An expansion gives the solution of y = A(beta) y + u as a series, from 1/beta up.
//
// At beta = 0 the slow states, the moments of the weights alone, keep their values, and no
// other node depends on itself. So one sweep gives the other nodes' coefficients of beta^n
// from the slow states' and from lower powers. In the row of a slow state the coefficient
// of beta^n cancels, and it is the equation of beta^(n+1) that fixes it: G c = -r, where r
// is what that equation leaves if the slow coefficients c are 0, and G is the same for every n.
type expansion struct {
	system, unrolled *exact.System
	source           []int // the states at which u is 1
	outputs          []int

	slow  []int32
	all   []int32 // the other nodes, in the order of a sweep
	ahead []int32 // those of them whose coefficient of beta^(n+1) r needs
	near  []int32 // and of beta^n
}

// mostSlow is the limit on the size of G.
const mostSlow = 2500

var (
	errRestless = errors.New("a series needs weights that stand still at beta = 0")
	errFlat     = errors.New("a mode does not move to first order in beta, so the steady state has no series")
)

func newExpansion(s *exact.System, source, outputs []int) (*expansion, error) {
	e := &expansion{system: s, unrolled: s.Unrolled(), source: source, outputs: outputs}
	isSlow := make([]bool, s.Nodes())
	every := make([]int32, s.Nodes())
	for node := range every {
		columns, factors := s.Row(node)
		for i, column := range columns {
			if f := s.Factors[factors[i]]; int(column) == node && f.Power == 0 {
				if isSlow[node] || f.Value.Cmp(big.NewRat(1, 1)) != 0 {
					return nil, errRestless
				}
				isSlow[node] = true
				e.slow = append(e.slow, int32(node))
			}
		}
		every[node] = int32(node)
	}
	if len(e.slow) > mostSlow {
		const format = "%w: the weights have %d means and covariances, and the limit is %d"
		return nil, fmt.Errorf(format, exact.ErrOutOfReach, len(e.slow), mostSlow)
	}
	var acyclic bool
	e.all, acyclic = e.sweep(every, isSlow)
	e.ahead, _ = e.sweep(e.read(e.slow, 0), isSlow)
	later := slices.Concat(e.slow, e.ahead)
	e.near, _ = e.sweep(e.read(later, 1), isSlow)
	if !acyclic || slices.ContainsFunc(e.read(later, 0), func(node int32) bool { return isSlow[node] }) {
		return nil, errRestless
	}
	return e, nil
}

// read returns the other nodes that some rows read through a power of beta.
func (e *expansion) read(rows []int32, power int) (nodes []int32) {
	for _, row := range rows {
		columns, factors := e.system.Row(int(row))
		for i, column := range columns {
			if e.system.Factors[factors[i]].Power == power && (column != row || power > 0) {
				nodes = append(nodes, column)
			}
		}
	}
	return nodes
}

// sweep lists the nodes, other than slow ones, on which some roots depend at beta = 0,
// each after those that it reads.
func (e *expansion) sweep(roots []int32, isSlow []bool) (order []int32, acyclic bool) {
	entered := slices.Clone(isSlow)
	left := slices.Clone(isSlow)
	var visit func(node int32) bool
	visit = func(node int32) bool {
		if entered[node] {
			return left[node]
		}
		entered[node] = true
		columns, factors := e.system.Row(int(node))
		for i, column := range columns {
			if e.system.Factors[factors[i]].Power == 0 && !visit(column) {
				return false
			}
		}
		left[node] = true
		order = append(order, node)
		return true
	}
	acyclic = !slices.ContainsFunc(roots, func(node int32) bool { return !visit(node) })
	return order, acyclic
}

// slowMatrix returns the columns of G. It carries, for each node near the slow states, its
// coefficients of beta^n and beta^(n+1) as sparse combinations of theirs of beta^n.
func (e *expansion) slowMatrix(m *ring.Modular) [][]uint64 {
	type term struct {
		slow  int
		value uint64
	}
	values := make([]uint64, len(e.system.Factors))
	for i, f := range e.system.Factors {
		values[i] = m.Rat(f.Value)
	}
	parts := [2]map[int32][]term{{}, {}}
	combine := func(node int32, above int) (sum []term) {
		columns, factors := e.system.Row(int(node))
		for i, column := range columns {
			if power := above - e.system.Factors[factors[i]].Power; power >= 0 {
				for _, t := range parts[power][column] {
					sum = append(sum, term{t.slow, m.Mul(t.value, values[factors[i]])})
				}
			}
		}
		return sum
	}
	g := make([][]uint64, len(e.slow))
	for j, node := range e.slow {
		g[j] = make([]uint64, len(g))
		parts[0][node] = []term{{j, ring.Int(m, 1)}}
	}
	for above, nodes := range [][]int32{e.near, e.ahead} {
		for _, node := range nodes {
			if sum := combine(node, above); sum != nil {
				parts[above][node] = sum
			}
		}
	}
	for i, node := range e.slow {
		for _, t := range combine(node, 1) {
			g[t.slow][i] = m.Add(g[t.slow][i], t.value)
		}
	}
	return g
}

// start is that of a generator, whose series are beta times the outputs.
func (e *expansion) start(ctx context.Context, m *ring.Modular) (next func([]uint64) error, err error) {
	lu, err := ring.Factor(ctx, m, e.slowMatrix(m))
	if errors.Is(err, ring.ErrSingular) {
		return nil, errFlat
	} else if err != nil {
		return nil, err
	}
	a := exact.NewOperator(e.unrolled, m)
	nodes := e.system.Nodes()
	degree := e.system.Degree()
	// The window holds the nodes' coefficients of the powers from n - degree to n + 1.
	window := make([]uint64, (degree+2)*nodes)
	u := map[int32]uint64{}
	c := make([]uint64, len(e.slow))
	n := -1
	for _, state := range e.source {
		u[int32(state)] = ring.Int(m, 1)
	}
	row := func(node int32, above int) uint64 {
		value := a.Row(int(node), window[above*nodes:])
		if n+above == 0 {
			value = m.Add(value, u[node])
		}
		return value
	}
	sweep := func(order []int32, above int) {
		coefficients := window[(degree+above)*nodes:]
		for _, node := range order {
			coefficients[node] = row(node, above)
		}
	}
	return func(terms []uint64) error {
		present := window[degree*nodes:]
		sweep(e.near, 0)
		sweep(e.ahead, 1)
		for i, node := range e.slow {
			c[i] = m.Neg(row(node, 1))
		}
		lu.Solve(c)
		for i, node := range e.slow {
			present[node] = c[i]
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
