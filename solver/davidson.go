package solver

// Davidson's method finds the largest eigenvalue of a symmetric matrix B. It keeps an
// orthonormal basis V and the images B V. The top eigenpair (z, s) of V'B V gives the estimate
// z, and the residual B V s - z V s. Where Arnoldi's method would add that residual to the
// basis, this one first multiplies it by a rough inverse of z - B.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Davidson is the problem of the largest eigenvalue of a symmetric map. Choose it over
// [Workspace.LogRadius] where a cheap preconditioner is known, or where the most negative
// eigenvalue may be the larger in size.
type Davidson struct {
	Apply Map
	// Precondition returns, in a new vector, roughly (top - B)^-1 residual at any scale. It is
	// given the present estimate of the eigenvalue, and the length of the residual.
	Precondition func(residual []float64, top, size float64) []float64
	// Length is the most vectors in the basis, and is at least 3. As many images are held too.
	Length int
}

// Largest returns the eigenvalue to about ten digits, from fewer than Length starting vectors,
// which it overwrites. With an error it returns its last estimate.
func (d Davidson) Largest(ctx context.Context, starts ...[]float64) (top float64, err error) {
	const (
		mostRounds = 1000 // ends an iteration that is getting nowhere
		// Some eigenvalue of a symmetric matrix lies within the residual of the estimate.
		relative = 2e-10
		// The residual cannot fall below the rounding of the eigenvalue at the other end.
		rounding = 1e-14
	)
	s := subspace{apply: d.Apply, projection: mat.NewSymDense(d.Length, nil)}
	for _, v := range starts {
		s.extend(v)
	}
	for range mostRounds {
		if err := ctx.Err(); err != nil {
			return top, err
		}
		values, vectors, ok := s.eigenpairs()
		if !ok {
			break
		}
		last := len(values) - 1
		top = values[last]
		residual := s.residual(top, mat.Col(nil, last, vectors))
		size := norm(residual)
		if size <= relative*math.Abs(top)+rounding*math.Abs(values[0]) {
			return top, nil
		}
		if len(s.basis) == d.Length {
			// Keeping more would lose less, and leave room for fewer new vectors.
			s.shrink(values, vectors, d.Length/3)
		}
		grew := s.extend(d.Precondition(residual, top, size))
		if !grew {
			grew = s.extend(residual)
		}
		if !grew { // the basis holds the eigenvector
			return top, nil
		}
	}
	return top, ErrNotConverged
}

// A subspace is V, B V and V'B V.
type subspace struct {
	apply         Map
	basis, images [][]float64
	projection    *mat.SymDense
}

// extend adds the part of v that is outside the basis, and reports whether there was any.
func (s *subspace) extend(v []float64) bool {
	m := len(s.basis)
	extended := append(s.basis, v)
	coordinates := orthonormalise(extended)
	if coordinates[m] == 0 {
		return false
	}
	image := make([]float64, len(v))
	s.apply(image, v)
	s.basis = extended
	s.images = append(s.images, image)
	for i, product := range dots(s.basis, image) {
		s.projection.SetSym(i, m, product)
	}
	return true
}

// eigenpairs returns the rising eigenvalues of V'B V and its eigenvectors as columns, if it
// can find them.
func (s *subspace) eigenpairs() (values []float64, vectors *mat.Dense, ok bool) {
	if len(s.basis) == 0 {
		return nil, nil, false
	}
	projection := s.projection.SliceSym(0, len(s.basis))
	var eigen mat.EigenSym
	if !finite(mat.Sum(projection)) || !eigen.Factorize(projection, true) {
		return nil, nil, false
	}
	vectors = new(mat.Dense)
	eigen.VectorsTo(vectors)
	return eigen.Values(nil), vectors, true
}

// residual returns B V weights - value V weights.
func (s *subspace) residual(value float64, weights []float64) []float64 {
	vectors := slices.Concat(s.images, s.basis)
	weights = slices.Concat(weights, weights)
	floats.Scale(-value, weights[len(s.images):])
	residual := make([]float64, len(s.basis[0]))
	assign(residual, vectors, weights...)
	return residual
}

// shrink keeps only the combinations that the top k eigenvectors give.
func (s *subspace) shrink(values []float64, vectors *mat.Dense, k int) {
	s.projection.Zero()
	weights := make([][]float64, k)
	for i := range weights {
		j := len(values) - 1 - i
		weights[i] = mat.Col(nil, j, vectors)
		s.projection.SetSym(i, i, values[j])
	}
	combine(s.basis[:k], s.basis, weights)
	combine(s.images[:k], s.images, weights)
	s.basis = s.basis[:k]
	s.images = s.images[:k]
}
