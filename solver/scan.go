package solver

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// A Range is the step sizes between which rho is below 1. Min is 0 if small steps are stable, and Max
// is +Inf if no large one is unstable.
type Range struct{ Min, Max float64 }

// Neutral is a log rho that rounding cannot tell from 0.
const Neutral = 1e-12

// A scan measures log rho along the step sizes.
type scan struct {
	growth func(beta float64) float64 // NaN once there is an error
	points []point                    // by rising beta, which here is no logarithm
	err    error
}

// Scan returns the lowest range of stable step sizes, or an error that matches ErrNeverStable.
//
// Unlike Bound it assumes nothing of A, and it takes some ten times as many eigenvalues. It goes up a
// grid, and looks between its points wherever log rho turns back from 0.
func (w *Workspace) Scan(ctx context.Context, a Startable, method Method) (Range, error) {
	y := w.take(a.Size())
	defer w.give(y)
	s := new(scan)
	s.growth = func(beta float64) float64 {
		growth := math.NaN()
		if s.err == nil {
			a.Start(y)
			growth, s.err = w.logRadius(ctx, a, y, beta, method, tolerance{relative: fineGrowth, absolute: radiusRounding})
		}
		return growth
	}
	for i := range y { // beta may act on any state
		y[i] = math.Sin(float64(i + 1))
	}
	found, err := s.lowestRange(scanGrid(w.naturalStep(a, y)))
	if s.err != nil {
		return Range{}, s.err
	}
	return found, err
}

// scanGrid is closest around the step size at which beta begins to matter.
func scanGrid(natural float64) (grid []float64) {
	const (
		lowest, highest  = 1e-4, 1e9
		fineFrom, fineTo = 0.03, 100
		fine, coarse     = 1.3, 4
		noEffect         = 1e250 // a natural step beyond this is that of an A without beta
	)
	if natural > noEffect {
		return []float64{1}
	}
	for share := lowest; share < highest; {
		grid = append(grid, natural*share)
		if fineFrom < share*coarse && share < fineTo {
			share *= fine
		} else {
			share *= coarse
		}
	}
	return grid
}

func (p point) isStable() bool { return p.growth < -Neutral }

func (p point) isUnstable() bool { return p.growth > Neutral }

func (s *scan) at(beta float64) point { return point{beta, s.growth(beta)} }

func (s *scan) lowestRange(grid []float64) (Range, error) {
	for _, beta := range grid {
		s.add(beta)
		first := slices.IndexFunc(s.points, point.isStable)
		if first < 0 {
			continue
		}
		if n := slices.IndexFunc(s.points[first:], point.isUnstable); n >= 0 {
			return Range{s.lowerEdge(first), s.edge(s.points[first+n-1], s.points[first+n])}, nil
		}
	}
	if first := slices.IndexFunc(s.points, point.isStable); first >= 0 {
		return Range{s.lowerEdge(first), math.Inf(1)}, nil
	}
	if !s.points[0].isUnstable() {
		return Range{}, fmt.Errorf("%w: rho is 1 at small steps, so some combination of the states never settles, "+
			"as when the elements of a regressor depend on each other; a leak cures that", ErrNeverStable)
	}
	return Range{}, ErrNeverStable
}

// add measures a further point. If the one before is nearer to 0 than both of its neighbours, and on
// their side of it, the peak or the dip there may cross 0, and is added too.
func (s *scan) add(beta float64) {
	const (
		tolerance = 1e-4              // in log beta
		clearly   = 1 - 10*fineGrowth // a turn by less is the error of the eigenvalues
	)
	s.points = append(s.points, s.at(beta))
	n := len(s.points)
	if n < 3 {
		return
	}
	left, middle, right := s.points[n-3], s.points[n-2], s.points[n-1]
	side := math.Copysign(1, middle.growth)
	size := side * middle.growth
	if size <= Neutral || !(size < clearly*min(side*left.growth, side*right.growth)) {
		return
	}
	low, high := math.Log(left.at), math.Log(right.at)
	distance := func(x float64) float64 { return side * s.growth(math.Exp(x)) }
	turn := s.at(math.Exp(GoldenSection(distance, (low+high)/2, (high-low)/2, tolerance)))
	if turn.at < middle.at {
		s.points = slices.Insert(s.points, n-2, turn)
	} else {
		s.points = slices.Insert(s.points, n-1, turn)
	}
}

// lowerEdge returns where the range begins, given its first point.
func (s *scan) lowerEdge(first int) float64 {
	stable := s.points[first]
	for _, p := range slices.Backward(s.points[:first]) {
		if p.isUnstable() {
			return s.edge(stable, p)
		}
	}
	if first > 0 || len(s.points) == 1 {
		return 0
	}
	// At beta = 0, a repeated eigenvalue of 1 is found so badly that it can seem to grow. So that
	// growth is believed only if the line through the first two points leads to it.
	zero := s.at(0)
	expected := stable.growth - stable.at*stable.slopeTo(s.points[1])
	if zero.isUnstable() && math.Abs(expected-zero.growth) < zero.growth/2 {
		return s.edge(stable, zero)
	}
	return 0
}

// edge finds the crossing between a point that is not unstable and one that is. A secant through the last
// two unstable points does not heed the slow modes that lead on the other side. Where that fails, it bisects.
func (s *scan) edge(inside, outside point) float64 {
	older := inside
	for mustBisect := false; math.Abs(outside.at-inside.at) > boundTolerance*outside.at && s.err == nil; {
		beta := outside.at - outside.growth/outside.slopeTo(older)
		share := (beta - outside.at) / (inside.at - outside.at)
		isSecant := !mustBisect && 0 < share && share < 1
		if !isSecant {
			beta = (inside.at + outside.at) / 2
		} else if older != inside && math.Abs(beta-outside.at) < boundTolerance*beta/10 {
			return beta
		}
		p := s.at(beta)
		mustBisect = isSecant && !(0 < p.growth && p.growth < outside.growth/2)
		if p.growth > 0 {
			older, outside = outside, p
		} else {
			inside = p
		}
	}
	return (inside.at + outside.at) / 2
}
