package chart

import (
	"image/color"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// Sizes of text, in points.
const (
	fontSize   = 10
	scriptSize = 7.5
	leading    = 12  // from line to line
	baseline   = 2.8 // above the bottom of a line
)

// A line of text is runs, each raised or lowered by its own amount.
type line []run

type run struct {
	text string
	rise vg.Length
}

// typeset makes a line of plain text. The only markup is that "_max" and "_min" after a
// Greek letter are subscripts.
func typeset(s string) (l line) {
	from := 0
	for i := range s {
		if strings.HasPrefix(s[i:], "_max") || strings.HasPrefix(s[i:], "_min") {
			if last, _ := utf8.DecodeLastRuneInString(s[:i]); unicode.Is(unicode.Greek, last) {
				l, from = append(l, run{s[from:i], 0}, run{s[i+1 : i+4], -2}), i+4
			}
		}
	}
	return append(l, run{s[from:], 0})
}

// A typesetter measures and draws text.
type typesetter struct{ font *sfnt.Font }

func newTypesetter() (typesetter, error) {
	f, err := sfnt.Parse(liberationserifregular.TTF)
	return typesetter{f}, err
}

func (t typesetter) face(r run) *font.Face {
	f := font.Font{Typeface: "Liberation", Variant: "Serif", Size: fontSize}
	if r.rise != 0 {
		f.Size = scriptSize
	}
	return &font.Face{Font: f, Face: t.font}
}

func (t typesetter) lineWidth(l line) (width vg.Length) {
	for _, r := range l {
		width += t.face(r).Width(r.text)
	}
	return width
}

// A block is lines of text, from the top down.
type block []line

func (b block) height() vg.Length { return vg.Length(len(b)) * leading }

func (t typesetter) width(b block) (width vg.Length) {
	for _, l := range b {
		width = max(width, t.lineWidth(l))
	}
	return width
}

// wrap breaks text into at most so many lines of a width, between words where it can, and
// ends it with an ellipsis if there is more. What cannot be printed becomes a space.
func (t typesetter) wrap(s string, width vg.Length, most int) (b block) {
	rest := []rune(strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsGraphic(r) }), " "))
	for len(rest) > 0 {
		const longest = 300 // letters, however narrow
		end, space := 1, 0
		for ; end < min(len(rest), longest); end++ {
			if rest[end] == ' ' && rest[end-1] != '=' && (end+1 == len(rest) || rest[end+1] != '=') {
				space = end
			}
			if t.lineWidth(typeset(string(rest[:end+1]))) > width {
				break
			}
		}
		if end < len(rest) && len(b) == most-1 {
			return append(b, typeset(string(rest[:max(0, end-2)])+"…"))
		}
		if end < len(rest) && space > 0 {
			end = space
		}
		b, rest = append(b, typeset(string(rest[:end]))), rest[end:]
		if len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return b
}

// An alignment is the share of a block's width, or height, that lies left of, or below, a point.
type alignment vg.Length

const (
	starting alignment = 0
	centred  alignment = 0.5
	ending   alignment = 1
)

func (t typesetter) draw(c vg.Canvas, b block, at vg.Point, across, up alignment) {
	c.SetColor(color.Black)
	y := at.Y + vg.Length(1-up)*b.height() + baseline
	for _, l := range b {
		y -= leading
		x := at.X - vg.Length(across)*t.lineWidth(l)
		for _, r := range l {
			face := t.face(r)
			x += face.Width(r.text)
			if shown := strings.TrimLeft(r.text, " "); shown != "" { // SVG would drop the space
				c.FillString(*face, vg.Point{X: x - face.Width(shown), Y: y + r.rise}, shown)
			}
		}
	}
}

// drawUpright draws a block that reads upwards, centred on a point of its left edge.
func (t typesetter) drawUpright(c vg.Canvas, b block, at vg.Point) {
	c.Push()
	c.Translate(at)
	c.Rotate(math.Pi / 2)
	t.draw(c, b, vg.Point{}, centred, ending)
	c.Pop()
}
