package eea

import (
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

func askSteps(t *testing.T, r Request) (*report.Answer, []float64) {
	t.Helper()
	r.Question = AskSteps
	answer, err := Ask(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	columns, err := answer.Table.Data()
	if err != nil {
		t.Fatal(err)
	}
	return answer, columns["beta"]
}

func varied(n int, vary func(*model.Model)) model.Model {
	m := model.New(n)
	vary(&m)
	return m
}

// onOtherRuns returns the final MSD and the share of runs that diverge, with a seed that no search has used.
func onOtherRuns(t *testing.T, m model.Model, steps []float64, runs int) (simulate.Estimate, float64) {
	t.Helper()
	s, err := simulate.New(m, simulate.Options{Trials: runs, Seed: 99})
	if err != nil {
		t.Fatal(err)
	}
	sketches, err := s.NewSurvey([]int{len(steps)}).Sketches(t.Context(), simulate.Sequence(steps))
	if err != nil {
		t.Fatal(err)
	}
	return sketches[0].MSD[0], sketches[0].Diverged.Value()
}

func TestSimulatedStepsReachTheirTargets(t *testing.T) {
	for name, c := range map[string]struct {
		vary       func(*model.Model)
		iterations int
		target     float64
		isSlow     bool
	}{
		"white":          {func(*model.Model) {}, 1000, 0.00055, false},
		"autoregressive": {func(m *model.Model) { m.AR = model.Numbers(0.9) }, 1000, 0.013, true},
		"moving average": {func(m *model.Model) { m.B = model.DefaultTaps(2) }, 2000, 4.8, true},
	} {
		t.Run(name, func(t *testing.T) {
			if c.isSlow && os.Getenv("EEA_SLOW") == "" {
				t.Skip("slow")
			}
			m := varied(32, c.vary)
			answer, steps := askSteps(t, Request{Model: m, Iterations: c.iterations})
			printed := answer.Float("final_msd")
			msd, diverged := onOtherRuns(t, m, steps, 10_000)
			if msd.Mean > c.target || printed > answer.Float("final_msd_constant") || diverged >= 1e-3 {
				t.Errorf("other runs give %+v, and %g of them diverge; %g was printed", msd, diverged, printed)
			}
			if math.Abs(printed-msd.Mean) > 4*math.Hypot(msd.Stderr, answer.Float("final_msd_stderr")) {
				t.Errorf("%g was printed, and other runs give %+v", printed, msd)
			}
		})
	}
}

func TestASearchOnARecursionComesNearTheExactOptimum(t *testing.T) {
	const iterations = 40
	m := model.New(6)
	recursion, err := m.Recursion(model.Symbols{})
	if err != nil {
		t.Fatal(err)
	}
	small, err := FromRecursion(recursion, Options{MaxMemory: 1 << 20})
	if err != nil || small.hasExactCurve() {
		t.Fatalf("the moments were meant not to fit; error %v", err)
	}
	steps, err := small.OptimalSteps(t.Context(), FinalMSD, iterations, 0)
	if err != nil {
		t.Fatal(err)
	}
	exact := horizonAnalysis(t, 6, 1, 1, Options{}, nil)
	_, least := optimalSteps(t, exact, NextMSD, iterations, 0)
	if got := replayedMSD(t, exact, steps); got > 1.15*least {
		t.Errorf("the search ends at %g, and the exact rule at %g", got, least)
	}
}

func TestASearchIsTheSameOnAnyCoresAndReportsItsProgress(t *testing.T) {
	var shares []float64
	r := Request{Model: model.New(20), Iterations: 50, MaxStep: model.Float(0.03)}
	r.Progress = func(task string, done float64) {
		if task == "searching for the steps" {
			shares = append(shares, done)
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, one := askSteps(t, r)
	if len(shares) < 10 || shares[0] > 0.05 || math.Abs(slices.Max(shares)-1) > 0.01 {
		t.Errorf("%d shares, up to %g", len(shares), slices.Max(append(shares, 0)))
	}
	runtime.GOMAXPROCS(3)
	r.Progress = nil
	if _, three := askSteps(t, r); !slices.Equal(one, three) || slices.Max(one) > 0.03 {
		t.Errorf("one core gives %v, and three %v", one, three)
	}
}

func TestExactStepsKeepThePromises(t *testing.T) {
	coloured := func(m *model.Model) { m.B = model.DefaultTaps(2) }
	leaky := varied(2, func(m *model.Model) { m.B, m.Leak = model.DefaultTaps(2), model.Float(0.05) })
	noisy := varied(2, func(m *model.Model) { m.B, m.NoiseVar = model.Numbers(1, 0.9), model.Float(1) })
	delayed := varied(2, func(m *model.Model) { m.Path = model.Numbers(0.5, 1) })
	for name, c := range map[string]struct {
		request Request
		note    string
	}{
		"a high peak":         {Request{Model: leaky, Iterations: 200, Objective: FinalMSD}, ""},
		"a long first step":   {Request{Model: varied(3, coloured), Iterations: 60, Objective: FinalMSD}, ""},
		"a better constant":   {Request{Model: noisy, Iterations: 40}, "rule_replaced"},
		"a rule that is rash": {Request{Model: delayed, Iterations: 100, Objective: NextMSE}, "rule_capped"},
	} {
		answer, steps := askSteps(t, c.request)
		m := c.request.Model
		if _, diverged := onOtherRuns(t, m, steps, 50_000); diverged >= 1e-3 {
			t.Errorf("%s: %g of the runs diverge", name, diverged)
		}
		final, peak := answer.Float("final_msd"), answer.Float("peak_msd")
		if answer.Standing != report.Exact || final > answer.Float("final_msd_constant") || peak > 2*float64(m.N) {
			t.Errorf("%s: the MSD ends at %g, with a peak of %g", name, final, peak)
		}
		if c.note != "" && !slices.ContainsFunc(answer.Notes, func(n report.Note) bool { return n.Code == c.note }) {
			t.Errorf("%s: the notes are %v", name, answer.Notes)
		}
	}
}

func TestTheBestConstantIsAMinimum(t *testing.T) {
	a := horizonAnalysis(t, 3, 2, 3, Options{}, nil)
	answer, _ := askSteps(t, Request{Model: *a.subject.Model, Iterations: 200})
	at := func(factor float64) float64 {
		return replayedMSD(t, a, slices.Repeat([]float64{factor * answer.Float("beta_constant")}, 200))
	}
	printed := answer.Float("final_msd_constant")
	if math.Abs(at(1)/printed-1) > 1e-9 || min(at(0.96), at(1.04)) < printed {
		t.Errorf("%g was printed, between %g and %g, and is %g", printed, at(0.96), at(1.04), at(1))
	}
}

func TestOnlyTheExactMethodRefusesALongFilter(t *testing.T) {
	a := horizonAnalysis(t, 30, 1, 1, Options{Method: Exact}, nil)
	if _, err := a.OptimalSteps(t.Context(), NextMSD, 5, 0); !errors.Is(err, ErrTooLarge) {
		t.Errorf("error %v", err)
	}
	if steps, err := a.by(unnamed).OptimalSteps(t.Context(), NextMSD, 5, 0); err != nil || len(steps) != 5 {
		t.Errorf("steps %v, error %v", steps, err)
	}
}
