package solver

// Arnoldi's method finds the largest eigenvalues of a matrix B from its products with vectors.
// After m products it has an orthonormal basis V and an (m+1) by m matrix H with
//
//	B V[:m] = V[:m+1] H.
//
// The first m rows of H are B projected on V[:m]. If they have the eigenvalue z and the unit
// eigenvector s, then the Ritz pair (z, V[:m] s) is nearly an eigenpair of B: its residual is
// the last row of H times s. When V is full, a thick restart shrinks it to the span of the
// leading Ritz vectors, for which the same equation holds.

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A decomposition is V and H.
type decomposition struct {
	basis [][]float64
	h     *mat.Dense
}

// newDecomposition has room for some number of products. It normalises start, and keeps it.
func newDecomposition(start []float64, length int) *decomposition {
	d := &decomposition{
		basis: make([][]float64, 1, length+1),
		h:     mat.NewDense(length+1, length, nil),
	}
	d.basis[0] = start
	orthonormalise(d.basis)
	return d
}

// columns returns m.
func (d *decomposition) columns() int { return len(d.basis) - 1 }

// newest returns the vector to multiply next.
func (d *decomposition) newest() []float64 { return d.basis[d.columns()] }

// projection returns the first m rows of H.
func (d *decomposition) projection() mat.Matrix { return d.h.Slice(0, d.columns(), 0, d.columns()) }

// extend takes B times the newest vector, and keeps its storage. It returns the length of the
// part that was outside the basis, and false if the product overflowed.
func (d *decomposition) extend(image []float64) (outside float64, ok bool) {
	m := d.columns()
	d.basis = append(d.basis, image)
	column := orthonormalise(d.basis)
	if overflowed(column, image) {
		return 0, false
	}
	for i, value := range column {
		d.h.Set(i, m, value)
	}
	return column[m+1], true
}

// ProjectedRadius returns the spectral radius of a map on the span of start and its images, or
// +Inf if it overflows. It takes at most length products, and stops sooner if the span stops
// growing. It overwrites start.
//
// This is Arnoldi's method with no restart and no estimate of its error. It suits a costly map
// that wipes out all but a few modes. For any other, use [Workspace.LogRadius].
func ProjectedRadius(apply Map, start []float64, length int) float64 {
	// An image with less than this share outside the basis adds no more than the rounding
	// that a long computation gathers.
	const negligible = 1e-12

	d := newDecomposition(start, length)
	for d.columns() < length {
		image := make([]float64, len(start))
		apply(image, d.newest())
		whole := math.Sqrt(floats.Dot(image, image))
		outside, ok := d.extend(image)
		if !ok {
			return math.Inf(1)
		}
		if outside <= negligible*whole {
			break
		}
	}
	var eigen mat.Eigen
	if !eigen.Factorize(d.projection(), mat.EigenNone) {
		return math.Inf(1)
	}
	radius := 0.0
	for _, z := range eigen.Values(nil) {
		radius = max(radius, cmplx.Abs(z))
	}
	return radius
}

// arnoldi is logRadius by Arnoldi's method with thick restarts, where B is a power of A.
func (w *Workspace) arnoldi(
	ctx context.Context, a Operator, y []float64, beta float64, t tolerance,
) (float64, error) {
	n := len(y)
	length, steps := krylovShape(n)
	if n > smallSize && t.isLoose() {
		length, steps = largeBasis, shortPower
	}
	length = w.history(length)
	spare := w.take(n)
	d := newDecomposition(y, length)
	defer func() {
		w.give(spare)
		w.give(d.basis[1:]...)
	}()
	last := math.NaN() // the estimate before, without which none is accepted
	for done := 0; done < mostSteps; done += steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		image := w.take(n)
		repeat(a, image, spare, d.newest(), beta, steps)
		outside, ok := d.extend(image)
		if !ok {
			return math.Inf(1), nil
		}
		m := d.columns()
		exact := outside == 0 || m == n
		if !exact && !worthChecking(m, length, n) {
			continue
		}
		pairs, ok := ritzPairs(d.projection())
		if !ok {
			return 0, ErrNotConverged
		}
		top := pairs[0]
		logRadius := math.Log(cmplx.Abs(top.value)) / float64(steps)
		residual := outside * cmplx.Abs(top.vector[m-1]/top.value) / float64(steps)
		// A is far from normal, so a small residual alone does not bound the error.
		uncertainty := max(residual, math.Abs(logRadius-last))
		if exact || t.met(logRadius, uncertainty) || t.mayGuess && isFarAbove(logRadius, residual) {
			weights, imaginary := top.parts()
			floats.Add(weights, imaginary)
			assign(y, d.basis[:m], weights...)
			return logRadius, nil
		}
		last = logRadius
		if m == length {
			w.give(d.restart(pairs)...)
		}
	}
	return 0, ErrNotConverged
}

