package chart

import "math"

// A coordinate is a value as it lies along its scale: itself, its logarithm, or its decibels.
// Their limits leave room within a float64 to pad a range, and to divide it into ticks.
const (
	farthest = 1e305
	shortest = 1e-300 // of a range
)

// coordinate returns where a value lies along a scale, or NaN if it has no place there.
func (s Scale) coordinate(value float64) float64 {
	switch s {
	case Log:
		value = math.Log10(value)
	case Decibels:
		value = 10 * math.Log10(value)
	}
	if math.IsInf(value, 0) {
		return math.NaN()
	}
	return min(max(value, -farthest), farthest)
}

// decade returns the length of a factor of ten, or 0 for a linear scale.
func (s Scale) decade() float64 {
	if s == Log || s == Decibels {
		return s.coordinate(10)
	}
	return 0
}

// An interval is a range of coordinates. It is empty unless lo <= hi.
type interval struct{ lo, hi float64 }

func emptyInterval() interval { return interval{math.Inf(1), math.Inf(-1)} }

func (i interval) empty() bool { return !(i.lo <= i.hi) }

func (i interval) length() float64 { return i.hi - i.lo }

func (i interval) magnitude() float64 { return max(math.Abs(i.lo), math.Abs(i.hi)) }

func (i interval) contains(x float64) bool { return i.lo <= x && x <= i.hi }

// flat reports whether an interval is empty, or so short that its length may be only rounding.
func (i interval) flat() bool {
	const rounding = 1e-12 // some thousands of units in the last place
	return !(i.length() > max(rounding*math.Abs(i.lo), shortest))
}

// cover extends the interval to x, unless that is NaN.
func (i *interval) cover(x float64) {
	if x < i.lo {
		i.lo = x
	}
	if x > i.hi {
		i.hi = x
	}
}

// padded returns the interval with a share of its length added at each end.
func (i interval) padded(share float64) interval {
	return interval{i.lo - share*i.length(), i.hi + share*i.length()}
}

// share returns how far along an interval a coordinate lies. One that is very far outside
// is brought nearer, so that clipping a line to it does not overflow.
func (i interval) share(at float64) float64 {
	const far = 1e4 // lengths, at which the line moves by less than can be seen
	return min(max((at-i.lo)/i.length(), -far), far)
}

// A sample is one point of a series, in coordinates. Without a band, low and high are y.
type sample struct{ x, y, low, high float64 }

func (s sample) shown() bool { return !math.IsNaN(s.x) && !math.IsNaN(s.y) }

func (s Series) length() int { return min(len(s.X), len(s.Y)) }

func (s Series) banded() bool { return len(s.Low) > 0 && len(s.High) > 0 }

// sample returns point i of a series. A band that reaches below zero on a logarithmic scale
// runs off the panel.
func (p Panel) sample(s Series, i int) sample {
	scale := p.Y.Scale
	y := scale.coordinate(s.Y[i])
	at := sample{x: p.X.Scale.coordinate(s.X[i]), y: y, low: y, high: y}
	if i >= len(s.Low) || i >= len(s.High) {
		return at
	}
	low := scale.coordinate(s.Low[i])
	high := scale.coordinate(s.High[i])
	if s.Low[i] <= 0 && scale.decade() > 0 {
		low = math.Inf(-1)
	}
	if !math.IsNaN(low) && !math.IsNaN(high) {
		at.low, at.high = low, high
	}
	return at
}
