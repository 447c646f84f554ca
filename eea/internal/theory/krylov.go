package theory

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"eea/eea/internal/dense"
	"eea/solver"
)

const (
	mostVectors = 18 // in a basis of covariances
	mostRounds  = 1000
)

func norm(x []float64) float64 { return math.Sqrt(floats.Dot(x, x)) }

// orthonormalise makes v a unit vector orthogonal to a basis, and tells follow the multiple
// of each basis vector that it takes away. It returns the length that was left, or 0 if
// that was only rounding.
func orthonormalise(v []float64, basis [][]float64, follow func(i int, multiple float64)) float64 {
	before := norm(v)
	for range 2 {
		for i, b := range basis {
			multiple := floats.Dot(b, v)
			floats.AddScaled(v, -multiple, b)
			follow(i, multiple)
		}
	}
	after := norm(v)
	if !(after > 1e-14*before) {
		return 0
	}
	floats.Scale(1/after, v)
	return after
}

// combination returns the sum of some vectors, weighted by a column of a matrix.
func combination(vectors [][]float64, weights *mat.Dense, column int) []float64 {
	total := make([]float64, len(vectors[0]))
	for i, v := range vectors {
		floats.AddScaled(total, weights.At(i, column), v)
	}
	return total
}

// davidson returns the largest eigenvalue of a symmetric operator, by Davidson's method with
// a basis of some length. precondition is given a residual, its eigenvalue and its size.
func davidson(ctx context.Context, starts [][]float64, length int, apply func(dst, x []float64),
	precondition func(residual []float64, top, size float64) []float64) (top float64, err error) {
	var basis, images [][]float64
	projected := mat.NewDense(length, length, nil)
	extend := func(v []float64) bool {
		if orthonormalise(v, basis, func(int, float64) {}) == 0 {
			return false
		}
		image := make([]float64, len(v))
		apply(image, v)
		basis, images = append(basis, v), append(images, image)
		for i, b := range basis {
			projected.Set(i, len(basis)-1, floats.Dot(b, image))
		}
		return true
	}
	for _, v := range starts {
		extend(v)
	}
	for range mostRounds {
		if err := ctx.Err(); err != nil {
			return top, err
		}
		if len(basis) == 0 {
			break
		}
		values, vectors, err := dense.Eigen(len(basis), projected.At, true)
		if err != nil {
			return top, err
		}
		last := len(values) - 1
		top = values[last]
		residual := combination(images, vectors, last)
		floats.AddScaled(residual, -top, combination(basis, vectors, last))
		size := norm(residual)
		if size <= 2e-10*math.Abs(top)+1e-14*math.Abs(values[0]) {
			return top, nil
		}
		if len(basis) == length {
			all, allImages := basis, images
			basis, images = nil, nil
			projected.Zero()
			for i := range length / 3 {
				basis, images = append(basis, combination(all, vectors, last-i)), append(images, combination(allImages, vectors, last-i))
				projected.Set(i, i, values[last-i])
			}
		}
		if !extend(precondition(residual, top, size)) && !extend(residual) {
			return top, nil // the basis holds the eigenvector
		}
	}
	return top, solver.ErrNotConverged
}

// fixedPoint returns the x with x = apply(x) + b, by restarted conjugate residuals.
func fixedPoint(ctx context.Context, apply func(dst, x []float64), b []float64) ([]float64, error) {
	x, scale := make([]float64, len(b)), floats.Norm(b, math.Inf(1))
	if scale == 0 {
		return x, nil
	}
	residual := each(b, func(b float64) float64 { return b / scale })
	var steps, images [][]float64
	for range mostRounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if norm(residual) <= 1e-14 {
			return floats.ScaleTo(x, scale, x), nil
		}
		if len(steps) == mostVectors { // the first few hold the mode that nears 1 at the bound
			steps, images = steps[:mostVectors/2], images[:mostVectors/2]
		}
		step, image := slices.Clone(residual), make([]float64, len(b))
		apply(image, step)
		floats.SubTo(image, step, image)
		length := orthonormalise(image, images, func(i int, multiple float64) { floats.AddScaled(step, -multiple, steps[i]) })
		if length == 0 { // only rounding is left, and a fresh basis can take that
			steps, images = nil, nil
			continue
		}
		floats.Scale(1/length, step)
		steps, images = append(steps, step), append(images, image)
		multiple := floats.Dot(residual, image)
		floats.AddScaled(x, multiple, step)
		floats.AddScaled(residual, -multiple, image)
	}
	return nil, solver.ErrNotConverged
}
