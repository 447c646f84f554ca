// Package ring holds the arithmetics in which exact results are computed: integers
// modulo a prime, floats of any precision, and the two side by side.
package ring

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
)

// A Ring is an arithmetic on immutable values of type T. It is not safe for concurrent use.
type Ring[T any] interface {
	Rat(*big.Rat) T
	Add(a, b T) T
	Mul(a, b T) T
	// Dot returns the sum over i of table[factors[i]] * values[columns[i]].
	Dot(table []T, factors []int32, values []T, columns []int32) T
}

// A Field is a ring in which linear systems can be solved.
type Field[T any] interface {
	Ring[T]
	Neg(a T) T
	// Inv returns 1/a, for an a that is not 0.
	Inv(a T) T
	// Size ranks values as pivots. That of 0 is math.MinInt.
	Size(a T) int
	// AddScaled adds c * src to dst.
	AddScaled(dst []T, c T, src []T)
}

// Int returns n in a ring.
func Int[T any](r Ring[T], n int64) T { return r.Rat(big.NewRat(n, 1)) }

// Zeros returns a vector of zeros.
func Zeros[T any](r Ring[T], n int) []T { return slices.Repeat([]T{Int(r, 0)}, n) }

// ErrSingular says that a matrix has no inverse.
var ErrSingular = errors.New("the matrix is singular")

// An LU is the factors of a matrix whose columns are independent.
type LU[T any] struct {
	field   Field[T]
	columns [][]T // -L below the diagonal, -U above it, and the inverse of each pivot on it
	swaps   []int
}

// NewLU returns the factors of a matrix that has no columns yet.
func NewLU[T any](f Field[T]) *LU[T] { return &LU[T]{field: f} }

// Factor overwrites a square matrix, given by its columns, with its factors.
func Factor[T any](ctx context.Context, f Field[T], columns [][]T) (*LU[T], error) {
	lu := NewLU(f)
	for _, column := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, independent := lu.Append(column); !independent {
			return nil, ErrSingular
		}
	}
	return lu, nil
}

// Append overwrites a column, and adds it to the matrix if it is independent of those there.
// If not, it returns the weights with which they sum to it.
func (lu *LU[T]) Append(column []T) (weights []T, independent bool) {
	f := lu.field
	j := len(lu.columns)
	lu.eliminate(column)
	best := j
	for i := j; i < len(column); i++ {
		if f.Size(column[i]) > f.Size(column[best]) {
			best = i
		}
	}
	if j == len(column) || f.Size(column[best]) == math.MinInt {
		lu.substitute(column)
		return column[:j], false
	}
	column[j], column[best] = column[best], column[j]
	column[j] = f.Inv(column[j])
	for i := range j {
		column[i] = f.Neg(column[i])
	}
	scale := f.Neg(column[j])
	for i := j + 1; i < len(column); i++ {
		column[i] = f.Mul(column[i], scale)
	}
	lu.columns = append(lu.columns, column)
	lu.swaps = append(lu.swaps, best)
	return nil, true
}

// eliminate multiplies x by the inverse of L.
func (lu *LU[T]) eliminate(x []T) {
	for j, column := range lu.columns {
		x[j], x[lu.swaps[j]] = x[lu.swaps[j]], x[j]
		if lu.field.Size(x[j]) != math.MinInt {
			lu.field.AddScaled(x[j+1:], x[j], column[j+1:])
		}
	}
}

// substitute multiplies x by the inverse of U.
func (lu *LU[T]) substitute(x []T) {
	for j, column := range slices.Backward(lu.columns) {
		if lu.field.Size(x[j]) != math.MinInt {
			x[j] = lu.field.Mul(x[j], column[j])
			lu.field.AddScaled(x[:j], x[j], column[:j])
		}
	}
}

// Solve multiplies x by the inverse of a square matrix.
func (lu *LU[T]) Solve(x []T) {
	lu.eliminate(x)
	lu.substitute(x)
}
