package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"
)

func tabulate(name string, n int, first, last float64, f func(x float64) float64) Series {
	s := Series{Name: name}
	for i := range n {
		x := first + (last-first)*float64(i)/float64(max(1, n-1))
		s.X, s.Y = append(s.X, x), append(s.Y, f(x))
	}
	return s
}

func withBand(s Series, share float64, points bool) Series {
	for _, y := range s.Y {
		s.Low, s.High, s.Points = append(s.Low, y*(1-share)), append(s.High, y*(1+share)), points
	}
	return s
}

const awkward = `a<b>&c $x^2$ \alpha 100%d "q" ]]> in_max.wav`

// gallery has a figure of each kind. With EEA_GALLERY set to a folder, the tests leave them there.
func gallery() map[string]Figure {
	iteration, step, msd := Axis{Label: "iteration k"}, Axis{Label: "step size β"}, Axis{Label: "MSD", Scale: Decibels}
	decay := func(k float64) float64 { return 3*math.Exp(-k/30) + 1e-3 }
	exact := tabulate("exact", 500, 0, 499, decay)
	ia := tabulate("IA", 500, 0, 499, func(k float64) float64 { return decay(1.2*k) * 0.8 })
	ragged := func(k float64) float64 { return decay(k) * (1 + 0.15*math.Sin(k*k)) }
	curves := Panel{X: iteration, Y: msd, Series: []Series{exact, ia, withBand(tabulate("simulation", 500, 0, 499, ragged), 0.3, false)}}
	pole := func(b float64) float64 { return b / (0.1 - b) }
	steps := tabulate("exact", 500, 0, 499, func(k float64) float64 { return 0.14 / (1 + k*k/4000) })
	one := func(x, y Axis, series ...Series) Figure { return Figure{Panels: []Panel{{X: x, Y: y, Series: series}}} }
	long := tabulate("long", 100_000, 0, 99_999, func(k float64) float64 { return ragged(k / 100) })
	long.Y[54_321] = 1
	return map[string]Figure{
		"curves": {Title: awkward + strings.Repeat(" N = 3, β_max = 0.07, and a title that goes on,", 3), Panels: []Panel{curves}},
		"marks": {Panels: []Panel{{
			X: step, Y: Axis{Label: "spectral radius ρ"},
			Series: []Series{tabulate("exact", 50, 0, 0.2, func(b float64) float64 { return 1 - b + 12*b*b })},
			Marks: []Mark{
				{Name: "exact β_max", At: 0.083}, {Name: "IA bound", At: 0.09}, {Name: "2/(3 tr R)", At: 0.091}, {Name: "2/tr R", At: 0.27},
				{Name: "2/λ_max", At: 9}, {Name: "ρ = 1", At: 1, Horizontal: true}, {Name: "a close one", At: 1.001, Horizontal: true},
			},
		}}},
		"points": {Panels: []Panel{
			{X: Axis{Label: "β", Scale: Log}, Y: msd, Series: []Series{tabulate("exact", 200, 0.001, 0.12, pole), withBand(tabulate("simulation", 9, 0.01, 0.09, pole), 0.4, true)}},
			{X: step, Y: Axis{Label: "share", Scale: Log}, Series: []Series{withBand(tabulate("L = 5", 9, 0.01, 0.09, func(b float64) float64 { return math.Pow(b, 5) }), 1.5, true)}},
		}},
		"three": {Title: "Three panels", Panels: []Panel{
			{X: iteration, Y: step, Series: []Series{steps}}, curves,
			{X: step, Y: msd, Series: []Series{{Name: "exact", X: steps.Y, Y: exact.Y}}},
		}},
		"runaway": one(iteration, msd, exact, tabulate("unstable", 500, 0, 499, func(k float64) float64 { return 3 * math.Pow(10, k) })),
		"huge":    one(step, Axis{Label: "moment"}, tabulate("", 50, 1e-7, 5e-7, func(b float64) float64 { return (b - 2e-7) * 1e307 })),
		"single":  one(iteration, msd, tabulate("exact", 1, 0, 0, decay)),
		"gaps":    one(iteration, msd, tabulate("exact", 9, 0, 8, func(float64) float64 { return 0 })),
		"long":    one(iteration, msd, long),
		"nothing": {},
	}
}

// texts parses an SVG picture, and returns its text.
func texts(picture []byte) (all []string, err error) {
	for decoder := xml.NewDecoder(bytes.NewReader(picture)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		if text, ok := token.(xml.CharData); ok {
			all = append(all, string(text))
		}
	}
}

func TestEveryFormat(t *testing.T) {
	folder := os.Getenv("EEA_GALLERY")
	for name, f := range gallery() {
		for format, magic := range map[string]string{"svg": "<?xml", "png": "\x89PNG", "pdf": "%PDF"} {
			if format == "png" && name != "marks" && folder == "" {
				continue
			}
			var b bytes.Buffer
			if err := f.Write(&b, format); err != nil || !bytes.HasPrefix(b.Bytes(), []byte(magic)) || b.Len() > 600_000 {
				t.Errorf("%s.%s: %d bytes, error %v", name, format, b.Len(), err)
			}
			if folder != "" {
				if err := os.WriteFile(filepath.Join(folder, name+"."+format), b.Bytes(), 0o644); err != nil {
					t.Error(err)
				}
			}
		}
	}
	if err := (Figure{}).Write(io.Discard, "gif"); err == nil {
		t.Error("an unknown format is no error")
	}
}

