package sequence

// The search by simulation has four stages.
//
//  1. A sweep finds the best constant step, on a first set of runs.
//  2. A descent moves the step sizes at a few knots, on those same runs, and tries a ripple on them
//     (descent.go). With the runs held fixed the MSD is a smooth function of the steps, so its
//     differences are not lost in noise.
//  3. So few runs miss rare bursts, and the descent leans on that. So a second, larger set chooses
//     among its results, and how far to damp them (selection.go).
//  4. Fresh runs count divergence, and the damping rises until that is rare enough. Others give the
//     curve (confirm.go).
//
// The sizes of the sets follow from a count of operations, and not from the machine's speed.

import (
	"context"

	"eea/eea/internal/method"
	"eea/eea/simulate"
	"eea/solver"
)

// A Precision says how many runs give the curve.
type Precision struct {
	Runs int // if 0, those that the Tolerance needs
	// Tolerance is the relative standard error of the last MSD. If it is 0 the aim is 1%, within a limit on work.
	Tolerance float64
}

// An Estimated is the answer from a simulation.
type Estimated struct {
	Steps    []float64
	Curve    simulate.Curve
	Runs     int // of the curve, with the problem's own seed
	Risk     Risk
	Constant Constant // on the curve's runs
}

// A search holds what the stages of Problem.Search share.
type search struct {
	*bench
	Precision
	knots   knots
	runCost float64 // in products
	peak    float64 // the bound on the MSD
}

// The products that each stage may take, which is a second or two.
const descentWork, selectionWork, curveWork = 5e10, 3e10, 2e10

// HeldSequences is the most that a search holds at once.
const HeldSequences = 32

// Search returns the best safe sequence that it finds by simulation.
func (p Problem) Search(ctx context.Context, precision Precision) (Estimated, error) {
	s := &search{bench: &bench{Problem: p}, Precision: precision}
	probe, err := p.Open(simulate.Options{Trials: 2})
	if err != nil {
		return Estimated{}, err
	}
	start, err := probe.Curves(ctx, 1, simulate.Constant(0)...)
	if err != nil {
		return Estimated{}, err
	}
	first := start[0].MSD[0].Mean
	if err := p.checkPeak(first); err != nil {
		return Estimated{}, err
	}
	s.knots = newKnots(p.Iterations, probe.Span())
	s.runCost = float64(p.Iterations) * float64(probe.UpdateCost())
	compared := sweptSteps + descentSchedules(len(s.knots.at))
	few := s.affordable(descentWork/float64(compared), 16, 2048)
	many := s.affordable(selectionWork/selectionSchedules, 4*few, mostCounted/2)
	later := withSignals(many, 1)*selectionSchedules + confirmation(usualShown)
	s.begin("searching for the steps", s.work(few*(compared+descentBatches)+later))

	runs, err := s.newPanel(searching, few, s.knots.times())
	if err != nil {
		return Estimated{}, err
	}
	swept, err := runs.sweep(ctx, probe.StepScale())
	if err != nil {
		return Estimated{}, err
	}
	s.peak = p.peakBound(max(first, swept.peak))
	shapes, err := newDescent(s, runs, swept).shapes(ctx)
	if err != nil {
		return Estimated{}, err
	}
	s.expect(s.work(later))
	if runs, err = s.newPanel(selecting, many, s.knots.times()); err != nil {
		return Estimated{}, err
	}
	best, constant, err := s.choose(ctx, runs, shapes, swept.best)
	if err != nil {
		return Estimated{}, err
	}
	return s.confirm(ctx, best, constant, s.shownRuns(best.final, many))
}

func (s *search) steps(of shape) []float64 { return of.steps(s.knots, s.highestStep()) }

// sketch returns what some shapes do on a panel's runs.
func (s *search) sketch(ctx context.Context, runs panel, shapes []shape) ([]simulate.Sketch, error) {
	schedules := make([]simulate.Schedule, len(shapes))
	for i, shape := range shapes {
		schedules[i] = simulate.Sequence(s.steps(shape))
	}
	return runs.sketches(ctx, schedules)
}

// affordable returns the runs that take so many products, in whole batches and within bounds.
func (s *search) affordable(work float64, least, most int) int {
	const batch = 16
	return max(least, int(min(work/s.runCost, float64(most)))/batch*batch)
}

// score is what the search minimises: the logarithm of the last MSD, and for NextMSD a little of its
// mean over the knots, so that the filter converges early where that costs almost nothing.
func (s *search) score(sketch simulate.Sketch) float64 {
	const wayWeight = 0.2
	score := safeFinal(sketch, aimedRisk)
	for _, msd := range sketch.MSD {
		penalty, _ := solver.PeakPenalty(msd.Mean, s.peak)
		score += penalty
		if s.Objective == method.NextMSD {
			score += wayWeight * level(msd) / float64(len(sketch.MSD))
		}
	}
	return score
}
