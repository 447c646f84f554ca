package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths, in points.
const (
	margin = 6 // around the page, and between its columns
	gap    = 4 // between things that belong together

	narrowPage = 5 * vg.Inch    // for one column of panels
	widePage   = 7.16 * vg.Inch // for up to wideColumns: both columns of a journal's page

	// The heights of frames, which keep a figure to about a third of a printed page.
	loneHeight    = 200
	besideHeight  = 170
	stackedHeight = 125
)

const (
	wideColumns    = 3 // more would be too narrow to read, so the page grows
	mostTitleLines = 6 // more would crowd out the panels
)

// A page is a figure that has been laid out: a title, a legend, and columns of panels.
type page struct {
	width   vg.Length
	title   string
	legend  legend
	columns []column

	// The frames of all columns start and end level, with so much room for text around them.
	above, frames, below vg.Length
}

func newPage(f Figure) *page {
	var looks palette
	p := &page{width: narrowPage, columns: columnsOf(f.Panels, &looks)}
	height := vg.Length(loneHeight) // of the frames in a column, together
	if len(p.columns) > 1 {
		p.width = widePage * max(1, vg.Length(len(p.columns))/wideColumns)
		height = besideHeight
	}
	for _, c := range p.columns {
		if len(c) > 1 {
			height = max(height, stackedHeight*vg.Length(len(c)))
		}
	}
	p.frames = height
	for _, c := range p.columns {
		c.layOut((p.width-margin)/vg.Length(len(p.columns))-margin, height)
		p.above = max(p.above, c.above())
		p.frames = max(p.frames, height+c.between())
		p.below = max(p.below, c.below())
	}
	p.title = wrapped(f.Title, p.width-2*margin, mostTitleLines)
	p.legend = newLegend(looks.entries, p.width-2*margin)
	return p
}

// columnsOf groups panels by their X axes, and letters them down each column in turn.
func columnsOf(panels []Panel, looks *palette) []column {
	var columns []column
	for _, p := range panels {
		at := slices.IndexFunc(columns, func(c column) bool { return c[0].X == p.X })
		if at < 0 {
			at = len(columns)
			columns = append(columns, nil)
		}
		columns[at] = append(columns[at], newSubplot(p))
	}
	for i, s := range slices.Concat(columns...) {
		if len(panels) > 1 {
			const alphabet = 'z' - 'a' + 1
			s.letter = fmt.Sprintf("(%c)", 'a'+i%alphabet)
		}
		for _, series := range s.Series {
			s.entries = append(s.entries, looks.entry(series))
		}
	}
	return columns
}

// heading returns the height from the top of the page to its columns.
func (p *page) heading() vg.Length {
	return margin + textHeight(p.title) + p.legend.size().Y + gap
}

func (p *page) height() vg.Length {
	return p.heading() + p.above + p.frames + p.below + margin
}

func (p *page) draw(canvas draw.Canvas) {
	top := vg.Point{X: canvas.Center().X, Y: canvas.Max.Y - margin}
	drawText(canvas, p.title, top, text.XCenter, text.YTop)
	p.legend.draw(draw.Crop(canvas, 0, 0, 0, -margin-textHeight(p.title)))

	body := draw.Crop(canvas, margin, -margin, margin, -p.heading())
	tiles := draw.Tiles{Rows: 1, Cols: len(p.columns), PadX: margin}
	for i, c := range p.columns {
		c.draw(draw.Crop(tiles.At(body, i, 0), 0, 0, p.below-c.below(), c.above()-p.above))
	}
}
