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

// Only gonum's canvases are used. Its root package parses twelve fonts whenever a program
// starts, and its legend lies over the data.

// Write draws the figure as "svg", "png" or "pdf".
func (f Figure) Write(w io.Writer, format string) error {
	t, err := newTypesetter()
	if err != nil {
		return err
	}
	p := newPage(f, t)
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = svgCanvas{vgsvg.New(p.size.X, p.size.Y)}
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(p.size.X, p.size.Y), vgimg.UseDPI(300))}
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(p.size.X, p.size.Y)}
	default:
		return fmt.Errorf("cannot draw a figure as %q: use svg, png or pdf", format)
	}
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	p.draw(c)
	_, err = canvas.WriteTo(w)
	return err
}