// isFarAbove reports whether an estimate is so far above 0 that it only has to point the way down.
func isFarAbove(logRadius, residual float64) bool {
	const far, share = 0.15, 0.1 // a larger share hands polishing a vector that may be of the wrong mode
	return logRadius > far && residual < share*logRadius
}

// worthChecking reports whether to find the Ritz pairs of m columns out of length, for an
// operator of size n. If that is small, they cost more than the steps that they may save.
func worthChecking(m, length, n int) bool {
	const interval = 6 // trades those eigenproblems against needless steps
	switch {
	case m == length:
		return true
	case m < 2:
		return false
	case n > smallSize:
		return true
	}
	return length < n && m%interval == 0
}

// A ritzPair is an eigenvalue of the projection, and its eigenvector of unit length.
type ritzPair struct {
	value  complex128
	vector []complex128
}

// parts returns the real and the imaginary part of the vector.
func (p ritzPair) parts() (re, im []float64) {
	re = make([]float64, len(p.vector))
	im = make([]float64, len(p.vector))
	for i, z := range p.vector {
		re[i], im[i] = real(z), imag(z)
	}
	return re, im
}

// ritzPairs returns the eigenpairs of a projection by falling modulus, if it can find them.
func ritzPairs(projection mat.Matrix) (pairs []ritzPair, ok bool) {
	defer func() {
		// gonum indexes out of range at a repeated complex eigenvalue.
		if recover() != nil {
			pairs, ok = nil, false
		}
	}()
	var eigen mat.Eigen
	if !eigen.Factorize(projection, mat.EigenRight) {
		return nil, false
	}
	var vectors mat.CDense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil)
	pairs = make([]ritzPair, len(values))
	for j, value := range values {
		vector := make([]complex128, len(values))
		for i := range vector {
			vector[i] = vectors.At(i, j)
		}
		pairs[j] = ritzPair{value, vector}
	}
	slices.SortStableFunc(pairs, func(p, q ritzPair) int {
		return cmp.Compare(cmplx.Abs(q.value), cmplx.Abs(p.value))
	})
	return pairs, true
}

// leadingHalf returns a real, orthonormal basis for the leading half of the vectors. Keeping
// more would lose less at a restart, and leave room for fewer new products.
func leadingHalf(pairs []ritzPair) [][]float64 {
	var kept [][]float64
	keep := func(v []float64) {
		extended := append(kept, v)
		coordinates := orthonormalise(extended)
		if coordinates[len(kept)] > 0 {
			kept = extended
		}
	}
	for _, p := range pairs {
		// The two parts of a complex vector span its conjugate too.
		if imag(p.value) >= 0 && len(kept) < (len(pairs)+1)/2 {
			re, im := p.parts()
			keep(re)
			if imag(p.value) > 0 {
				keep(im)
			}
		}
	}
	return kept
}

// restart shrinks a full decomposition to its leading Ritz vectors, and returns the storage
// that it no longer needs. If the k rows of Q span those, V[:k] becomes V[:m] Q', the newest
// vector follows them, and H becomes Q H[:m] Q' above H[m] Q'.
func (d *decomposition) restart(pairs []ritzPair) (freed [][]float64) {
	kept := leadingHalf(pairs)
	m, k := d.columns(), len(kept)
	q := mat.NewDense(k, m, slices.Concat(kept...))

	var image, shrunk mat.Dense
	image.Mul(d.h, q.T())
	shrunk.Mul(q, image.Slice(0, m, 0, k))
	d.h.Zero()
	d.h.Copy(&shrunk)
	copy(d.h.RawRowView(k), image.RawRowView(m))

	combine(d.basis[:k], d.basis[:m], kept)
	d.basis[k], d.basis[m] = d.basis[m], d.basis[k]
	freed = d.basis[k+1:]
	d.basis = d.basis[:k+1]
	return freed
}
