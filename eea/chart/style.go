package chart

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A style tells a series from the others twice over: by colour, and by dashes or marker.
type style struct {
	colour  color.NRGBA
	pattern int // counts the earlier series of its kind
}

// The colours are Okabe and Ito's ("Color Universal Design"), without their pale yellow.
var colours = [...]color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0x00, 0x00, 0x00, 0xff},
	{0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff},
}

var dashes = [...][]vg.Length{nil, {5, 2.5}, {1.3, 1.8}, {6, 2, 1.3, 2}, {10, 3}, {5, 2, 1.3, 2, 1.3, 2}}

// The markers are a circle, a square, a triangle, a diamond and an inverted triangle.
var shapes = [...]struct{ sides, turn, radius float64 }{{20, 0, 2.2}, {4, 0.125, 2.8}, {3, 0.25, 3}, {4, 0, 2.9}, {3, 0.75, 3}}

// A kind is how a series is drawn. Later kinds lie over earlier ones.
type kind uint8

const (
	bandKind kind = iota
	lineKind
	pointsKind
	kinds
)

func (s Series) kind() kind {
	switch {
	case s.Points:
		return pointsKind
	case s.banded():
		return bandKind
	}
	return lineKind
}

// pen returns the style of a line. One in a band is often ragged, so it is thin, and has
// markers in place of dashes.
func (s style) pen(k kind) draw.LineStyle {
	if k == pointsKind {
		return draw.LineStyle{Color: s.colour, Width: 0.7}
	}
	pen := draw.LineStyle{Color: s.colour, Width: 1.2, Dashes: dashes[s.pattern%len(dashes)]}
	if k == bandKind {
		pen.Width, pen.Dashes = 0.6, dashes[s.pattern/len(shapes)%len(dashes)]
	}
	return pen
}

func (s style) tint() color.Color {
	s.colour.A = 0x48
	return s.colour
}

// marker returns the corners of the style's marker.
func (s style) marker(centre vg.Point) (corners []vg.Point) {
	shape := shapes[s.pattern%len(shapes)]
	for i := 0.0; i < shape.sides+2; i++ { // past the start, so that every corner is a join
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + i/shape.sides))
		corners = append(corners, centre.Add(vg.Point{X: vg.Length(shape.radius * cos), Y: vg.Length(shape.radius * sin)}))
	}
	return corners
}

// An entry is a name and a look that some series share.
type entry struct {
	name string
	kind kind
	style
}

// A palette gives each name its look, in order of appearance.
type palette struct {
	entries  []entry
	used     [kinds]int
	coloured int
	names    map[string]color.NRGBA
}

// entry returns the look of a series. Names that agree up to ", ±" have one colour.
func (p *palette) entry(s Series) entry {
	for _, e := range p.entries {
		if e.name == s.Name && e.kind == s.kind() && s.Name != "" {
			return e
		}
	}
	subject, _, _ := strings.Cut(s.Name, ", ±")
	colour, known := p.names[subject]
	if !known || s.Name == "" {
		colour = colours[p.coloured%len(colours)]
		p.names[subject] = colour
		p.coloured++
	}
	e := entry{s.Name, s.kind(), style{colour, p.used[s.kind()]}}
	p.used[e.kind]++
	p.entries = append(p.entries, e)
	return e
}