func TestTextStaysText(t *testing.T) {
	var b bytes.Buffer
	if err := (Figure{Title: awkward + "\x00\xff"}).Write(&b, "svg"); err != nil {
		t.Fatal(err)
	}
	if all, err := texts(b.Bytes()); err != nil || !slices.Contains(all, awkward+" \ufffd") {
		t.Errorf("text %q, error %v", all, err)
	}
}

func TestAnyFigureIsDrawn(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(0, 2), rapid.SampledFrom([]float64{
		0, 1, 1 + 1e-15, 1 + 1e-11, 5e-324, 1e-310, math.MaxFloat64, -math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1),
	}))
	values := rapid.SliceOfN(value, 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return rapid.StringN(0, 12, -1).Draw(t, "text") }
		count := func(most int) int { return rapid.IntRange(0, most).Draw(t, "count") }
		axis := func() Axis {
			a := Axis{Label: text(), Scale: Scale(count(2))}
			if count(4) == 4 {
				a.Min, a.Max = value.Draw(t, "min"), value.Draw(t, "max")
			}
			return a
		}
		f := Figure{Title: text()}
		for range count(3) {
			p := Panel{X: axis(), Y: axis()}
			for range count(3) {
				p.Series = append(p.Series, Series{text(), values.Draw(t, "x"), values.Draw(t, "y"), values.Draw(t, "low"), values.Draw(t, "high"), count(1) == 1})
			}
			for range count(3) {
				p.Marks = append(p.Marks, Mark{text(), value.Draw(t, "at"), count(1) == 1})
			}
			f.Panels = append(f.Panels, p)
		}
		var b bytes.Buffer
		if err := errors.Join(f.Write(&b, "svg"), f.Write(io.Discard, "pdf")); err != nil {
			t.Fatal(err)
		}
		if _, err := texts(b.Bytes()); err != nil || bytes.Contains(b.Bytes(), []byte("NaN")) || bytes.Contains(b.Bytes(), []byte("+Inf")) {
			t.Fatalf("error %v in %s", err, b.Bytes())
		}
	})
}

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		scale    Scale
		extent   interval
		integers bool
		want     string
	}{
		{Linear, interval{0, 499}, true, "0 100 200 300 400"},
		{Linear, interval{0, 2}, true, "0 1 2"},
		{Linear, interval{0.1, 0.3}, false, "0.10 0.15 0.20 0.25 0.30"},
		{Linear, interval{0, 3e-7}, false, "0 5×10^−8 1×10^−7 1.5×10^−7 2×10^−7 2.5×10^−7 3×10^−7"},
		{Decibels, interval{-32, 7}, false, "−30 −20 −10 0"},
		{Log, interval{-3, 0.1}, false, "0.001 0.01 0.1 1"},
		{Log, interval{-2, -0.9}, false, "0.01 0.02 0.05 0.1"},
		{Log, interval{-1, 300}, false, "10^0 10^100 10^200 10^300"},
	} {
		var labels []string
		for _, tick := range c.scale.ticks(c.extent, 6, c.integers) {
			if len(tick.label) == 1 {
				labels = append(labels, tick.label[0].text)
			} else if len(tick.label) == 2 {
				labels = append(labels, tick.label[0].text+"^"+tick.label[1].text)
			}
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%v: %s, want %s", c.extent, got, c.want)
		}
	}
}

func TestOnlyARunawayLeavesThePanel(t *testing.T) {
	p := gallery()["runaway"].Panels[0]
	if e := p.yExtent(); e.lo > -30 || e.hi < 5 || e.hi > 40 {
		t.Errorf("beside a curve that reaches 1e308: %v dB", e)
	}
	p.Series[1] = Series{X: []float64{0, 1, 2}, Y: []float64{3, 7.2e8, 1}}
	if e := p.yExtent(); e.hi < 88.6 {
		t.Errorf("beside a peak of 7.2e8: %v dB", e)
	}
}

func TestThinningKeepsExtremes(t *testing.T) {
	p := gallery()["long"].Panels[0]
	f := frame{draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: 300, Y: 200}}}, interval{0, 1e5}, p.yExtent()}
	zigzag := p.Series[0]
	zigzag.X = tabulate("", 100_000, 0, 99_999, func(k float64) float64 { return 5e4 * (1 + math.Sin(k)) }).Y
	for _, s := range []Series{p.Series[0], zigzag} {
		pieces := f.thin(p, s)
		if len(pieces) != 1 || len(pieces[0]) > 20_000 {
			t.Fatalf("%d pieces, the first of %d points", len(pieces), len(pieces[0]))
		}
		for _, i := range []int{0, 54_321, 99_999} {
			if !slices.Contains(pieces[0], p.sample(s, i)) {
				t.Errorf("point %d is lost", i)
			}
		}
	}
}

func TestLabelsAreSpreadApart(t *testing.T) {
	centres := []vg.Length{2, 50, 50, 75, 99}
	spread(centres, []vg.Length{10, 10, 10, 10, 10}, 0, 100)
	if want := []vg.Length{5, 45, 55, 75, 95}; !slices.Equal(centres, want) {
		t.Errorf("centres %v, want %v", centres, want)
	}
}
