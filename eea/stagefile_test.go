package eea_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

func playedFile(n int, name model.AlgorithmName, text string) model.Model {
	m := model.New(n)
	m.Algorithm = model.Algorithm{Name: name, Text: text}
	return m
}

// scaledLMS has the update of LMS times some factor.
func scaledLMS(factor string) model.Model {
	return playedFile(2, "scaled.star", "w = state('w', zeros(N))\nX = taps(x, N)\ne = d - dot(X, w)\n"+
		"update(w, w + "+factor+" * beta * X * e)\nmeasure(e, plant - w)")
}

func TestTheEdgesOfFiles(t *testing.T) {
	edgeOf := func(m model.Model) (*report.Answer, error) {
		r := eea.Request{Question: eea.AskStability, Model: m, Iterations: 5000}
		r.Method = eea.Edge
		return eea.Ask(t.Context(), r)
	}
	builtIn, err := edgeOf(model.New(2))
	if err != nil {
		t.Fatal(err)
	}
	lms := builtIn.Float("beta_edge")
	for _, c := range []struct {
		model.Model
		low, high float64
		note      string
	}{
		{scaledLMS("1"), lms, lms, "edge"},
		{scaledLMS("1e-9"), 0.97e9 * lms, 1.03e9 * lms, "edge"},
		{playedFile(2, "sign-error", ""), 10, 200, "gradual"},
		{playedFile(2, "fixed-point", ""), math.NaN(), math.NaN(), "no_edge"},
	} {
		answer, err := edgeOf(c.Model)
		if err != nil {
			t.Fatal(err)
		}
		hasNote := slices.ContainsFunc(answer.Notes, func(n report.Note) bool { return n.Code == c.note })
		got := answer.Float("beta_edge")
		if got < c.low || got > c.high || math.IsNaN(got) != math.IsNaN(c.low) || !hasNote {
			t.Errorf("%s has an edge of %g, with the notes %v", c.Algorithm.Name, got, answer.Notes)
		}
	}
	if _, err := edgeOf(scaledLMS("-1")); err == nil || !strings.Contains(err.Error(), "wrong sign") {
		t.Errorf("a filter that climbs has %v", err)
	}
}

func TestFilesAreTunedAndRunOnRecordings(t *testing.T) {
	x := talker(1, 8000)
	input, echo := saved(t, x), saved(t, append([]float64{0}, x[:len(x)-1]...))
	tuned, err := eea.Ask(t.Context(), eea.Request{
		Question: eea.AskTuning, Model: playedFile(2, "sign-sign", ""), Recordings: []recording.Signal{input, echo},
	})
	if err != nil || tuned.Float("final_held_out_db") < 25 {
		t.Errorf("sign-sign is tuned as %v, %v", tuned, err)
	}

	const twoErrors = "w = state('w', zeros(2))\ne = vec([2, -3]) * x - w * x\nupdate(w, w + beta * x * e)\nmeasure(e)"
	var written bytes.Buffer
	filtered, err := eea.Ask(t.Context(), eea.Request{
		Question: eea.AskFilter, Model: playedFile(1, "two.star", twoErrors), Beta: model.Numbers(1),
		Recordings: []recording.Signal{saved(t, slices.Repeat([]float64{0.5}, 100))},
		Error:      &eea.SignalFile{Name: "e.csv", Writer: &written},
	})
	if err != nil {
		t.Fatal(err)
	}
	// Each error falls by 3/4 at each sample, so their energy is 16/7 of that of one sample of the desired signals.
	if got, want := filtered.Float("attenuation_db"), 10*math.Log10(100*7.0/16); math.Abs(got-want) > 0.01 {
		t.Errorf("the attenuation is %g dB, want %g", got, want)
	}
	if !strings.HasPrefix(written.String(), "error1,error2\n1,-1.5\n0.75,-1.125\n") {
		t.Errorf("the errors are written as %.50q", written.String())
	}
}
