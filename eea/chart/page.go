package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths, in points.
const (
	margin     = 6
	gap        = 4
	tickLength = 3.5
	narrowPage = 5 * vg.Inch    // for one column of panels
	widePage   = 7.16 * vg.Inch // for more: both columns of a journal's page
)

// A page is a figure that has been laid out: a title, a legend, and columns of panels.
type page struct {
	typesetter
	size    vg.Point
	title   block
	legend  legend
	columns []*column
}

// A column is panels that share an X axis.
type column struct {
	panels      []*placed
	extent      interval
	ticks       []tick
	label       block
	edge        vg.Length // where its text starts
	left, right vg.Length // the edges of the frames
}

// A placed panel knows its ranges, looks and text.
type placed struct {
	Panel
	letter        string
	blank         bool    // no series has a value to show
	entries       []entry // of its series
	extent        interval
	ticks         []tick
	label         block
	above, beside []label
	bottom, top   vg.Length // the edges of its frame
}

func newPage(f Figure, t typesetter) *page {
	p := &page{typesetter: t}
	colours := palette{names: map[string]color.NRGBA{}}
	rows := 1
	place := func(q Panel) int { return slices.IndexFunc(f.Panels, func(r Panel) bool { return r.X == q.X }) }
	panels := slices.SortedStableFunc(slices.Values(f.Panels), func(a, b Panel) int { return place(a) - place(b) })
	for i, panel := range panels {
		if i == 0 || panel.X != panels[i-1].X {
			p.columns = append(p.columns, &column{})
		}
		q := &placed{Panel: panel, extent: panel.yExtent()}
		if len(f.Panels) > 1 {
			q.letter = "(" + string(rune('a'+i%26)) + ")"
		}
		for _, s := range panel.Series {
			q.entries = append(q.entries, colours.entry(s))
		}
		c := p.columns[len(p.columns)-1]
		c.panels = append(c.panels, q)
		rows = max(rows, len(c.panels))
	}
	width, height := narrowPage, vg.Length(200) // the height is that of the frames in a column
	if n := vg.Length(len(p.columns)); n > 1 {
		width, height = widePage*max(1, n/3), 170
	}
	if rows > 1 {
		height = 125 * vg.Length(rows)
	}
	var below, above vg.Length // the frames, in any column
	each := (width - margin) / vg.Length(max(1, len(p.columns)))
	for i, c := range p.columns {
		c.layOut(t, margin+vg.Length(i)*each, each-margin, height)
		below = max(below, margin+c.label.height()+leading+gap)
		above = max(above, c.panels[0].headroom())
	}
	for _, c := range p.columns {
		c.stack(below, height+vg.Length(rows-1)*leading)
	}
	p.title = t.wrap(f.Title, width-2*margin, 6)
	p.legend = newLegend(t, colours.entries, width-2*margin)
	p.size = vg.Point{X: width, Y: below + height + vg.Length(rows-1)*leading + above + p.legend.height() + gap + p.title.height() + margin}
	return p
}

func (a Axis) caption() string {
	if a.Scale == Decibels {
		return a.Label + " (dB)"
	}
	return a.Label
}

// layOut finds the ticks and text of a column, and what width they leave for its frames.
func (c *column) layOut(t typesetter, left, width, height vg.Length) {
	height /= vg.Length(len(c.panels))
	before, after := vg.Length(leading), vg.Length(2*gap)
	var panels []Panel
	for _, p := range c.panels {
		panels = append(panels, p.Panel)
		if p.blank = !slices.ContainsFunc(p.Series, p.shows); !p.blank {
			p.ticks = p.Y.Scale.ticks(p.extent, max(8, int(height/25)), false)
		}
		p.label = t.wrap(p.Y.caption(), height, 2)
		p.beside = t.labels(p.Panel, true, p.extent, height)
		before = max(before, p.label.height()+gap+t.widest(p.ticks)+gap)
		for _, l := range p.beside {
			after = max(after, leader+t.width(l.text))
		}
	}
	c.edge, c.left, c.right = left, left+before, max(left+before+4*leading, left+width-after)
	axis, integers := panels[0].X, false
	c.extent, integers = xExtent(panels)
	for most := 9; most > 0; most-- {
		if c.ticks = axis.Scale.ticks(c.extent.padded(0.011), most, integers); c.legible(t) {
			break
		}
	}
	for _, tick := range c.ticks { // so that iterations up to 499 end at 500
		if tick.label != nil {
			c.extent.cover(tick.at)
		}
	}
	c.ticks = slices.DeleteFunc(c.ticks, func(t tick) bool { return !c.extent.contains(t.at) })
	c.label = t.wrap(axis.caption(), c.right-c.left, 2)
	for i, p := range c.panels {
		if i == 0 || !slices.Equal(p.marks(false), c.panels[i-1].marks(false)) { // named once in a column
			p.above = t.labels(p.Panel, false, c.extent, c.right-c.left)
		}
	}
}

