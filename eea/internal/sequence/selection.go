package sequence

import (
	"context"
	"math"

	"eea/eea/model"
	"eea/eea/simulate"
)

// selectionSchedules is about how many sequences a selection compares.
const selectionSchedules = 12

// A candidate is a shape at a level of damping, and how it fared in the selection.
type candidate struct {
	shape
	level int
	score float64
	final simulate.Estimate
}

// choose returns the best of some shapes at its best damping, and the best constant step near a given one.
func (s *search) choose(
	ctx context.Context, runs panel, shapes []shape, near float64,
) (best candidate, constant float64, _ error) {
	for i, shape := range shapes {
		c, err := s.damp(ctx, runs, shape, s.score)
		if err != nil {
			return c, 0, err
		}
		if i == 0 || c.score < best.score {
			best = c
		}
	}
	byFinal := func(sketch simulate.Sketch) float64 { return safeFinal(sketch, MostRisk) }
	c, err := s.damp(ctx, runs, flat(near, len(s.knots.at)), byFinal)
	constant = model.Rounded(c.damped(c.level).values[0], constantDigits).Float()
	return best, min(constant, s.highestStep()), err
}

// damp walks from level 0 in the direction in which a shape's score falls. It walks up for as long as runs diverge.
func (s *search) damp(
	ctx context.Context, runs panel, of shape, score func(simulate.Sketch) float64,
) (candidate, error) {
	const leastGain = 1e-3 // for which it is worth lengthening the steps
	try := func(level int) (candidate, error) {
		sketches, err := s.sketch(ctx, runs, []shape{of.damped(level)})
		if err != nil {
			return candidate{shape: of}, err
		}
		return candidate{of, level, score(sketches[0]), finalOf(sketches[0])}, nil
	}
	best, err := try(0)
	for err == nil && best.level < mostAttempts-1 {
		var next candidate
		next, err = try(best.level + 1)
		if !math.IsInf(best.score, 1) && !(next.score < best.score) {
			break
		}
		best = next
	}
	for err == nil && -mostAttempts < best.level && best.level <= 0 {
		var next candidate
		next, err = try(best.level - 1)
		if !(next.score < best.score-leastGain) {
			break
		}
		best = next
	}
	return best, err
}
