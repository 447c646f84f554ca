package eea_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

const talkRate = 8000

// talker returns syllables of a resonant noise, with pauses between them.
func talker(seed uint64, samples int) []float64 {
	random, x := rand.New(rand.NewPCG(seed, 9)), make([]float64, samples)
	var level, turn, last, before float64
	for k := range x {
		if k%1600 == 0 {
			level = math.Pow(10, -2.5*random.Float64()*float64(random.IntN(2)))
			turn = 1.9 * math.Cos(0.2+random.Float64())
		}
		last, before = turn*last-0.9025*before+0.02*level*random.NormFloat64(), last
		x[k] = last
	}
	return x
}

func saved(t *testing.T, samples []float64) recording.Signal {
	file, err := os.Create(filepath.Join(t.TempDir(), "signal.wav"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	w, _ := recording.NewWAVWriter(file, talkRate, 1, int64(len(samples)))
	if w.Write(samples) != nil || w.Close() != nil {
		t.Fatal("cannot write", file.Name())
	}
	signal, err := recording.Find(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return signal
}

func sum(a, b []float64) []float64 {
	total := slices.Clone(a)
	for k := range total {
		total[k] += b[k]
	}
	return total
}

// removal runs NLMS, written by hand. It returns the dB of the interference that are gone from a sample on.
func removal(x, interference, near []float64, n int, beta, eps float64, from int) float64 {
	w, padded := make([]float64, n), append(make([]float64, n-1), x...)
	var before, after float64
	for k := range x {
		left, energy := interference[k], eps
		for i, sample := range padded[k : k+n] {
			left -= w[i] * sample
			energy += sample * sample
		}
		step := beta * (left + near[k]) / energy
		for i, sample := range padded[k : k+n] {
			w[i] += step * sample
		}
		if k >= from {
			before += interference[k] * interference[k]
			after += left * left
		}
	}
	return 10 * math.Log10(before/after)
}

func ask(t *testing.T, r eea.Request) *report.Answer {
	t.Helper()
	answer, err := eea.Ask(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestTuningIsNearTheBestOnItsGrid(t *testing.T) {
	const n, samples = 16, 10 * talkRate
	far, path := talker(1, samples), []float64{0, 0, 0.5, -0.4, 0.2, 0.1, -0.05}
	echo := model.Convolve(path, far)[:samples]
	random, noise, beats, hum := rand.New(rand.NewPCG(5, 6)), slices.Clone(far), slices.Clone(far), slices.Clone(far)
	for k := range noise {
		noise[k] = 3e-4 * random.NormFloat64()
		beats[k] = math.Exp(-math.Pow(float64(k%813-400)/12, 2)) + 0.2*math.Sin(float64(k)/500) + 10*noise[k]
		hum[k] = math.Cos(2*math.Pi*0.05*float64(k)) + 0.3*math.Cos(2*math.Pi*0.15*float64(k))
	}
	drifted := make([]float64, samples)
	for k := range drifted {
		drifted[k] = 0.2 * math.Sin(2*math.Pi*(0.05+0.3/talkRate)*float64(k))
	}
	talk := func(from, to int) []float64 {
		near := talker(2, samples)
		clear(near[:from])
		clear(near[to:])
		return sum(near, noise)
	}
	cases := map[string]struct {
		x, interference, near []float64
		from                  int
	}{
		"echo":         {far, echo, noise, samples / 4},
		"double talk":  {far, echo, talk(samples/2, 3*samples/4), samples / 4},
		"talk at once": {far, echo, talk(samples/10, samples/4), samples / 10},
		"drifting hum": {hum, drifted, talker(2, samples), samples / 4},
		"hum":          {hum, model.Convolve(path, hum)[:samples], beats, samples / 4},
	}
	for name, c := range cases {
		r := eea.Request{Question: eea.AskTuning, Model: model.New(n)}
		r.Recordings = []recording.Signal{saved(t, c.x), saved(t, sum(c.interference, c.near))}
		tuned := ask(t, r)
		beta, eps := tuned.Float("beta"), tuned.Float("eps")
		power, best := 0.0, math.Inf(-1)
		for _, x := range c.x {
			power += x * x / samples
		}
		for _, share := range []float64{0.001, 0.01, 0.1, 1} {
			for _, step := range []float64{1, 0.5, 0.2, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003} {
				best = max(best, removal(c.x, c.interference, c.near, n, step, share*n*power, c.from))
			}
		}
		if got := removal(c.x, c.interference, c.near, n, beta, eps, c.from); got < best-2 {
			t.Errorf("%s: beta %g and eps %g remove %.1f dB, and the best %.1f", name, beta, eps, got, best)
		}
		r.Question = eea.AskFilter
		filtered := ask(t, r)
		for _, key := range []string{"beta", "eps", "beta_edge", "attenuation_db", "held_out_db"} {
			if filtered.Float(key) != tuned.Float(key) {
				t.Errorf("%s: filter has a %s of %g, and tune %g", name, key, filtered.Float(key), tuned.Float(key))
			}
		}
	}
}

func TestHeldOutErrorIsNotFooled(t *testing.T) {
	r := eea.Request{Question: eea.AskFilter, Model: model.New(64), Beta: model.Numbers(1)}
	r.Model.Algorithm.Name = model.NLMS
	// A hum can explain nothing of a voice, yet a fast filter shapes it to follow the voice.
	hum := make([]float64, 40_000)
	for k := range hum {
		hum[k] = math.Cos(0.3 * float64(k))
	}
	r.Recordings = []recording.Signal{saved(t, hum), saved(t, talker(2, len(hum)))}
	r.Model.Algorithm.Guard = model.GuardOff
	answer := ask(t, r)
	if own, held := answer.Float("attenuation_db"), answer.Float("held_out_db"); own < 1 || held > 0 {
		t.Errorf("unrelated signals give %g dB, and %g held out", own, held)
	}
}

func TestPairsCancelAHumThroughAPath(t *testing.T) {
	hum := make([]float64, 20_000)
	for k := range hum {
		hum[k] = 0.3*math.Cos(2*math.Pi*0.01*float64(k)) + 0.2*math.Sin(2*math.Pi*0.03*float64(k))
	}
	r := eea.Request{Question: eea.AskFilter, Model: model.New(0), Recordings: []recording.Signal{saved(t, hum)}}
	for _, f := range []float64{0.01, 0.03} {
		r.Model.Tones = append(r.Model.Tones, model.Tone{Frequency: model.Float(f), Amplitude: model.Float(1)})
	}
	weights, _ := ask(t, r).Fact("weights")
	if got := weights.String(); !weightsPattern.MatchString(got) {
		t.Errorf("the weights on cos, sin, cos, sin are %s", got)
	}
	r.Model.Path = model.Numbers(append(make([]float64, 20), 0.8, 0.6)...) // over 180 degrees at the second tone
	if got := ask(t, r).Float("final_attenuation_db"); got < 100 {
		t.Errorf("through a path the hum falls by %g dB", got)
	}
}

var weightsPattern = regexp.MustCompile(`^0\.3, \S+e-\d+, \S+e-\d+, 0\.2$`)

func TestEdgeOfTones(t *testing.T) {
	m := model.New(20)
	m.InputVar = model.Number{}
	m.Tones = []model.Tone{
		{Frequency: model.Float(0.05), Amplitude: model.Float(1)},
		{Frequency: model.Float(0.15), Amplitude: model.Float(0.3)},
	}
	// Both tones have whole periods in the filter, so |X|^2 is constant, and 2 over it is the edge.
	want := 2 / (20 * m.InputPower())
	answer := ask(t, eea.Request{Question: eea.AskStability, Model: m, Iterations: 20_000})
	for _, key := range []string{"beta_edge", "beta_contractive"} {
		if got := answer.Float(key); math.Abs(got/want-1) > 0.015 || answer.Standing != report.Estimate {
			t.Errorf("%s is %g, and should be %g; it is called %s", key, got, want, answer.Standing)
		}
	}
}

func TestPausesLimitTheEdgeOfNLMS(t *testing.T) {
	speech := talker(3, 20_000)
	for k := 5000; k < 8000; k++ {
		speech[k] *= 1e-4
	}
	r := eea.Request{Question: eea.AskStability, Model: model.New(16), Recordings: []recording.Signal{saved(t, speech)}}
	r.Model.Algorithm.Name = model.NLMS
	saysPauses := func(a *report.Answer) bool {
		return slices.ContainsFunc(a.Notes, func(n report.Note) bool { return n.Code == "pauses" })
	}
	if answer := ask(t, r); answer.Float("beta_edge") < 1 {
		t.Errorf("the default eps leaves an edge of %g", answer.Float("beta_edge"))
	}
	r.Model.Algorithm.Eps = new(model.Float(1e-12))
	if answer := ask(t, r); answer.Float("beta_edge") > 0.1 || !saysPauses(answer) {
		t.Errorf("a tiny eps gives an edge of %g, and the notes %v", answer.Float("beta_edge"), answer.Notes)
	}
}
