package solver

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A relaxation is the map y -> y + P^-1 (A y - y), where P is I - A on the core and
// the identity elsewhere. It has the fixed points of A, but none of its slow modes.
type relaxation struct {
	Block
	core     *mat.Dense // -P there, with each row times its scale
	scales   []float64
	lu       *mat.LU       // of that; nil leaves P = I
	solution *mat.VecDense // storage for solving with lu
}

// newRelaxation takes P at the given step size. If the core is too large or is singular,
// P is the identity and the relaxation is A itself.
func newRelaxation(b Block, beta float64) *relaxation {
	r := &relaxation{Block: b}
	m := b.CoreMatrix(beta)
	if m == nil {
		return r
	}
	// The rows of slow states are as small as beta. Beside those of fast ones they would seem singular.
	// Scales that are powers of 2 round nothing.
	r.core, r.scales = m, make([]float64, b.Core())
	for i := range r.scales {
		_, exponent := math.Frexp(floats.Norm(m.RawRowView(i), math.Inf(1)))
		r.scales[i] = math.Ldexp(1, -exponent)
		floats.Scale(r.scales[i], m.RawRowView(i))
	}
	var lu mat.LU
	lu.Factorize(m)
	if lu.Cond() < mat.ConditionTolerance {
		r.lu = &lu
		r.solution = mat.NewVecDense(b.Core(), nil)
	}
	return r
}

// precondition multiplies v by P^-1.
func (r *relaxation) precondition(v []float64) {
	if r.lu == nil {
		return
	}
	floats.Mul(v[:r.Core()], r.scales)
	core := mat.NewVecDense(r.Core(), v[:r.Core()])
	_ = r.lu.SolveVecTo(r.solution, false, core) // its condition has been checked
	core.ScaleVec(-1, r.solution)
}

// cancellation returns how many roundings of y the terms of (A - I) y can add up to, once preconditioned.
func (r *relaxation) cancellation(y []float64) float64 {
	if r.core == nil {
		return 1
	}
	if r.lu == nil {
		return math.Inf(1)
	}
	sizes := make([]float64, r.Core())
	for i := range sizes {
		for j, entry := range r.core.RawRowView(i) {
			sizes[i] += math.Abs(entry*y[j]) / r.scales[i]
		}
	}
	r.precondition(sizes)
	return norm(sizes) / norm(y)
}

// Apply sets dst to the map of y.
func (r *relaxation) Apply(dst, y []float64, beta float64) {
	r.Split(dst, y, beta)
	r.precondition(dst)
	for i, v := range y[:r.Core()] {
		dst[i] += v
	}
}
