package chart

import (
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A legend is a table of the named series. It stands above the panels, and so covers no data.
type legend struct {
	entries []entry
	names   []block
	widths  []vg.Length // of the columns
}

const (
	swatch      = 24 // the length of a sample of line
	swatchGap   = 4
	entryGap    = 12
	mostEntries = 24
)

// newLegend takes the fewest rows that fit in a width.
func newLegend(t typesetter, entries []entry, width vg.Length) (l legend) {
	l.entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.name == "" })
	if more := len(l.entries) - mostEntries; more > 0 {
		l.entries = append(l.entries[:mostEntries-1], entry{name: "and " + strconv.Itoa(more+1) + " more", kind: kinds})
	}
	for _, e := range l.entries {
		l.names = append(l.names, t.wrap(e.name, width-swatch-swatchGap, 1))
	}
	for rows := 1; rows <= len(l.entries); rows++ {
		l.widths = make([]vg.Length, (len(l.entries)+rows-1)/rows)
		for i, name := range l.names {
			column := i % len(l.widths)
			l.widths[column] = max(l.widths[column], swatch+swatchGap+t.width(name)+entryGap)
		}
		if sum(l.widths)-entryGap <= width {
			break
		}
	}
	return l
}

func sum(lengths []vg.Length) (total vg.Length) {
	for _, l := range lengths {
		total += l
	}
	return total
}

func (l legend) height() vg.Length {
	if len(l.entries) == 0 {
		return 0
	}
	return vg.Length((len(l.entries)-1)/len(l.widths)+1) * leading
}

// draw hangs the legend from the middle of its top edge.
func (l legend) draw(c draw.Canvas, t typesetter, top vg.Point) {
	for i, e := range l.entries {
		x := top.X - (sum(l.widths)-entryGap)/2 + sum(l.widths[:i%len(l.widths)])
		y := top.Y - (vg.Length(i/len(l.widths))+0.5)*leading
		switch e.kind {
		case pointsKind:
			c.StrokeLines(e.pen(e.kind), e.marker(vg.Point{X: x + swatch - swatchGap, Y: y}))
		case bandKind:
			c.FillPolygon(e.tint(), []vg.Point{{X: x, Y: y - 3}, {X: x + swatch, Y: y - 3}, {X: x + swatch, Y: y + 3}, {X: x, Y: y + 3}})
			c.StrokeLines(e.pen(pointsKind), e.marker(vg.Point{X: x + swatch/2, Y: y}))
			fallthrough
		case lineKind:
			c.StrokeLine2(e.pen(e.kind), x, y, x+swatch, y)
		}
		t.draw(c, l.names[i], vg.Point{X: x + swatch + swatchGap, Y: y}, starting, centred)
	}
}
