package solver

import "gonum.org/v1/gonum/mat"

// A relaxation is the map y -> y + P^-1 (A y - y), where P is I - A on the core and
// the identity elsewhere. It has the fixed points of A, but none of its slow modes.
type relaxation struct {
	Block
	lu       *mat.LU       // of -P on the core; nil leaves P = I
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
	core := mat.NewVecDense(r.Core(), v[:r.Core()])
	_ = r.lu.SolveVecTo(r.solution, false, core) // its condition has been checked
	core.ScaleVec(-1, r.solution)
}

// Apply sets dst to the map of y.
func (r *relaxation) Apply(dst, y []float64, beta float64) {
	r.Split(dst, y, beta)
	r.precondition(dst)
	for i, v := range y[:r.Core()] {
		dst[i] += v
	}
}
