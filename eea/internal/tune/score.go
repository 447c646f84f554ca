package tune

import (
	"cmp"
	"math"
	"slices"
)

// A score is the energy by which a setting is judged.
type score struct {
	Setting
	energy float64
}

// ranked takes a grid whose steps fall for each filter. It returns the settings that did not
// diverge, the best first.
//
// A score is the held-out error once the filter has had time to settle, and what that error had
// before then beyond the least of any smaller step. So slowness at the start is forgiven, and
// following a talker there is not.
func ranked(grid []Setting) (all []score) {
	leastEarly := map[int]float64{}
	for _, s := range slices.Backward(grid) {
		if s.Outcome == nil {
			continue
		}
		whole, settled := s.Outcome.Since(0), s.Outcome.Settled()
		late := settled.HeldOut * float64(settled.Samples)
		early := whole.HeldOut*float64(whole.Samples) - late
		least, known := leastEarly[s.Filter]
		if !known {
			least = math.Inf(1)
		}
		leastEarly[s.Filter] = min(least, early)
		all = append(all, score{s, late + max(0, early-least)})
	}
	slices.SortStableFunc(all, func(a, b score) int { return cmp.Compare(a.energy, b.energy) })
	return all
}

// isStale reports whether the age of the weights accounts for a clear part of the held-out error.
func (s Setting) isStale() bool {
	settled := s.Outcome.Settled()
	return settled.HeldOut > (1+staleShare)*settled.Error
}
