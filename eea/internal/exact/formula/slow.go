package formula

import (
	"context"
	"errors"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
)

// slowEquations fix c_n, the slow nodes' coefficients of beta^n, as G c_n = -r.
//
// Each is a weighted sum of slow rows, taken at the powers n + j, in which every c after c_n cancels.
// With weights T_j, its row of G is the sum of T_j H_j, and r is what it leaves if c_n is 0. They start
// as the slow rows at the power n. While G is singular, some sum of them is free of c_n too. That sum,
// taken one power later, then stands in place of one of its parts.
type slowEquations struct {
	m       *ring.Modular
	sums    []combination // of the rows, where i + j len(sums) is row i at the power n + j
	lu      *ring.LU[uint64]
	coupled bool // whether G has more entries than a diagonal
	c       []uint64
}

// A combination is a sparse vector.
type combination []weight

type weight struct {
	index int
	value uint64
}

// An accumulator sums multiples of combinations.
type accumulator struct {
	m      *ring.Modular
	places []int // of each index in the sum, plus one
	sum    combination
}

func (a *accumulator) add(scale uint64, c combination) {
	for _, w := range c {
		if a.places[w.index] == 0 {
			a.sum = append(a.sum, weight{index: w.index})
			a.places[w.index] = len(a.sum)
		}
		total := &a.sum[a.places[w.index]-1].value
		*total = a.m.Add(*total, a.m.Mul(scale, w.value))
	}
}

// take returns the sum, and starts another.
func (a *accumulator) take() (sum combination) {
	for _, w := range a.sum {
		a.places[w.index] = 0
		if w.value != 0 {
			sum = append(sum, w)
		}
	}
	a.sum = a.sum[:0]
	return sum
}

// slowEquations returns errFlat if the expansion's depth is not enough.
func (e *expansion) slowEquations(
	ctx context.Context, m *ring.Modular, a *exact.Operator[uint64],
) (*slowEquations, error) {
	size := len(e.slow)
	total := &accumulator{m: m, places: make([]int, (e.depth+1)*size)}
	one := m.One()
	h := e.slowRows(total, a)
	q := &slowEquations{m: m, c: make([]uint64, size)}
	for i := range size {
		q.sums = append(q.sums, combination{{i, one}})
	}
	g := make([]combination, size)
	for depth := 0; ; depth++ {
		for i, sum := range q.sums {
			for _, w := range sum {
				total.add(w.value, h[w.index])
			}
			g[i] = total.take()
		}
		if depth == e.depth {
			return q, q.factor(ctx, g)
		}
		if err := q.postponeDependent(ctx, total, g); err != nil {
			return nil, err
		}
	}
}

// slowRows returns the rows of H_0, then those of H_1, and so on to the depth. It carries the
// coefficients of beta^(n+j) in the nodes near the slow ones as combinations of c_n.
func (e *expansion) slowRows(total *accumulator, a *exact.Operator[uint64]) (rows []combination) {
	one := total.m.One()
	parts := make([]map[int32]combination, e.depth+1)
	addRow := func(node int32, above int) {
		columns, factors := e.system.Row(int(node))
		for i, column := range columns {
			if power := above - e.system.Factors[factors[i]].Power; power >= 0 {
				total.add(a.Factor(factors[i]), parts[power][column])
			}
		}
	}
	for above := range parts {
		parts[above] = map[int32]combination{}
	}
	for i, node := range e.slow {
		parts[0][node] = combination{{i, one}}
	}
	for above, nodes := range e.ahead {
		for _, node := range nodes {
			addRow(node, above)
			if sum := total.take(); sum != nil {
				parts[above][node] = sum
			}
		}
		for _, node := range e.slow {
			addRow(node, above)
			total.add(total.m.Neg(one), parts[above][node])
			rows = append(rows, total.take())
		}
	}
	return rows
}

// postponeDependent replaces each equation whose row of G depends on those before it.
func (q *slowEquations) postponeDependent(ctx context.Context, total *accumulator, g []combination) error {
	one := q.m.One()
	lu := ring.NewLU(q.m)
	var kept []combination
	for i, row := range g {
		if err := ctx.Err(); err != nil {
			return err
		}
		var weights []uint64
		if len(row) > 0 {
			dense := make([]uint64, len(g))
			for _, w := range row {
				dense[w.index] = w.value
			}
			var independent bool
			weights, independent = lu.Append(dense)
			if independent {
				kept = append(kept, q.sums[i])
				continue
			}
		}
		total.add(one, q.sums[i])
		for j, value := range weights {
			total.add(q.m.Neg(value), kept[j])
		}
		q.sums[i] = total.take()
		for j := range q.sums[i] {
			q.sums[i][j].index += len(g)
		}
	}
	return nil
}

func (q *slowEquations) factor(ctx context.Context, g []combination) (err error) {
	columns := make([][]uint64, len(g))
	for j := range columns {
		columns[j] = make([]uint64, len(g))
	}
	for i, row := range g {
		if len(row) == 0 {
			return errFlat
		}
		q.coupled = q.coupled || len(row) > 1
		for _, w := range row {
			columns[w.index][i] = w.value
		}
	}
	q.lu, err = ring.Factor(ctx, q.m, columns)
	if errors.Is(err, ring.ErrSingular) {
		return errFlat
	}
	return err
}

// solve returns c_n, which is valid until the next call, given what each slow row leaves at
// the power n + above.
func (q *slowEquations) solve(left func(slow, above int) uint64) []uint64 {
	for i, sum := range q.sums {
		var r uint64
		for _, w := range sum {
			r = q.m.Add(r, q.m.Mul(w.value, left(w.index%len(q.c), w.index/len(q.c))))
		}
		q.c[i] = q.m.Neg(r)
	}
	q.lu.Solve(q.c)
	return q.c
}
