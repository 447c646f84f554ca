package simulate

import "context"

// A Survey compares many schedules on the same runs, by their MSD at a few times and their
// divergence. It costs about what Divergence does, and far less than Curves.
type Survey struct {
	simulation *Simulation
	experiment experiment
}

// A Sketch is what a Survey finds of one schedule.
type Sketch struct {
	MSD      []Estimate // at each of the survey's times
	Diverged Share      // by the limits of Divergence
}

// NewSurvey returns the survey of the MSD after each of some numbers of updates. Those are positive
// and rise, and the last is the length of a run.
func (s *Simulation) NewSurvey(times []int) *Survey {
	iterations := times[len(times)-1]
	places := make([]int32, iterations) // after update k: one more than the index of its time, or 0
	for i, time := range times {
		places[time-1] = int32(i + 1)
	}
	observe := func(r *record, k, _ int, _ []float64) {
		if place := places[k]; place > 0 {
			r.add(int(place-1), r.deviation())
		}
	}
	x := experiment{iterations: iterations, moments: len(times), limits: s.Limits(iterations), observe: observe}
	return &Survey{s, x}
}

// Sketches returns one for each schedule.
func (v *Survey) Sketches(ctx context.Context, schedules ...Schedule) ([]Sketch, error) {
	tallies, err := v.simulation.run(ctx, v.experiment, schedules)
	sketches := make([]Sketch, len(tallies))
	for i, t := range tallies {
		sketches[i].Diverged = t.health().Diverged
		for _, m := range t.moments {
			sketches[i].MSD = append(sketches[i].MSD, m.estimate(t.runs))
		}
	}
	return sketches, err
}

// UpdateCost returns the work of one update of one run, roughly in products.
func (s *Simulation) UpdateCost() int { return s.subject.shape().cost + updateOverhead }

// Span returns the updates for which a sample of input stays in the filter and its path.
func (s *Simulation) Span() int { return s.subject.shape().span }
