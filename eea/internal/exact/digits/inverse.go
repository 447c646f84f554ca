package digits

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"eea/moments"
	"eea/solver"
)

// An inverse multiplies v by about (I - t A(beta))^-1, in place.
type inverse func(v []float64) error

// denseStates is the size up to which factoring a level costs less than iterating on it.
// Iterating on a level that is all core would factor it at every correction.
const (
	denseStates = 800
	denseCore   = 2500
)

// inverse takes t as 1 + excess, since near 1 it is the excess whose digits matter.
func (l *Level) inverse(ctx context.Context, beta, excess, t float64) inverse {
	b := scaledBlock{l.block, t, excess}
	if b.Size() <= denseStates || b.Size() == b.Core() && b.Size() <= denseCore {
		return b.factored(beta)
	}
	space := new(solver.Workspace)
	return func(v []float64) error {
		steady := solver.Steady{System: forced{b, v}, Levels: []solver.Level{b}, Space: space}
		y, _, err := steady.Solve(ctx, beta)
		if err == nil {
			copy(v, y[1:])
		}
		return err
	}
}

// A scaledBlock is t A, as the only level of a system.
type scaledBlock struct {
	*moments.Block
	t, excess float64
}

func (b scaledBlock) Offset() int { return 1 }

func (b scaledBlock) Apply(dst, y []float64, beta float64) {
	b.Block.Apply(dst, y, beta)
	floats.Scale(b.t, dst)
}

func (b scaledBlock) Split(dst, y []float64, beta float64) {
	b.Block.Split(dst, y, beta)
	floats.Scale(b.t, dst)
	floats.AddScaled(dst[:b.Core()], b.excess, y[:b.Core()])
}

// CoreMatrix is taken a little off beta, where it may be so near singular that as a
// preconditioner it would amplify rounding.
func (b scaledBlock) CoreMatrix(beta float64) *mat.Dense {
	m := b.Block.CoreMatrix(0.99 * beta)
	if m != nil {
		m.Scale(b.t, m)
		for i := range b.Core() {
			m.Set(i, i, m.At(i, i)+b.excess)
		}
	}
	return m
}

// factored scales each row to unit size first, since the slow rows are as small as beta.
func (b scaledBlock) factored(beta float64) inverse {
	n := b.Size()
	m := mat.NewDense(n, n, nil)
	unit := make([]float64, n)
	column := make([]float64, n)
	for j := range n {
		unit[j] = 1
		b.Split(column, unit, beta)
		if j >= b.Core() {
			column[j]--
		}
		unit[j] = 0
		m.SetCol(j, column)
	}
	scales := make([]float64, n)
	swaps := make([]int, n)
	for i := range scales {
		scales[i] = 1 / floats.Norm(m.RawRowView(i), 1)
		floats.Scale(-scales[i], m.RawRowView(i))
	}
	lapack64.Getrf(m.RawMatrix(), swaps) // a singular matrix gives corrections that are not finite
	lower := blas64.Triangular{Uplo: blas.Lower, Diag: blas.Unit, N: n, Stride: n, Data: m.RawMatrix().Data}
	upper := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: n, Data: lower.Data}
	return func(v []float64) error {
		floats.Mul(v, scales)
		for i, j := range swaps {
			v[i], v[j] = v[j], v[i]
		}
		blas64.Trsv(blas.NoTrans, lower, blas64.Vector{N: n, Data: v, Inc: 1})
		blas64.Trsv(blas.NoTrans, upper, blas64.Vector{N: n, Data: v, Inc: 1})
		return nil
	}
}

// A forced system is the constant, and a block that it drives.
type forced struct {
	block scaledBlock
	drive []float64
}

func (s forced) Size() int { return 1 + len(s.drive) }

func (s forced) Apply(dst, y []float64, beta float64) {
	s.block.Apply(dst[1:], y[1:], beta)
	floats.AddScaled(dst[1:], y[0], s.drive)
	dst[0] = y[0]
}

func (s forced) Split(dst, y []float64, beta float64) {
	s.block.Split(dst[1:], y[1:], beta)
	floats.AddScaled(dst[1:], y[0], s.drive)
	dst[0] = 0
}
