package sequence

import (
	"context"

	"eea/eea/internal/random"
	"eea/eea/simulate"
)

// A purpose names a set of runs. Each has a seed of its own, so no two share a run.
type purpose uint64

const (
	showing   purpose = iota // the curve that is printed, with the user's own seed
	searching                // comparing sequences in a search
	selecting                // choosing how far to damp its result
	counting                 // the first look at divergence; each later look takes the next number
)

// A bench runs the simulations of one problem, and reports them as one task.
type bench struct {
	Problem
	task                string
	done, piece, wanted float64 // in updates of one run: finished, in hand, and in all
}

// begin starts a task, with the work that it usually takes.
func (b *bench) begin(task string, updates float64) {
	b.task, b.done, b.piece, b.wanted = task, 0, 0, updates
}

// expect corrects the work that the task has left.
func (b *bench) expect(updates float64) { b.wanted = b.done + b.piece + updates }

// spend says what the next simulation will take. Work that was not foreseen is a task of its own.
func (b *bench) spend(updates float64) {
	b.done += b.piece
	if b.done+updates > b.wanted {
		b.begin("checking the steps on more runs", updates)
	}
	b.piece = updates
}

// work returns the updates in so many whole runs.
func (b *bench) work(runs int) float64 { return float64(runs) * float64(b.Iterations) }

// withSignals returns the work of some schedules on the same runs, in runs of one. Drawing their signals takes
// about as long as one more.
func withSignals(runs, schedules int) int { return runs * (schedules + 1) }

func (b *bench) open(use purpose, runs int) (*simulate.Simulation, error) {
	o := simulate.Options{Trials: runs, Seed: b.Seed}
	if use != showing {
		o.Seed = random.New(b.Seed, ^uint64(use)).Uint64()
	}
	o.Progress = func(_ string, share float64) { b.Report(b.task, (b.done+share*b.piece)/b.wanted) }
	return b.Open(o)
}

// A panel is some runs on which schedules are compared.
type panel struct {
	*bench
	survey *simulate.Survey
	runs   int
}

func (b *bench) newPanel(use purpose, runs int, times []int) (panel, error) {
	s, err := b.open(use, runs)
	if err != nil {
		return panel{}, err
	}
	return panel{b, s.NewSurvey(times), runs}, nil
}

func (p panel) sketches(ctx context.Context, schedules []simulate.Schedule) ([]simulate.Sketch, error) {
	p.spend(p.work(withSignals(p.runs, len(schedules))))
	return p.survey.Sketches(ctx, schedules...)
}

func finalOf(s simulate.Sketch) simulate.Estimate { return s.MSD[len(s.MSD)-1] }

func peakOf(curve []simulate.Estimate) (peak float64) {
	for _, msd := range curve {
		peak = max(peak, msd.Mean)
	}
	return peak
}
