package eea

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eea/eea/fit"
	"eea/eea/recording"
	"eea/eea/report"
)

// echoPair writes noise, and its echo through a path, as the columns of a file.
func echoPair(t *testing.T, path map[int]float64) recordings {
	t.Helper()
	const samples, spare = 4000, 100
	random := rand.New(rand.NewPCG(1, 2))
	x := make([]float64, samples+2*spare)
	for k := range x {
		x[k] = random.NormFloat64()
	}
	var text strings.Builder
	for k := spare; k < spare+samples; k++ {
		d := 0.0
		for lag, tap := range path {
			d += tap * x[k-lag]
		}
		fmt.Fprintf(&text, "%.9f %.9f\n", x[k], d)
	}
	name := filepath.Join(t.TempDir(), "pair.txt")
	if err := os.WriteFile(name, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return recordings{signals: []recording.Signal{{Path: name}, {Path: name, Channel: 1}}, rate: 8000}
}

func TestAlignmentFactsAndNotes(t *testing.T) {
	for _, c := range []struct {
		path       map[int]float64
		n          int
		facts      string
		code, note string
	}{
		{map[int]float64{40: 1, 49: 0.5}, 64, "40 samples, or 5 ms; 10", "", ""},
		{map[int]float64{40: 1, 49: 0.5}, 0, "40 samples, or 5 ms; 10", "", ""},
		{map[int]float64{40: 1, 49: 0.5}, 45, "40 samples, or 5 ms; 10", "missed_response", "`Delay: 40` `N: 10`"},
		{map[int]float64{-8: 1}, 0, "-8 samples, or -1 ms: the desired signal leads; 1", "missed_response", "100%"},
		{map[int]float64{0: -0.5}, 8, "0 samples, or 0 ms; 1", "same_signal", "one signal"},
		{nil, 8, "none found", "", ""},
	} {
		var answer report.Answer
		if err := echoPair(t, c.path).addAlignment(t.Context(), &answer, c.n); err != nil {
			t.Fatal(err)
		}
		facts := fmt.Sprintf("%v %s; %v", answer.Facts[0].Value, answer.Facts[0].Remark, answer.Facts[1].Value)
		code, note := "", ""
		for _, n := range answer.Notes {
			code, note = code+n.Code, note+n.Text
		}
		if !strings.HasPrefix(facts, c.facts) || code != c.code || !strings.Contains(note, c.note) {
			t.Errorf("%v with %d taps: got %q and the note %s %q", c.path, c.n, facts, code, note)
		}
	}
}

func TestAlignmentCountsTheDelayAlreadyGiven(t *testing.T) {
	for want, signals := range map[float64][]recording.Signal{105: {{Delay: 100}, {}}, -95: {{}, {Delay: 100}}} {
		var answer report.Answer
		recordings{signals: signals}.describeAlignment(&answer, fit.Alignment{Found: true, Delay: 5, Taps: 3}, 8)
		if got := answer.Float("delay"); got != want || answer.Notes != nil {
			t.Errorf("got %g and the notes %v, not %g", got, answer.Notes, want)
		}
	}
}
