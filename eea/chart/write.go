package chart

import (
	"fmt"
	"image/color"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// printDPI is the resolution that journals commonly ask of a picture in colour.
const printDPI = 300

// Write draws the figure as "svg", "png" or "pdf".
func (f Figure) Write(w io.Writer, format string) error {
	p := newPage(f)
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = svgCanvas{vgsvg.New(p.width, p.height())}
	case "png":
		pixels := vgimg.NewWith(vgimg.UseWH(p.width, p.height()), vgimg.UseDPI(printDPI))
		canvas = vgimg.PngCanvas{Canvas: pixels}
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(p.width, p.height())}
	default:
		return fmt.Errorf("cannot draw a figure as %q: use svg, png or pdf", format)
	}
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	p.draw(c)
	_, err := canvas.WriteTo(w)
	return err
}
