package sequence

import (
	"context"
	"math"

	"eea/eea/simulate"
)

// usualShown is the runs of a curve, unless it needs more or cannot afford them. It is the default of a
// simulation, which then gives the same digits.
const usualShown = 1000

// confirm tries a candidate on fresh runs. If it ends above the constant there, it tries that too.
func (s *search) confirm(ctx context.Context, c candidate, constant float64, shown int) (Estimated, error) {
	s.expect(s.work(confirmation(shown)))
	found, err := s.dampUntilSafe(ctx, c, constant, shown)
	if err != nil || found.Curve.FinalMSD.Mean <= found.Constant.MSD.Mean {
		return found, err
	}
	plain, err := s.dampUntilSafe(ctx, candidate{shape: flat(constant, len(s.knots.at))}, constant, shown)
	if ctx.Err() == nil && (err != nil || plain.Curve.FinalMSD.Mean > found.Curve.FinalMSD.Mean) {
		return found, nil // the constant is better only at a risk, or beyond the bound on the peak
	}
	return plain, err
}

// confirmation returns the runs that confirm usually makes: the count, and the curves of a sequence and
// of the constant.
func confirmation(shown int) int { return withSignals(fewestCounted, 1) + curvesWork(shown) }

// curvesWork is that of two curves, each of which takes half as long again as a count.
func curvesWork(shown int) int { return withSignals(shown, 3) }

// shownRuns returns the runs of the curve, given an estimate of its last MSD from some others.
func (s *search) shownRuns(pilot simulate.Estimate, pilotRuns int) int {
	const usualTolerance, fewest, most = 0.01, 200, 20_000
	if s.Runs != 0 {
		return s.Runs
	}
	tolerance, limit := s.Tolerance, float64(simulate.MostTrials)
	if tolerance == 0 {
		tolerance, limit = usualTolerance, float64(s.affordable(curveWork/2, fewest, most))
	}
	needed := float64(pilotRuns) * math.Pow(pilot.Stderr/pilot.Mean/tolerance, 2)
	if !(needed > usualShown) {
		needed = usualShown
	}
	return int(min(limit, usualShown*math.Ceil(needed/usualShown)))
}

// dampUntilSafe raises a candidate's damping until fresh runs find it safe and within MaxPeak. If a few runs still
// carry the mean, it goes on while that lowers it.
func (s *search) dampUntilSafe(ctx context.Context, c candidate, constant float64, shown int) (Estimated, error) {
	fresh, err := s.open(showing, shown)
	if err != nil {
		return Estimated{}, err
	}
	var best Estimated
	failure := ErrNeverSafe
	for damping := c.level; damping < mostAttempts; damping++ {
		e := Estimated{Steps: s.steps(c.damped(damping)), Runs: shown}
		if e.Risk, err = s.count(ctx, e.Steps); err != nil {
			return e, err
		}
		if !e.Risk.IsSafe() {
			continue
		}
		s.spend(s.work(curvesWork(shown)))
		curves, err := fresh.Curves(ctx, s.Iterations, simulate.Sequence(e.Steps), simulate.Constant(constant)[0])
		if err != nil {
			return e, err
		}
		e.Curve = curves[0]
		e.Constant = Constant{Beta: constant, MSD: curves[1].FinalMSD}
		if failure = s.checkPeak(max(peakOf(e.Curve.MSD), e.Curve.FinalMSD.Mean)); failure != nil {
			continue
		}
		if best.Steps != nil && level(e.Curve.FinalMSD) > level(best.Curve.FinalMSD) {
			break
		}
		best = e
		if !e.IsBursty() {
			break
		}
	}
	if best.Steps == nil {
		return best, failure
	}
	return best, nil
}

// IsBursty reports whether the last MSD of single runs scatters by over five times its mean. A squared Gaussian
// scatters by 1.4 times.
func (e Estimated) IsBursty() bool {
	msd := e.Curve.FinalMSD
	return !msd.Finite() || msd.Stderr*math.Sqrt(float64(e.Runs)) > 5*msd.Mean
}
