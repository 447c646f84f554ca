package solver

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Box is the problem of minimising a function of a few variables, each from 0 to Side, from its
// values alone. The variables should be logarithms, so that 0.1 is a small change and 1 a large one.
// The search is that of a Horizon, with slopes and curvatures from central differences.
type Box struct {
	// Values returns the function at some points, which may lie a little outside the box. It may
	// be +Inf. The points come in batches, for a function that can share work between them.
	Values     func(points [][]float64) ([]float64, error)
	Side       float64
	Iterations int // at most
}

// lengths are the multiples of a direction that each iteration tries.
func lengths() []float64 { return []float64{2, 1, 0.5, 0.2, 0.05} }

// BoxPoints returns the number of values that an iteration takes.
func BoxPoints(variables int) int { return 1 + 2*variables + len(lengths()) }

// Minimise returns a point that is no worse than start.
func (b Box) Minimise(start []float64) ([]float64, error) {
	search := lbfgs{scales: make([]float64, len(start))}
	direction := make([]float64, len(start))
	at := newSequence(start)
	var before sequence
	for range b.Iterations {
		if err := b.differentiate(&at, search.scales); err != nil || !finite(at.value) {
			return at.steps, err
		}
		if before.steps != nil {
			search.learn(before, at)
		}
		search.direct(direction, at, b.Side)
		next, err := b.along(at, direction)
		switch {
		case err != nil:
			return nil, err
		case next.value < at.value:
			before, at = at, next
		case len(search.moves) == 0:
			return at.steps, nil
		default:
			search.forget() // and try the scaled gradient alone
			before = sequence{}
		}
	}
	return at.steps, nil
}

// differentiate sets the value and the gradient of a point, and the scales. A variable is not
// drawn towards a side on which the function is +Inf.
func (b Box) differentiate(p *sequence, scales []float64) error {
	const probe = 0.1
	points := [][]float64{p.steps}
	for i := range p.steps {
		below, above := slices.Clone(p.steps), slices.Clone(p.steps)
		below[i] -= probe
		above[i] += probe
		points = append(points, below, above)
	}
	values, err := b.Values(points)
	if err != nil {
		return err
	}
	p.value = values[0]
	for i := range p.steps {
		left := (p.value - values[2*i+1]) / probe
		right := (values[2*i+2] - p.value) / probe
		slope, curvature := (left+right)/2, math.Abs(right-left)/probe
		switch {
		case !finite(left) && !finite(right):
			slope, curvature = 0, 1
		case !finite(right):
			slope, curvature = max(0, left), 1
		case !finite(left):
			slope, curvature = min(0, right), 1
		}
		const flat = 1e-9 // keeps the scale of an idle variable finite
		p.gradient[i] = slope
		scales[i] = 1 / max(flat, curvature, math.Abs(slope)) // so that Newton's move is at most 1
	}
	return nil
}

// along returns the best of a few points in a direction.
func (b Box) along(from sequence, direction []float64) (sequence, error) {
	const reach = 1.5 // of any variable, at length 1
	var points [][]float64
	for _, length := range lengths() {
		point := make([]float64, len(direction))
		for i, move := range direction {
			move = min(reach, max(-reach, move))
			point[i] = min(b.Side, max(0, from.steps[i]+length*move))
		}
		points = append(points, point)
	}
	values, err := b.Values(points)
	if err != nil {
		return sequence{}, err
	}
	best := floats.MinIdx(values)
	next := newSequence(points[best])
	next.value = values[best]
	return next, nil
}
