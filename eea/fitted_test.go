package eea

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eea/eea/export"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

// fittedAndRead fits a signal made from white noise, saves the answer, and reads it as a request.
func fittedAndRead(t *testing.T, name string, sample func(k int, noise float64) float64) (*report.Answer, Request) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var text, saved bytes.Buffer
	for k := range 5000 {
		fmt.Fprintf(&text, "%.6f\n", sample(k, random.NormFloat64()))
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	answer, err := Ask(t.Context(), Request{Question: AskFit, Recordings: []recording.Signal{{Path: path}}})
	if err != nil {
		t.Fatal(err)
	}
	if err := answer.Write(t.Context(), &saved, export.JSON, report.Style{}); err != nil {
		t.Fatal(err)
	}
	m, origin, err := report.ReadModel(&saved)
	if err != nil {
		t.Fatal(err)
	}
	m.N = 8
	return answer, Request{Question: AskStability, Model: m, Stored: &origin}
}

func TestAFittedMeanIsKept(t *testing.T) {
	answer, r := fittedAndRead(t, "counts.csv", func(_ int, noise float64) float64 { return 2048 + 200*noise })
	mean := r.Model.InputMean.Float()
	if math.Abs(mean-2048) > 10 || answer.Float("input_mean") != mean {
		t.Errorf("the model's mean is %g, and the answer's %g", mean, answer.Float("input_mean"))
	}
	if err := (&inquiry{Request: r}).checkFitted(); err != nil {
		t.Error(err)
	}
}

func TestAPoorFitNamesItsRecording(t *testing.T) {
	chirp := func(k int, _ float64) float64 { return math.Sin(3e-4 * float64(k*k)) }
	answer, r := fittedAndRead(t, "a sweep.csv", chirp)
	want := "`Question: stability` " + asWord(r.Stored.Recording)
	err := (&inquiry{Request: r}).checkFitted()
	if err == nil || !strings.Contains(err.Error(), want) || !strings.HasSuffix(err.Error(), "a sweep.csv' `N: 8`") {
		t.Errorf("got %v", err)
	}
	if notes := fmt.Sprint(answer.Notes); !strings.Contains(notes, want) || !strings.Contains(notes, "Question: tune") {
		t.Errorf("the fit advises %s", notes)
	}
}

func TestCheckFitted(t *testing.T) {
	power := model.Float(2)
	poor := &report.Origin{Fitted: true, PoorFit: true}
	scaled := &report.Origin{Fitted: true, PoorFit: true, Recording: "talk.wav:2", Scale: 32768}
	for name, c := range map[string]struct {
		request Request
		refusal string
	}{
		"no file":         {Request{}, ""},
		"a good fit":      {Request{Stored: &report.Origin{Fitted: true}}, ""},
		"a new power":     {Request{Stored: poor, InputPower: &power}, ""},
		"a new variance":  {Request{Stored: poor, Stated: []string{"InputVar"}}, ""},
		"a recording":     {Request{Stored: poor, Recordings: []recording.Signal{{}}}, ""},
		"only a new law":  {Request{Stored: poor, Stated: []string{"Input"}}, "cannot stand"},
		"no name":         {Request{Stored: poor}, "`Question: stability` RECORDING `N: 16`"},
		"a scale":         {Request{Stored: scaled, Model: model.New(4)}, "talk.wav:2 `N: 4` `Scale: 32768`"},
		"a mean left out": {Request{Stored: &report.Origin{PoorFit: true, LacksMean: true}}, "lacks the mean"},
	} {
		err := (&inquiry{Request: c.request}).checkFitted()
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
