package simulate

import (
	"cmp"
	"context"

	"eea/solver/machine"
)

// A Point is iteration K of the curve of one schedule, which is given by its index.
type Point struct {
	Schedule, K int
	MSE, MSD    Estimate
}

// A Stream passes the points of one curve after another to visit, and returns their endings.
type Stream func(visit func(Point) error) ([]Ending, error)

// window is the number of iterations that a stream holds.
const window = 4096

// Stream is Curves for results that may be too long to hold. Long curves are made as they are
// visited, if holding every run takes less memory than holding them would.
func (s *Simulation) Stream(ctx context.Context, iterations int, schedules ...Schedule) (Stream, error) {
	small := float64(min(32<<20, s.options.MaxMemory/4)) // bytes
	r := s.newRunner(curveExperiment(iterations, window), len(schedules))
	forCurves := 64 * float64(iterations) * float64(len(schedules))
	forRuns := float64(ceilDiv(s.options.Trials, r.lanes)) * float64(16*r.moments+8*r.lanes*(r.shared+r.each))
	if forCurves <= max(forRuns, small) {
		curves, err := s.Curves(ctx, iterations, schedules...)
		return replay(curves), err
	}
	return func(visit func(Point) error) (endings []Ending, err error) {
		endings = make([]Ending, len(schedules))
		for i := 0; i < len(schedules) && err == nil; i++ {
			r.schedules = schedules[i : i+1]
			err = r.stream(ctx, i, &endings[i], visit)
		}
		return endings, err
	}, cmp.Or(s.check(iterations, schedules), s.checkMemory(forRuns))
}

func replay(curves []Curve) Stream {
	return func(visit func(Point) error) (endings []Ending, _ error) {
		for i, c := range curves {
			for k := range c.MSE {
				if err := visit(Point{i, k, c.MSE[k], c.MSD[k]}); err != nil {
					return nil, err
				}
			}
			endings = append(endings, c.Ending)
		}
		return endings, nil
	}
}

// stream takes every batch of one schedule through a window at a time.
func (r *runner) stream(ctx context.Context, schedule int, ending *Ending, visit func(Point) error) error {
	workers := make([]*worker, ceilDiv(r.options.Trials, r.lanes))
	total := r.newTallies()[0]
	for k := 0; k < r.iterations; {
		to := min(k+window, r.iterations)
		machine.Each(len(workers), func(core, i int) {
			if ctx.Err() != nil {
				return
			}
			if k == 0 {
				workers[i] = r.newWorker()
				if workers[i].start(ctx, i*r.lanes, r.newTallies()) != nil {
					return
				}
			}
			w := workers[i]
			w.reports = core == 0
			w.records[0].tally.reset()
			w.advance(ctx, k, to)
			w.records[0].close()
		})
		if err := ctx.Err(); err != nil {
			return err
		}
		total.reset()
		for _, w := range workers {
			total.merge(w.records[0].tally)
		}
		for mse, msd := range ending.read(total, to-k) {
			if err := visit(Point{schedule, k, mse, msd}); err != nil {
				return err
			}
			k++
		}
	}
	return nil
}
