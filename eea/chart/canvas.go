package chart

import (
	"image/color"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgCanvas draws text as outlines, so that the layout does not depend on the reader's
// fonts. The text itself is kept at size 0, for searches and screen readers.
type svgCanvas struct{ *vgsvg.Canvas }

func (c svgCanvas) FillString(face font.Face, at vg.Point, s string) {
	c.Fill(outline(face, at, s))
	face.Font.Size = 0
	c.Canvas.FillString(face, at, s)
}

// pdfCanvas mends gonum's, which encodes no Greek, takes a quadratic curve for a cubic, and
// darkens translucent colours.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	path := outline(face, at, s)
	for i, part := range path {
		if len(part.Control) == 1 {
			// The same curve as a cubic has its controls 2/3 of the way from each end to this one.
			twice := part.Control[0].Scale(2)
			path[i].Control = []vg.Point{
				path[i-1].Pos.Add(twice).Scale(1.0 / 3),
				part.Pos.Add(twice).Scale(1.0 / 3),
			}
		}
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

func (c pdfCanvas) SetColor(colour color.Color) {
	// gonum writes the components as they come, so they must not be multiplied by alpha.
	straight := color.NRGBAModel.Convert(colour).(color.NRGBA)
	c.Canvas.SetColor(color.RGBA(straight))
}

// outline returns the shapes of the letters of a text.
func outline(face font.Face, at vg.Point, s string) (path vg.Path) {
	const em = 2048 // the font's own units, so that nothing is rounded
	unit := face.Font.Size / em
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + unit*vg.Length(p.X), Y: at.Y - unit*vg.Length(p.Y)}
	}
	var buffer sfnt.Buffer
	var previous sfnt.GlyphIndex
	for _, r := range s {
		// The font is built in, and a letter that it lacks is glyph 0: there are no errors.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		kern, _ := face.Face.Kern(&buffer, previous, glyph, em, xfont.HintingNone)
		advance, _ := face.Face.GlyphAdvance(&buffer, glyph, em, xfont.HintingNone)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		at.X += unit * vg.Length(kern)
		for _, segment := range segments {
			first := point(segment.Args[0])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(first)
			case sfnt.SegmentOpLineTo:
				path.Line(first)
			case sfnt.SegmentOpQuadTo:
				path.QuadTo(first, point(segment.Args[1]))
			}
		}
		at.X += unit * vg.Length(advance)
		previous = glyph
	}
	return path
}
