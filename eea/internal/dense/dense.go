// Package dense multiplies and diagonalises large matrices, several times faster than
// gonum's own routines do.
package dense

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"eea/solver"
	"eea/solver/machine"
)

// bandRows is the rows of a product in one job, whose share of the left factor stays in the cache.
const bandRows = 8 * tileRows

// Product returns a b. Each factor is a *mat.Dense or the transpose of one. Zeros at the
// ends of the rows of a or the columns of b cost little, as in a triangle or blocks.
func Product(a, b mat.Matrix) *mat.Dense {
	rows, _ := a.Dims()
	_, columns := b.Dims()
	dst := mat.NewDense(rows, columns, nil)
	addProduct(dst, a, b, false)
	return dst
}

// AddSymmetric adds a b to dst, where both are symmetric, at half the cost of a Product.
func AddSymmetric(dst *mat.Dense, a, b mat.Matrix) { addProduct(dst, a, b, true) }

func addProduct(dst *mat.Dense, a, b mat.Matrix, symmetric bool) {
	d := dst.RawMatrix()
	left, right := pack(a, tileRows), pack(b.T(), tileColumns)
	machine.Ranges(d.Rows, bandRows, func(lo, hi int) {
		var t tile
		for column := 0; column < d.Cols; column += tileColumns {
			for row := lo; row < hi && (!symmetric || row < column+tileColumns); row += tileRows {
				l, r := left[row/tileRows], right[column/tileColumns]
				from, to := max(l.from, r.from), min(l.to, r.to)
				if from >= to {
					continue
				}
				fastTile(&t, l.data[from*tileRows:to*tileRows], r.data[from*tileColumns:to*tileColumns])
				for i := row; i < min(hi, row+tileRows); i++ {
					for j := column; j < min(d.Cols, column+tileColumns); j++ {
						if !symmetric || i <= j {
							d.Data[i*d.Stride+j] += t[(i-row)*tileColumns+j-column]
						}
						if symmetric && i < j {
							d.Data[j*d.Stride+i] = d.Data[i*d.Stride+j]
						}
					}
				}
			}
		}
	})
}

// A panel is some rows stored by columns, which are zero outside [from, to).
type panel struct {
	data     []float64
	from, to int
}

// pack copies a into panels of some height, and pads the last with zeros.
func pack(a mat.Matrix, height int) []panel {
	rows, depth := a.Dims()
	transpose, transposed := a.(mat.Transpose)
	if transposed {
		a = transpose.Matrix
	}
	raw := a.(*mat.Dense).RawMatrix()
	down, across := raw.Stride, 1
	if transposed {
		down, across = across, down
	}
	panels := make([]panel, (rows+height-1)/height)
	machine.Ranges(rows, bandRows, func(lo, hi int) {
		for row := lo; row < hi; row += height {
			data := make([]float64, height*depth)
			for k := range depth {
				to, from := data[k*height:][:min(height, hi-row)], raw.Data[row*down+k*across:]
				for i := range to {
					to[i] = from[i*down]
				}
			}
			first, end := 0, len(data)
			for first < end && data[first] == 0 {
				first++
			}
			for first < end && data[end-1] == 0 {
				end--
			}
			panels[row/height] = panel{data, first / height, (end + height - 1) / height}
		}
	})
	return panels
}

// Eigen returns the rising eigenvalues of a symmetric matrix, and its eigenvectors
// as columns if they are wanted.
func Eigen(n int, at func(i, j int) float64, wantVectors bool) (values []float64, vectors *mat.Dense, err error) {
	stride := n | 1 // columns that are a power of two apart would share a few lines of the cache
	a := blas64.Symmetric{N: n, Stride: stride, Uplo: blas.Upper, Data: make([]float64, n*stride)}
	for i := range n {
		for j := i; j < n; j++ {
			x := at(i, j)
			if math.IsNaN(x) || math.IsInf(x, 0) {
				return nil, nil, solver.ErrNotConverged
			}
			a.Data[i*stride+j] = x
		}
	}
	job := lapack.EVNone
	if wantVectors {
		job, vectors = lapack.EVCompute, mat.NewDense(n, stride, a.Data).Slice(0, n, 0, n).(*mat.Dense)
	}
	values, work := make([]float64, n), []float64{0}
	_ = lapack64.Syev(job, a, values, work, -1) // this only asks for the length of work
	work = make([]float64, int(work[0]))
	if !lapack64.Syev(job, a, values, work, len(work)) {
		return nil, nil, solver.ErrNotConverged
	}
	return values, vectors, nil
}
