package simulate

import (
	"context"
	"iter"
	"math"
)

// Health says how far the means of a simulation can be trusted. They include every run.
type Health struct {
	Diverged   Share // the runs in which a tap passed the threshold
	Overflowed int   // the runs that ended too large to compute with
	// Dominated says that a few runs make most of some mean. It is then likely to be far
	// from the truth, most often below it, and its standard error is too small.
	Dominated bool
}

func (t tally) health() Health {
	return Health{Diverged: Share{t.diverged, t.runs}, Overflowed: t.overflowed}
}

// An Ending is what is known of a learning curve once it is over.
type Ending struct {
	FinalMSD Estimate // after the last update
	Health
}

// A Curve is an estimated learning curve. Element k of each slice is taken before update k.
type Curve struct {
	MSE, MSD []Estimate
	Ending
}

// Curves returns the learning curve of each schedule.
func (s *Simulation) Curves(ctx context.Context, iterations int, schedules ...Schedule) ([]Curve, error) {
	tallies, err := s.run(ctx, curveExperiment(iterations, iterations), schedules)
	var curves []Curve
	for _, t := range tallies {
		c := Curve{MSE: make([]Estimate, 0, iterations), MSD: make([]Estimate, 0, iterations)}
		for mse, msd := range c.read(t, iterations) {
			c.MSE = append(c.MSE, mse)
			c.MSD = append(c.MSD, msd)
		}
		curves = append(curves, c)
	}
	return curves, err
}

// curveExperiment records a window of a curve. Moments 2j and 2j+1 are the MSD and the MSE of
// its iteration j.
func curveExperiment(iterations, window int) experiment {
	return experiment{
		iterations: iterations, moments: 2*window + 1,
		begin: func(r *record) { r.add(0, r.deviation()) },
		observe: func(r *record, k, _ int, e []float64) {
			j := k % window
			r.add(2*j+1, r.squared(e))
			r.add(2*j+2, r.deviation())
		},
	}
}

// read yields the MSE and the MSD of each iteration of the next window, and moves the ending
// past it. After an overflow, everything is +Inf.
func (e *Ending) read(t tally, iterations int) iter.Seq2[Estimate, Estimate] {
	e.Diverged = t.health().Diverged
	e.Overflowed = t.overflowed
	finite := e.FinalMSD.Finite()
	estimate := func(i int) Estimate {
		x := t.moments[i].estimate(t.runs)
		finite = finite && x.Finite()
		if !finite {
			return Estimate{math.Inf(1), math.Inf(1)}
		}
		e.Dominated = e.Dominated || x.dominated(t.runs)
		return x
	}
	return func(yield func(mse, msd Estimate) bool) {
		for j := range iterations {
			msd := estimate(2 * j)
			mse := estimate(2*j + 1)
			if !yield(mse, msd) {
				return
			}
		}
		e.FinalMSD = estimate(2 * iterations)
	}
}