func (t typesetter) widest(ticks []tick) (width vg.Length) {
	for _, tick := range ticks {
		width = max(width, t.lineWidth(tick.label))
	}
	return width
}

// legible reports whether the labels of the X axis stand clear of each other.
func (c *column) legible(t typesetter) bool {
	free := -widePage
	for _, tick := range c.ticks {
		if tick.label != nil {
			x, half := vg.Length(c.extent.share(tick.at))*(c.right-c.left), t.lineWidth(tick.label)/2
			if x-half < free {
				return false
			}
			free = x + half + fontSize
		}
	}
	return true
}

// headroom returns the height of what stands above a frame.
func (p *placed) headroom() vg.Length {
	room := vg.Length(gap)
	if p.letter != "" {
		room = leading
	}
	for _, l := range p.above {
		room = max(room, leader+l.text.height()+gap/2)
	}
	return room
}

// stack shares out a height among the frames of a column, and what stands between them.
func (c *column) stack(bottom, height vg.Length) {
	for _, p := range c.panels[1:] {
		height -= p.headroom() + gap
	}
	for _, p := range slices.Backward(c.panels) {
		p.bottom, p.top = bottom, bottom+height/vg.Length(len(c.panels))
		bottom = p.top + p.headroom() + gap
	}
}

func (p *page) draw(canvas draw.Canvas) {
	top := vg.Point{X: p.size.X / 2, Y: p.size.Y - margin}
	p.typesetter.draw(canvas, p.title, top, centred, ending)
	top.Y -= p.title.height() + gap/2
	p.legend.draw(canvas, p.typesetter, top)
	for _, c := range p.columns {
		var f frame
		for _, panel := range c.panels {
			canvas.Rectangle = vg.Rectangle{Min: vg.Point{X: c.left, Y: panel.bottom}, Max: vg.Point{X: c.right, Y: panel.top}}
			f = frame{canvas, c.extent, panel.extent}
			panel.draw(f, p.typesetter, c)
		}
		for _, tick := range c.ticks {
			half := p.lineWidth(tick.label) / 2
			x := min(f.point(tick.at, 0).X, p.size.X-half-1)
			p.typesetter.draw(f, block{tick.label}, vg.Point{X: x, Y: f.Min.Y - gap/2}, centred, ending)
		}
		p.typesetter.draw(f, c.label, vg.Point{X: f.Center().X, Y: f.Min.Y - leading - gap}, centred, ending)
	}
}

func (p *placed) draw(f frame, t typesetter, c *column) {
	f.drawAxes(c.ticks, p.ticks)
	f.drawMarks(p.Panel)
	for k := range kinds {
		for i, s := range p.Series {
			if s.kind() == k {
				f.drawSeries(p.Panel, s, p.entries[i])
			}
		}
	}
	for i, s := range p.Series {
		if s.kind() == bandKind {
			f.drawBeads(p.Panel, s, p.entries[i].style)
		}
	}
	if p.blank {
		t.draw(f, block{typeset("no value can be shown")}, f.Center(), centred, centred)
	}
	for _, tick := range p.ticks {
		t.draw(f, block{tick.label}, vg.Point{X: f.Min.X - gap, Y: f.point(0, tick.at).Y}, ending, centred)
	}
	t.drawUpright(f, p.label, vg.Point{X: c.edge, Y: f.Center().Y})
	t.draw(f, block{typeset(p.letter)}, vg.Point{X: c.edge, Y: f.Max.Y + 1}, starting, starting)
	f.drawLabels(t, p.above, false)
	f.drawLabels(t, p.beside, true)
}

// shows reports whether any point of a series has a place on the panel's scales.
func (p Panel) shows(s Series) bool {
	for i := range s.length() {
		if p.sample(s, i).shown() {
			return true
		}
	}
	return false
}

// drawAxes draws the grid, the box, and ticks that point inwards.
func (f frame) drawAxes(across, up []tick) {
	grid, ink := draw.LineStyle{Color: color.Gray{0xe2}, Width: 0.4}, draw.LineStyle{Color: color.Black, Width: 0.6}
	var strokes [][]vg.Point
	rule := func(t tick, from, to, inwards vg.Point) {
		if t.label != nil {
			f.StrokeLines(grid, []vg.Point{from, to})
		} else {
			inwards = inwards.Scale(0.5)
		}
		strokes = append(strokes, []vg.Point{from, from.Add(inwards)})
	}
	for _, t := range across {
		rule(t, f.point(t.at, f.y.lo), f.point(t.at, f.y.hi), vg.Point{Y: tickLength})
	}
	for _, t := range up {
		rule(t, f.point(f.x.lo, t.at), f.point(f.x.hi, t.at), vg.Point{X: tickLength})
	}
	f.StrokeLines(ink, strokes...)
	f.SetLineStyle(ink)
	f.Stroke(f.Rectangle.Path())
}
