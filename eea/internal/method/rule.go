package method

import (
	"context"
	"errors"
	"fmt"
	"math"

	"eea/eea/model"
	"eea/solver"
)

// An Objective is what a sequence of step sizes minimises.
type Objective string

// The objectives.
const (
	NextMSD  Objective = "next"
	NextMSE  Objective = "next-mse"
	FinalMSD Objective = "final"
)

// A Rule gives the step size of update k.
type Rule func(k int, t Trajectory) (float64, error)

// Constant returns the rule of one step size.
func Constant(beta float64) Rule {
	return func(int, Trajectory) (float64, error) { return beta, nil }
}

// Replay returns the rule of a given sequence.
func Replay(steps []float64) Rule {
	return func(k int, _ Trajectory) (float64, error) {
		if k >= len(steps) {
			return 0, model.Invalid("Steps", "has only %d step sizes, fewer than the iterations", len(steps))
		}
		return steps[k], nil
	}
}

// Truncated is a Trajectory that may not be the moments of any filter.
type Truncated interface{ IsTruncated() bool }

// Greedy returns the rule that minimises NextMSD or NextMSE at each step, with no step
// above maxStep if that is positive. Where the step size has no effect on that, it is 0.
func (s Subject) Greedy(objective Objective, maxStep float64) (Rule, error) {
	if err := s.CheckObjective(objective, maxStep); err != nil {
		return nil, err
	}
	if s.Model != nil && s.Model.Leak.Float() > 100*updatePower(*s.Model) {
		return nil, model.Invalid("Leak", "is over 100 times the input's power, so the filter learns "+
			"almost nothing and its best steps are lost in rounding: lower it, or add `Digits: 10`")
	}
	next := Trajectory.NextMSD
	if objective == NextMSE {
		next = Trajectory.NextMSE
	}
	if maxStep == 0 {
		maxStep = math.Inf(1)
	}
	return func(k int, t Trajectory) (float64, error) {
		beta := solver.Minimiser(next(t), maxStep)
		if cut, ok := t.(Truncated); ok && cut.IsTruncated() && math.IsInf(beta, 1) {
			return 0, fmt.Errorf("at k = %d, %w", k+1, ErrOrderTooLow)
		}
		if math.IsInf(beta, 1) {
			return 0, model.Invalid("MaxStep", "is needed, since at k = %d the next moments fall without limit", k)
		}
		return beta, nil
	}, nil
}

// ErrNotQuadratic says that the one-step rule has no formula, and so cannot be followed to many digits.
var ErrNotQuadratic = errors.New(
	"the next moments are no quadratic in the step size, so their best one is found only without `Digits`")

// CheckObjective returns an error unless each step can minimise an objective.
func (s Subject) CheckObjective(objective Objective, maxStep float64) error {
	switch {
	case !(maxStep >= 0):
		return model.Invalid("MaxStep", "must be positive")
	case objective != NextMSD && objective != NextMSE:
		return model.Invalid("Objective", "%s is not next, next-mse or final", model.Quote(objective))
	case objective == NextMSE && s.Model != nil && s.Model.PathTaps()[0].IsZero():
		return model.Invalid("Objective", "next-mse cannot go with a path that starts with 0, "+
			"since beta(k) then cannot move the next error: use next")
	}
	return nil
}

// updatePower is about the power that moves a weight, against which a leak is measured.
func updatePower(m model.Model) float64 {
	if m.Algorithm.IsNormalised() {
		return 1
	}
	return m.InputPower() * m.PathGain()
}

// A Course is the step sizes that a rule has chosen, and what came of them.
type Course struct {
	Steps       []float64
	Peak, Final float64 // values of the MSD
	PeakAt      int
	// Points are all that Follow visits, and last the one that it returns. They are nil beyond MostHeldPoints.
	Points []Point
}

// MostHeldPoints take some tens of megabytes.
const MostHeldPoints = 1_000_000

// Course follows a rule from k = 0.
func (s Subject) Course(ctx context.Context, p Predictor, rule Rule, iterations int) (Course, error) {
	t, err := p.Start(ctx)
	if err != nil {
		return Course{}, err
	}
	c := Course{Steps: make([]float64, 0, iterations)}
	keep := func(p Point) {
		c.Final = p.MSD
		if p.MSD > c.Peak {
			c.Peak, c.PeakAt = p.MSD, p.K
		}
		if iterations <= MostHeldPoints {
			c.Points = append(c.Points, p)
		}
	}
	last, err := s.Follow(ctx, t, rule, iterations, func(p Point) error {
		c.Steps = append(c.Steps, p.Beta)
		keep(p)
		return nil
	})
	keep(last)
	return c, err
}
