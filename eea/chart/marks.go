package chart

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A mark's name stands outside the frame, where it covers no data: above it or to its
// right, at the end of a leader that bends if names would collide.
const (
	leader   = 7
	labelGap = 6
)

var markPen = draw.LineStyle{Color: color.Gray{0x55}, Width: 0.6, Dashes: []vg.Length{2.5, 2}}

// A label is the name of a mark.
type label struct {
	share float64 // how far along its axis the mark lies
	text  block
}

// labels returns the names of a panel's marks of one direction, in order along the axis.
// Together they take no more room than the length of that.
func (t typesetter) labels(p Panel, horizontal bool, extent interval, length vg.Length) (labels []label) {
	scale, arrows := p.X.Scale, [2]string{"← ", " →"}
	if horizontal {
		scale, arrows = p.Y.Scale, [2]string{"↓ ", " ↑"}
	}
	marks := slices.DeleteFunc(p.marks(horizontal), func(m Mark) bool { return strings.TrimSpace(m.Name) == "" })
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(a.At, b.At) })
	for widest := length - labelGap; ; widest *= 0.9 {
		labels = labels[:0]
		var total vg.Length
		for _, m := range marks {
			share := extent.share(scale.coordinate(m.At))
			if share < 0 {
				m.Name = arrows[0] + m.Name
			} else if share > 1 {
				m.Name += arrows[1]
			}
			text := t.wrap(m.Name, widest, 4)
			if horizontal {
				text = t.wrap(m.Name, 60, max(1, int(length/leading)/len(marks)))
			}
			labels, total = append(labels, label{share, text}), total+t.width(text)+labelGap
		}
		if horizontal || total <= length || widest < fontSize {
			return labels
		}
	}
}

// spread moves the centres of things in a row, which have the given sizes, until none
// overlap and all lie between lo and hi. Things that touch move as one, and as little as they can.
func spread(centres, sizes []vg.Length, lo, hi vg.Length) {
	type cluster struct {
		count      int
		size, want vg.Length // want is the sum of the starts that would suit each member
	}
	start := func(c cluster) vg.Length { return max(lo, min(hi-c.size, c.want/vg.Length(c.count))) }
	var clusters []cluster
	for i, size := range sizes {
		c := cluster{1, size, centres[i] - size/2}
		for n := len(clusters) - 1; n >= 0 && start(clusters[n])+clusters[n].size > start(c); n-- {
			before := clusters[n]
			c = cluster{before.count + c.count, before.size + c.size, before.want + c.want - vg.Length(c.count)*before.size}
			clusters = clusters[:n]
		}
		clusters = append(clusters, c)
	}
	i := 0
	for _, c := range clusters {
		edge := start(c)
		for range c.count {
			centres[i], edge = edge+sizes[i]/2, edge+sizes[i]
			i++
		}
	}
}

func (f frame) drawMarks(p Panel) {
	for _, m := range p.marks(false) {
		if x := p.X.Scale.coordinate(m.At); f.x.contains(x) {
			f.StrokeLines(markPen, []vg.Point{f.point(x, f.y.lo), f.point(x, f.y.hi)})
		}
	}
	for _, m := range p.marks(true) {
		if y := p.Y.Scale.coordinate(m.At); f.y.contains(y) {
			f.StrokeLines(markPen, []vg.Point{f.point(f.x.lo, y), f.point(f.x.hi, y)})
		}
	}
}

func (f frame) drawLabels(t typesetter, labels []label, horizontal bool) {
	// point takes distances along the frame's edge and away from it.
	point := func(along, away vg.Length) vg.Point { return vg.Point{X: f.Min.X + along, Y: f.Max.Y + away} }
	length, across, up := f.Size().X, centred, starting
	if horizontal {
		point = func(along, away vg.Length) vg.Point { return vg.Point{X: f.Max.X + away, Y: f.Min.Y + along} }
		length, across, up = f.Size().Y, starting, centred
	}
	centres, sizes := make([]vg.Length, len(labels)), make([]vg.Length, len(labels))
	for i, l := range labels {
		centres[i], sizes[i] = vg.Length(l.share)*length, t.width(l.text)+labelGap
		if horizontal {
			sizes[i] = l.text.height()
		}
	}
	spread(centres, sizes, -labelGap/2, length+labelGap/2)
	for i, l := range labels {
		if 0 <= l.share && l.share <= 1 {
			f.StrokeLines(draw.LineStyle{Color: markPen.Color, Width: markPen.Width},
				[]vg.Point{point(vg.Length(l.share)*length, 0), point(centres[i], leader-1.5)})
		}
		t.draw(f, l.text, point(centres[i], leader), across, up)
	}
}
