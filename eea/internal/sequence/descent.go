package sequence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/solver"
)

// A descent improves shapes on one panel of runs.
type descent struct {
	*search
	runs  panel
	swept sweep
	// The variable of a knot is log(beta / lowest), up to the side of the box.
	lowest, side float64
}

// The iterations on a smooth shape, and then on that or on a rippled one.
const firstIterations, laterIterations = 6, 4

// descentBatches is the number of times that a descent, with its sweep, draws its signals.
const descentBatches = 2*(firstIterations+laterIterations) + 4

// The ripples that are tried: each period, on the smooth shape times each gain.
func periods() []int   { return []int{3, 4, 6, 8, 12, 16} }
func gains() []float64 { return []float64{1, 1.15, 1.3} }

// A taper makes a start from the envelope. The step that is best held until k is too long for k itself, so it is
// multiplied by a factor, which falls geometrically from the first knot to the last.
type taper struct{ first, last float64 }

func tapers() []taper { return []taper{{1, 0.5}, {1, 0.12}, {0.5, 0.25}, {0.25, 0.25}} }

// descentSchedules returns about how many sequences a descent compares.
func descentSchedules(knots int) int {
	tried := len(tapers()) + len(periods())*len(gains()) + 2 // each against what it would replace
	return tried + firstIterations*solver.BoxPoints(knots) + laterIterations*solver.BoxPoints(knots+1)
}

func newDescent(s *search, runs panel, swept sweep) descent {
	const room = 1e3 // beyond the constants that are best at some time
	lowest := min(swept.best, slices.Min(swept.envelope)) / room
	highest := min(s.highestStep(), max(swept.best, slices.Max(swept.envelope))*room)
	return descent{s, runs, swept, lowest, math.Log(highest / lowest)}
}

// shapes returns the best smooth shape that it finds. If a ripple seems better, it adds the best shape with that,
// and its start with that, which has not been fitted to these runs.
func (d descent) shapes(ctx context.Context) ([]shape, error) {
	start, err := d.best(ctx, 0, d.starts())
	if err != nil {
		return nil, err
	}
	smooth, err := d.improve(ctx, start, firstIterations)
	if err != nil {
		return nil, err
	}
	next, err := d.best(ctx, leastRippleGain, withRipples(smooth))
	if err != nil {
		return nil, err
	}
	improved, err := d.improve(ctx, next, laterIterations)
	if next.period == 0 {
		return []shape{improved}, err
	}
	return []shape{smooth, improved, {start.values, next.period, next.depth}}, err
}

// leastRippleGain is in the score. For less than 3%, a smooth sequence is the simpler to trust.
const leastRippleGain = 0.03

// starts returns the best constant, and the tapers of the envelope.
func (d descent) starts() []shape {
	count := len(d.swept.envelope)
	shapes := []shape{flat(d.swept.best, count)}
	for _, t := range tapers() {
		values := slices.Clone(d.swept.envelope)
		for i := range values {
			values[i] *= t.first * math.Pow(t.last/t.first, float64(i)/float64(count))
		}
		shapes = append(shapes, shape{values: values})
	}
	return shapes
}

// withRipples returns a smooth shape, and then its ripples.
func withRipples(smooth shape) []shape {
	const depth = 0.7
	shapes := []shape{smooth}
	for _, period := range periods() {
		for _, gain := range gains() {
			shapes = append(shapes, shape{smooth.scaled(gain).values, period, depth})
		}
	}
	return shapes
}

func (d descent) scores(ctx context.Context, shapes []shape) ([]float64, error) {
	sketches, err := d.sketch(ctx, d.runs, shapes)
	scores := make([]float64, len(sketches))
	for i, sketch := range sketches {
		scores[i] = d.score(sketch)
	}
	return scores, err
}

// best returns the first shape, unless another's score is lower by a margin.
func (d descent) best(ctx context.Context, margin float64, shapes []shape) (shape, error) {
	scores, err := d.scores(ctx, shapes)
	if err != nil {
		return shape{}, err
	}
	scores[0] -= margin
	return shapes[floats.MinIdx(scores)], nil
}

// improve moves the values of a shape, and the depth of its ripple, whose variable is -log(1 - depth).
func (d descent) improve(ctx context.Context, start shape, iterations int) (shape, error) {
	count := len(start.values)
	shapeAt := func(point []float64) shape {
		at := shape{values: point[:count], period: start.period}
		if at.period > 0 {
			at.depth = -math.Expm1(-point[count])
		}
		return at.with(func(x float64) float64 { return d.lowest * math.Exp(x) })
	}
	box := solver.Box{Side: d.side, Iterations: iterations}
	box.Values = func(points [][]float64) ([]float64, error) {
		shapes := make([]shape, len(points))
		for i, point := range points {
			shapes[i] = shapeAt(point)
		}
		return d.scores(ctx, shapes)
	}
	point := start.with(func(beta float64) float64 { return min(d.side, math.Log(beta/d.lowest)) }).values
	if start.period > 0 {
		point = append(point, -math.Log1p(-start.depth))
	}
	point, err := box.Minimise(point)
	if err != nil {
		return shape{}, err
	}
	return shapeAt(point), nil
}
