package solver

// GMRES solves (I - B) z = r in the span of r, B r, B^2 r and so on. With an orthonormal basis
// V of that span, which starts at r / |r|, and with (I - B) V[:m] = V[:m+1] G, the residual of
// z = V[:m] s has the length of
//
//	|r| e_0 - G s.
//
// G is triangular but for one diagonal, so one plane rotation for each column makes it
// triangular. The same rotations of |r| e_0 leave the least residual in its last element.
// A cycle ends when that is small enough or V is full, and the next starts from what is left.

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// FixedPoint returns the x with x = B x + b, by restarted GMRES with a basis of some length.
// A longer one takes more memory and fewer products. Where B has an eigenvalue near 1, the
// error is that much larger than the rounding of b.
func FixedPoint(ctx context.Context, apply Map, b []float64, length int) ([]float64, error) {
	const (
		goal         = 1e-14 // the residual, beside the largest element of b: some 50 roundings
		mostProducts = 1000  // ends an iteration that is getting nowhere
	)
	x := make([]float64, len(b))
	scale := floats.Norm(b, math.Inf(1))
	if scale == 0 {
		return x, nil
	}
	// In units of that element, no square of the residual overflows or vanishes.
	residual := make([]float64, len(b))
	for i, v := range b {
		residual[i] = v / scale
	}
	var w Workspace
	z := make([]float64, len(b))
	for done := 0; done < mostProducts; done += length {
		size := norm(residual)
		if !finite(size) {
			break
		}
		copy(z, residual)
		reached, err := w.gmres(ctx, apply, z, min(length, len(b)), goal/size)
		if err != nil {
			return nil, err
		}
		floats.AddScaled(x, scale, z)
		if reached {
			return x, nil
		}
		// A residual recomputed from x could fall no lower than the rounding of x, which may
		// be far larger than b. So it is updated by the correction alone.
		image := w.take(len(b))
		apply(image, z)
		assign(residual, [][]float64{residual, z, image}, 1, -1, 1)
		w.give(image)
	}
	return nil, ErrNotConverged
}

// gmres overwrites r with the z of one cycle, of at most length products. It reports whether
// that brought the residual down to goal times the length of r.
func (w *Workspace) gmres(
	ctx context.Context, apply Map, r []float64, length int, goal float64,
) (reached bool, err error) {
	basis := [][]float64{r}
	defer func() { w.give(basis[1:]...) }()
	target := orthonormalise(basis) // |r| e_0, rotated as the columns are
	goal *= target[0]
	var columns [][]float64 // of G, rotated
	var rotations []rotation
	for m := 0; m < length && math.Abs(target[m]) > goal; m++ {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		basis = append(basis, w.take(len(r)))
		apply(basis[m+1], basis[m])
		column := orthonormalise(basis)
		if overflowed(column, basis[m+1]) {
			return false, ErrNotConverged
		}
		floats.Scale(-1, column) // from B to I - B
		column[m]++

		for i, earlier := range rotations {
			earlier.apply(column[i:])
		}
		radius := math.Hypot(column[m], column[m+1])
		if radius == 0 || !finite(radius) {
			return false, ErrNotConverged
		}
		turn := rotation{cos: column[m] / radius, sin: column[m+1] / radius}
		target = append(target, 0)
		turn.apply(column[m:])
		turn.apply(target[m:])
		rotations = append(rotations, turn)
		columns = append(columns, column)
	}
	m := len(columns)
	backSubstitute(columns, target)
	assign(r, basis, target[:m]...)
	return math.Abs(target[m]) <= goal, nil
}

// A rotation turns the first two elements of a vector.
type rotation struct{ cos, sin float64 }

func (r rotation) apply(v []float64) {
	v[0], v[1] = r.cos*v[0]+r.sin*v[1], r.cos*v[1]-r.sin*v[0]
}
