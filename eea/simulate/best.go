package simulate

import (
	"context"
	"errors"
	"math"

	"eea/eea/model"
)

// ErrNoBestStep says that the runs settled at no step size that was tried.
var ErrNoBestStep = errors.New("no step size was found at which the runs settle, so none is best")

// Best returns the steady state with the least MSD, at a step size of 3 digits. Without drift that is
// usually approached as the step size falls: then its Beta is 0, and it holds those limits.
// Every step size that is tried sees the same samples.
func (s *Simulation) Best(ctx context.Context, goal Goal) (Limit, error) {
	const searchSteps = 16 // about so many are tried
	if !s.HasSteadyMSD() {
		return Limit{}, model.Invalid("Best", "needs a steady MSD, but the plant drifts where the input is silent")
	}
	e, err := s.newEstimator(goal, 1)
	if err != nil {
		return Limit{}, err
	}
	rough, err := s.newEstimator(goal, searchSteps)
	if err != nil {
		return Limit{}, err
	}
	rough.task = "finding the best step"
	if s.file() != nil {
		return s.bestOfFile(ctx, e, rough)
	}
	var beta float64
	if e.drifts() || e.atZero[deviation] != 0 { // no MSD is below 0
		if beta, err = rough.search(ctx); err != nil {
			return Limit{}, err
		}
	}
	return e.limit(ctx, beta)
}

// A stepSearch keeps the step size with the least MSD so far, and its first error.
type stepSearch struct {
	*estimator
	ctx         context.Context
	best, least float64
	err         error
}

// risen is the ratio to the least MSD at which a search has passed the best step size.
const risen = 1.2

// msd is +Inf if the runs do not settle.
func (s *stepSearch) msd(beta float64) float64 {
	var l Limit
	if s.err == nil {
		l, s.err = s.limit(s.ctx, beta)
	}
	if s.err != nil || math.IsNaN(l.MSD.Mean) {
		return math.Inf(1)
	}
	return l.MSD.Mean
}

func (s *stepSearch) try(beta float64) float64 {
	value := s.msd(beta)
	if value < s.least {
		s.best, s.least = beta, value
	}
	return value
}

func (s *stepSearch) failure() error {
	if s.err == nil && s.best == 0 {
		return ErrNoBestStep
	}
	return s.err
}

func (s *stepSearch) refined() float64 {
	best := s.best
	for _, ratio := range []float64{2, math.Sqrt2} {
		best = vertex(s.msd, best, ratio)
	}
	return model.Rounded(best, 3).Float()
}

// search halves the step size, from one at which the filter diverges, until the MSD has risen again.
func (e *estimator) search(ctx context.Context) (float64, error) {
	const (
		highestLoad = 2
		smallLoad   = 0.02 // below which the MSD is straight in the step size, unless the plant drifts
		mostHalves  = 80
	)
	load := e.load
	if load == 0 {
		load = 1
	}
	s := &stepSearch{estimator: e, ctx: ctx, least: math.Inf(1)}
	asked := e.goal.Runs
	e.goal.Runs = e.firstRuns() // which are enough to tell one halving from the next
	beta := highestLoad / load
	for range mostHalves {
		beta /= 2
		value := s.try(beta)
		isSmall := beta*load < smallLoad
		if value > risen*s.least || isSmall && (!e.drifts() || math.IsInf(value, 1)) {
			break
		}
	}
	e.goal.Runs = asked
	if err := s.failure(); err != nil {
		return 0, err
	}
	if !e.drifts() && e.canExtrapolate(0, nodeLoad) && s.msd(0) <= s.msd(s.best)*(1+e.goal.Tolerance) {
		return 0, s.err
	}
	best := s.refined()
	return best, s.err
}

// vertex returns the lowest point of the parabola in log beta through a step size and its neighbours
// at some ratio, as far as those reach. The MSD is near a / beta + b beta, which is even in log beta.
func vertex(msd func(float64) float64, beta, ratio float64) float64 {
	below, middle, above := msd(beta/ratio), msd(beta), msd(beta*ratio)
	bend := below - 2*middle + above
	if !(bend > 0) || math.IsInf(bend, 1) {
		return beta
	}
	return beta * math.Pow(ratio, max(-1, min(1, (below-above)/(2*bend))))
}
