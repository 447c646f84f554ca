package closure

import (
	"context"
	"math"

	"eea/eea/internal/method"
	"eea/moments"
)

// A HigherTrajectory also follows moments of the deviations other than the second.
type HigherTrajectory struct {
	method.Trajectory
	closed  *trajectory
	powers  [][]moments.Output // powers[n-1][i] is E w~_i^n
	fourth  moments.Output     // E |w~|^4, over the modelled taps
	initial []float64          // of each deviation
	moved   bool
	lost    int // the digits that its states lack, against those of a curve
}

// A Difference is a figure that comes of subtracting moments, and so has fewer digits than
// they. With no digits, it is lost in rounding, or does not exist.
type Difference struct {
	Value  float64
	Digits int
}

// StartHigher returns a trajectory with each tap's moments up to the given degree, which
// may be 0, and if asked the spread between runs, which needs fourth moments.
func (m *Method) StartHigher(ctx context.Context, degree int, spread bool) (*HigherTrajectory, error) {
	closed, err := m.start(ctx, scope{degree: degree, spread: spread})
	if err != nil {
		return nil, err
	}
	r, _ := m.Recursion() // it has just been closed
	t := &HigherTrajectory{Trajectory: closed, closed: closed, powers: make([][]moments.Output, degree)}
	if spread {
		t.fourth = closed.maker.Mean(pairsOfSquares(r)...)
	}
	for _, v := range r.Deviations {
		t.initial = append(t.initial, r.Variables[v].Initial.Float())
	}
	for n := range t.powers {
		for _, seed := range r.Powers(n + 1) {
			t.powers[n] = append(t.powers[n], closed.maker.Mean(seed))
		}
	}
	return t, nil
}

// pairsOfSquares returns the N^2 terms of |w~|^4.
func pairsOfSquares(r *moments.Recursion) (pairs [][]moments.Var) {
	for _, v := range r.Deviations {
		for _, w := range r.Deviations {
			pairs = append(pairs, []moments.Var{v, v, w, w})
		}
	}
	return pairs
}

// Taps returns the number of deviations.
func (t *HigherTrajectory) Taps() int { return len(t.initial) }

// Digits returns how many of a Moment are right.
func (t *HigherTrajectory) Digits() int { return method.CurveDigits - t.lost }

// Advance makes update k.
func (t *HigherTrajectory) Advance(beta float64) {
	t.closed.Advance(beta)
	t.moved = t.moved || beta > 0
}

// Moment returns E w~_tap^n, for n from 1 to the trajectory's degree.
func (t *HigherTrajectory) Moment(tap, n int) float64 {
	if t.closed.overflowed {
		return math.Inf(1)
	}
	return t.powers[n-1][tap].At(t.closed.y, 0)
}

// MeanWeight returns E w_tap, given that the weights start at zero.
func (t *HigherTrajectory) MeanWeight(tap int) Difference {
	if !t.moved {
		return Difference{0, 1}
	}
	mean := t.initial[tap] - t.Moment(tap, 1)
	return Difference{mean, max(1, method.DigitsLeft(math.Abs(mean), math.Abs(t.initial[tap]))-t.lost)}
}

// central returns E (w~ - E w~)^n, and the size of the terms that it is the sum of.
func (t *HigherTrajectory) central(tap, n int) (value, size float64) {
	shift, weight := -t.Moment(tap, 1), 1.0
	for m := n; m >= 0; m-- {
		term := weight
		if m > 0 {
			term *= t.Moment(tap, m)
		}
		value, size = value+term, size+math.Abs(term)
		weight *= shift * float64(m) / float64(n-m+1)
	}
	return value, size
}

// Standardised returns the central moment of w~_tap over the n-th power of its standard
// deviation: the skewness for n = 3, and the kurtosis for n = 4.
func (t *HigherTrajectory) Standardised(tap, n int) Difference {
	variance, varianceSize := t.central(tap, 2)
	moment, size := t.central(tap, n)
	scale := math.Pow(variance, float64(n)/2)
	if size == 0 && variance > 0 { // an odd moment that symmetry makes exactly zero
		return Difference{0, 1}
	}
	digits := min(method.DigitsLeft(variance, varianceSize), method.DigitsLeft(math.Abs(moment), size))
	return Difference{moment / scale, max(0, digits-t.lost)}
}

// Spread returns the standard deviation of |w~|^2 between runs.
func (t *HigherTrajectory) Spread() Difference {
	fourth, mean := t.fourth.At(t.closed.y, 0), t.closed.msd.At(t.closed.y, 0)
	variance := fourth - mean*mean
	switch digits := method.DigitsLeft(variance, fourth); {
	case t.closed.overflowed || math.IsInf(fourth, 0) || math.IsNaN(fourth):
		return Difference{math.Inf(1), 1}
	case digits == 0 && (!t.moved || fourth == 0):
		return Difference{0, 1}
	default:
		return Difference{math.Sqrt(variance), digits}
	}
}
