package simulate

import (
	"context"
	"math"

	"eea/eea/model"
)

// bestOfFile searches as Best does, but knows nothing of small steps: a fixed-point filter stalls at those,
// and a plant wanders away from them. So it halves the step size for as long as the runs can settle.
func (s *Simulation) bestOfFile(ctx context.Context, e, rough *estimator) (Limit, error) {
	const mostHalves, above = 80, 4
	file := s.file()
	search := &stepSearch{estimator: rough, ctx: ctx, least: math.Inf(1)}
	asked := rough.goal.Runs
	rough.goal.Runs = rough.firstRuns()
	hasRisen := false
	for beta, halves := above*s.StepScale(), 0; halves < mostHalves && !hasRisen && search.err == nil; halves++ {
		beta /= 2
		x := rough.newEnsemble(node{beta: beta, haste: 1})
		if beta < file.pilot.stepScale()/smallStep && x.startError(deviation, x.longest()/patience) > e.goal.Tolerance {
			break
		}
		value := search.try(beta)
		hasRisen = value > risen*search.least && !math.IsInf(value, 1) && beta < file.pilot.stepScale()
	}
	rough.goal.Runs = asked
	if err := search.failure(); err != nil {
		return Limit{}, err
	}
	beta := model.Rounded(search.best, 3).Float()
	if hasRisen {
		beta = search.refined()
	}
	if search.err != nil {
		return Limit{}, search.err
	}
	l, err := e.limit(ctx, beta)
	l.IsLeastTried = !hasRisen
	return l, err
}

// patience is the ratio of the longest runs to those that a search for a file's best step will wait for.
const patience = 4
