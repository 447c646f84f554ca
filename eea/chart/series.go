package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A frame is the rectangle of a panel, with the coordinates at its edges.
type frame struct {
	draw.Canvas
	x, y interval
}

// share returns how far along an interval a coordinate lies. One that is very far outside
// is brought nearer, which moves a line to it by less than can be seen.
func (i interval) share(at float64) float64 { return min(max((at-i.lo)/i.length(), -1e4), 1e4) }

func (f frame) point(x, y float64) vg.Point {
	return vg.Point{X: f.X(f.x.share(x)), Y: f.Y(f.y.share(y))}
}

func (f frame) drawSeries(p Panel, s Series, e entry) {
	if s.Points {
		f.drawPoints(p, s, e)
		return
	}
	for _, piece := range f.thin(p, s) {
		points := make([]vg.Point, len(piece))
		for i, at := range piece {
			points[i] = f.point(at.x, at.y)
		}
		if !slices.ContainsFunc(points, func(p vg.Point) bool { return p != points[0] }) { // no line would show
			f.drawMarker(piece[0], e.style, true)
			continue
		}
		if s.banded() {
			outline := make([]vg.Point, 2*len(piece))
			for i, at := range piece {
				outline[i], outline[len(outline)-1-i] = f.point(at.x, at.low), f.point(at.x, at.high)
			}
			f.FillPolygon(e.tint(), f.ClipPolygonXY(outline))
		}
		pen, lines := e.pen(e.kind), f.ClipLinesXY(points)
		if travel(lines) > 25*f.Size().Y { // so ragged that it would be a blot
			pen.Width = 0.3
		}
		f.StrokeLines(pen, lines...)
	}
}

// travel returns how far some lines go up and down.
func travel(lines [][]vg.Point) (total vg.Length) {
	for _, l := range lines {
		for i := 1; i < len(l); i++ {
			total += max(l[i].Y-l[i-1].Y, l[i-1].Y-l[i].Y)
		}
	}
	return total
}

// drawBeads puts a few markers on a line, to show it even where another lies on top. Each
// style has them in other places.
func (f frame) drawBeads(p Panel, s Series, look style) {
	const spacing = 28
	next := f.Min.X + spacing*vg.Length(1+2*look.pattern%len(shapes))/vg.Length(len(shapes))
	for i := range s.length() {
		if at := p.sample(s, i); at.shown() && f.point(at.x, at.y).X >= next {
			next = f.point(at.x, at.y).X + spacing
			f.drawMarker(sample{at.x, at.y, at.y, at.y}, look, false)
		}
	}
}

// drawPoints leaves out a marker that would lie on one already drawn.
func (f frame) drawPoints(p Panel, s Series, e entry) {
	const cell = 3
	taken := map[[2]int]bool{}
	for i := range s.length() {
		if at := p.sample(s, i); at.shown() {
			centre := f.point(at.x, at.y)
			if key := [2]int{int(centre.X / cell), int(centre.Y / cell)}; f.Contains(centre) && !taken[key] {
				taken[key] = true
				f.drawMarker(at, e.style, false)
			}
		}
	}
}

// drawMarker draws a marker with its error bar, if that is longer than the marker.
func (f frame) drawMarker(at sample, s style, filled bool) {
	const serif = 1.8
	centre, low, high := f.point(at.x, at.y), f.point(at.x, at.low), f.point(at.x, at.high)
	if !f.Contains(centre) {
		return
	}
	pen, side := s.pen(pointsKind), vg.Point{X: serif}
	if high.Y-low.Y > 2*serif {
		f.StrokeLines(pen, f.ClipLinesY([]vg.Point{low, high}, []vg.Point{low.Sub(side), low.Add(side)}, []vg.Point{high.Sub(side), high.Add(side)})...)
	}
	if filled {
		f.FillPolygon(s.colour, s.marker(centre))
		return
	}
	f.StrokeLines(pen, s.marker(centre))
}

// thin returns the unbroken pieces of a line, with no more points than can be seen. Of
// consecutive points in one narrow column, it keeps the ends and the extremes. A line that
// turns back often has too many such columns, and is grouped by count as well.
func (f frame) thin(p Panel, s Series) (pieces [][]sample) {
	const column, mostGroups = 0.3, 3000
	columnOf := func(i int) int {
		share := f.x.share(p.X.Scale.coordinate(s.X[i]))
		if math.IsNaN(share) {
			return math.MinInt
		}
		return int(share * float64(f.Size().X) / column)
	}
	var starts []int
	for i, previous := 0, 0; i < s.length(); i++ {
		if c := columnOf(i); i == 0 || c != previous {
			starts, previous = append(starts, i), c
		}
	}
	merge, open := 1+len(starts)/mostGroups, false
	for g := 0; g < len(starts); g += merge {
		end := s.length()
		if g+merge < len(starts) {
			end = starts[g+merge]
		}
		kept := p.extremes(s, starts[g], end)
		switch {
		case len(kept) > 0 && open:
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], kept...)
		case len(kept) > 0:
			pieces = append(pieces, kept)
		}
		open = len(kept) > 0
	}
	return pieces
}

// extremes returns, in order, the first and last of some points, and those that lie farthest
// in each direction.
func (p Panel) extremes(s Series, first, end int) (kept []sample) {
	var farthest [8]int
	var records [8]float64
	found := false
	for i := first; i < end; i++ {
		at := p.sample(s, i)
		if !at.shown() {
			continue
		}
		for d, distance := range [8]float64{-float64(i), float64(i), -at.x, at.x, -at.y, at.y, -at.low, at.high} {
			if !found || distance > records[d] {
				farthest[d], records[d] = i, distance
			}
		}
		found = true
	}
	if !found {
		return nil
	}
	slices.Sort(farthest[:])
	for _, i := range slices.Compact(farthest[:]) {
		kept = append(kept, p.sample(s, i))
	}
	return kept
}
