package chart

import (
	"cmp"
	"math"
	"slices"
)

// coordinate returns where a value lies along a scale, or NaN if it has no place there.
func (s Scale) coordinate(value float64) float64 {
	const farthest = 1e305 // so that differences are finite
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

func (i interval) empty() bool     { return !(i.lo <= i.hi) }
func (i interval) length() float64 { return i.hi - i.lo }

func (i interval) contains(x float64) bool { return i.lo <= x && x <= i.hi }

// cover extends the interval to x, unless that is NaN.
func (i *interval) cover(x float64) {
	if x < i.lo {
		i.lo = x
	}
	if x > i.hi {
		i.hi = x
	}
}

func (i interval) padded(share float64) interval {
	return interval{i.lo - share*i.length(), i.hi + share*i.length()}
}

// A sample is one point of a series, in coordinates. Without a band, low and high are y.
type sample struct{ x, y, low, high float64 }

func (s sample) shown() bool { return !math.IsNaN(s.x + s.y) }

func (s Series) length() int { return min(len(s.X), len(s.Y)) }

func (s Series) banded() bool { return len(s.Low) > 0 && len(s.High) > 0 }

// sample returns point i of a series. A band that reaches below zero on a logarithmic scale
// runs off the panel.
func (p Panel) sample(s Series, i int) sample {
	scale := p.Y.Scale
	y := scale.coordinate(s.Y[i])
	at := sample{p.X.Scale.coordinate(s.X[i]), y, y, y}
	if i < len(s.Low) && i < len(s.High) {
		low, high := scale.coordinate(s.Low[i]), scale.coordinate(s.High[i])
		if s.Low[i] <= 0 && scale.decade() > 0 {
			low = math.Inf(-1)
		}
		if !math.IsNaN(low) && !math.IsNaN(high) {
			at.low, at.high = low, high
		}
	}
	return at
}

// xExtent returns the range of a column of panels, and whether all its values are integers.
func xExtent(panels []Panel) (extent interval, integers bool) {
	extent, integers = emptyInterval(), true
	var marks []Mark
	roomy := false // whether the ends need room
	for _, p := range panels {
		for _, s := range p.Series {
			roomy = roomy || s.Points || !slices.IsSorted(s.X)
			for _, x := range s.X[:s.length()] {
				extent.cover(p.X.Scale.coordinate(x))
				integers = integers && x == math.Trunc(x)
			}
		}
		marks = append(marks, p.marks(false)...)
	}
	axis, data := panels[0].X, extent
	if extent = axis.widen(extent, marks); roomy || extent != data {
		extent = extent.padded(0.03)
	}
	return axis.limit(extent), integers && !data.empty()
}

// yExtent returns the range of a panel.
func (p Panel) yExtent() interval {
	var extents []interval
	starts := emptyInterval()
	for _, s := range p.Series {
		extent := emptyInterval()
		for i := range s.length() {
			at := p.sample(s, i)
			if !at.shown() {
				continue
			}
			if extent.empty() {
				starts.cover(at.y)
			}
			if decade := p.Y.Scale.decade(); decade > 0 && at.low < at.y-decade {
				at.low = at.y
			}
			extent.cover(at.y)
			extent.cover(at.low)
			extent.cover(at.high)
		}
		if !extent.empty() {
			extents = append(extents, extent)
		}
	}
	return p.Y.limit(p.Y.widen(withoutRunaways(extents, starts, p.Y.Scale), p.marks(true)).padded(0.05))
}

// withoutRunaways returns the union of the ranges of some curves, but lets a curve leave the
// panel if it goes so far from where they all start that another would look flat.
func withoutRunaways(extents []interval, starts interval, scale Scale) interval {
	if len(extents) == 0 {
		return emptyInterval()
	}
	calm := slices.MinFunc(extents, func(a, b interval) int { return cmp.Compare(a.length(), b.length()) })
	calm.cover(starts.lo)
	calm.cover(starts.hi)
	reach := 15 * scale.decade()
	if reach == 0 {
		reach = 1e4 * max(math.Abs(calm.lo), math.Abs(calm.hi))
	}
	union, below, above := calm, false, false
	for _, e := range extents {
		for _, end := range []float64{e.lo, e.hi} {
			switch {
			case reach > 0 && end < calm.lo-reach:
				below = true
			case reach > 0 && end > calm.hi+reach:
				above = true
			default:
				union.cover(end)
			}
		}
	}
	room := max(union.length()/2, 2*scale.decade(), reach*1e-5)
	if below {
		union.lo -= room
	}
	if above {
		union.hi += room
	}
	return union
}

// marks returns the marks of one direction that have a place on their scale.
func (p Panel) marks(horizontal bool) []Mark {
	scale := p.X.Scale
	if horizontal {
		scale = p.Y.Scale
	}
	return slices.DeleteFunc(slices.Clone(p.Marks), func(m Mark) bool {
		return m.Horizontal != horizontal || math.IsNaN(scale.coordinate(m.At))
	})
}

// widen extends the range of the data to the marks that are near it, and gives it a length.
func (a Axis) widen(data interval, marks []Mark) interval {
	flat := func(i interval) bool { return !(i.length() > max(1e-12*math.Abs(i.lo), 1e-300)) }
	extent := data
	for _, m := range marks {
		if at := a.Scale.coordinate(m.At); flat(data) || data.padded(2).contains(at) {
			extent.cover(at)
		}
	}
	if extent.empty() || extent == (interval{}) && a.Scale == Linear {
		extent = interval{0, 1}
	}
	if flat(extent) {
		room := a.Scale.decade() / 10
		if room == 0 {
			room = math.Abs(extent.lo) / 10
		}
		if room < 1e-300 {
			room = 1
		}
		extent = interval{extent.lo - room, extent.hi + room}
	}
	return extent
}

// limit returns the axis's own range if it has one, and otherwise that of the data.
func (a Axis) limit(data interval) interval {
	if own := (interval{a.Scale.coordinate(a.Min), a.Scale.coordinate(a.Max)}); own.lo < own.hi {
		return a.widen(own, nil)
	}
	return data
}
