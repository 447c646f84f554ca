package eea_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"eea/eea"
	"eea/eea/export"
	"eea/eea/model"
	"eea/eea/report"
)

// tapFigures are the columns of Moment, by row and by tap. An unstable figure is nil.
type tapFigures struct {
	Moment, Skewness, Kurtosis [][]*float64
	MeanWeight                 [][]*float64 `json:"mean_weight"`
}

func askTapFigures(t *testing.T, r eea.Request) (figures tapFigures) {
	t.Helper()
	var file bytes.Buffer
	if err := noError(eea.Ask(t.Context(), r))(t).Write(t.Context(), &file, export.JSON, report.Style{}); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(file.Bytes(), &figures); err != nil {
		t.Fatal(err)
	}
	return figures
}

func leaky() model.Model {
	return sized(2, 1, 2, func(m *model.Model) { m.Leak, m.Plant = model.Float(0.5), model.Numbers(1, -0.5) })
}

func TestSteadyMomentsEndTheCurve(t *testing.T) {
	const rounding = 5e-8 // of eight digits, which is all that a skewness keeps beside so large a mean
	for _, o := range []eea.Options{{}, {IA: true}, {Order: 2}} {
		for degree := 1; degree <= 5; degree++ {
			r := eea.Request{Question: eea.AskSteady, Options: o, Model: leaky(), Moment: degree}
			r.Beta = model.Numbers(0.05)
			steady := askTapFigures(t, r)
			r.Question, r.Iterations = eea.AskCurve, 500
			curve := askTapFigures(t, r)
			for _, pair := range [][2][][]*float64{
				{steady.Moment, curve.Moment}, {steady.MeanWeight, curve.MeanWeight},
				{steady.Skewness, curve.Skewness}, {steady.Kurtosis, curve.Kurtosis},
			} {
				if len(pair[0])*r.Iterations != len(pair[1]) {
					t.Fatalf("degree %d has other columns than its curve", degree)
				}
				for _, row := range pair[0] {
					for tap, got := range row {
						if want := *pair[1][r.Iterations-1][tap]; math.Abs(*got/want-1) > rounding {
							t.Errorf("%+v, degree %d, tap %d: got %v, want %v", o, degree, tap, *got, want)
						}
					}
				}
			}
		}
	}
}

func TestSteadyMomentsAreThoseOfARun(t *testing.T) {
	const beta, updates = 0.05, 3_000_000
	got := askTapFigures(t, eea.Request{Question: eea.AskSteady, Model: leaky(), Beta: model.Numbers(beta), Moment: 4})
	random := rand.New(rand.NewPCG(1, 2))
	var w0, w1, older, olderNoise float64
	var sums [5]float64
	for k := -500; k < updates; k++ {
		x, noise := random.NormFloat64(), 0.1*random.NormFloat64()
		e := x*(1-w0) + older*(-0.5-w1) + noise - 0.9*olderNoise
		w0, w1 = w0+beta*(x*e-0.5*w0), w1+beta*(older*e-0.5*w1)
		older, olderNoise = x, noise
		for n, power := 0, 1.0; n < len(sums) && k >= 0; n, power = n+1, power*(1-w0) {
			sums[n] += power / updates
		}
	}
	mean := sums[1]
	variance := sums[2] - mean*mean
	skewness := (sums[3] - 3*mean*sums[2] + 2*math.Pow(mean, 3)) / math.Pow(variance, 1.5)
	kurtosis := (sums[4] - 4*mean*sums[3] + 6*mean*mean*sums[2] - 3*math.Pow(mean, 4)) / (variance * variance)
	// The run has about 100,000 independent values, so each tolerance is some four standard errors.
	if math.Abs(*got.Moment[0][0]/sums[4]-1) > 0.01 || math.Abs(*got.Skewness[0][0]-skewness) > 0.03 ||
		math.Abs(*got.Kurtosis[0][0]-kurtosis) > 0.06 {
		t.Errorf("got %v, %v and %v, and from the run %v, %v and %v",
			*got.Moment[0][0], *got.Skewness[0][0], *got.Kurtosis[0][0], sums[4], skewness, kurtosis)
	}
}
