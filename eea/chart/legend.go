package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	swatch      = 24 // points of line, which show the longest pattern of dashes in full
	entryGap    = 12 // points between columns: clearly more than from a swatch to its name
	mostEntries = 24 // more would crowd out the panels
)

// A legend is a table of the named series. It stands above the panels, and so covers no data.
// One of gonum's is a single column, so several stand side by side.
type legend []plot.Legend

// newLegend takes the fewest rows that fit in a width.
func newLegend(entries []entry, width vg.Length) legend {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.name == "" })
	if len(entries) > mostEntries {
		const named = mostEntries - 1
		others := entry{name: fmt.Sprintf("and %d more", len(entries)-named), kind: noKind}
		entries = append(entries[:named], others)
	}
	for i, e := range entries {
		entries[i].name = wrapped(e.name, width-swatch-gap, 1)
	}
	var l legend
	for rows := 1; rows <= len(entries); rows++ {
		l = legendOf(entries, (len(entries)+rows-1)/rows)
		if l.size().X <= width {
			break
		}
	}
	return l
}

// legendOf deals entries out to so many columns, so that they read along the rows.
func legendOf(entries []entry, columns int) legend {
	l := slices.Repeat(legend{{
		TextStyle:      lettering(text.XLeft, text.YBottom),
		Top:            true,
		Left:           true,
		Padding:        gap,
		YPosition:      draw.PosCenter,
		ThumbnailWidth: swatch,
	}}, columns)
	for i, e := range entries {
		l[i%columns].Add(e.name, e)
	}
	return l
}

func (l legend) size() (size vg.Point) {
	for i, column := range l {
		own := column.Rectangle(draw.Canvas{}).Size()
		size.X += own.X
		if i > 0 {
			size.X += entryGap
		}
		size.Y = max(size.Y, own.Y+gap)
	}
	return size
}

// draw hangs the legend from the middle of a canvas's top edge.
func (l legend) draw(c draw.Canvas) {
	c.Min.X = c.Center().X - l.size().X/2
	for _, column := range l {
		column.Draw(c)
		c.Min.X += column.Rectangle(c).Size().X + entryGap
	}
}

// Thumbnail implements plot.Thumbnailer.
func (e entry) Thumbnail(c *draw.Canvas) {
	centre := c.Center()
	if e.kind == bandKind {
		c.SetColor(e.tint())
		c.Fill(c.Rectangle.Path())
	}
	if e.kind == bandKind || e.kind == lineKind {
		c.StrokeLine2(e.pen(e.kind), c.Min.X, centre.Y, c.Max.X, centre.Y)
	}
	if e.kind == pointsKind {
		centre.X = c.Max.X - gap // beside its name
	}
	if e.kind == bandKind || e.kind == pointsKind {
		c.DrawGlyph(e.marker(), centre)
	}
}
