package tune

import (
	"cmp"
	"math"
	"slices"
)

// Settling is the share of a run in which a setting may still be converging.
const Settling = 0.25

// A score is the error's energy under one setting.
type score struct {
	Setting
	// heldOut and own are those after the Settling.
	heldOut, own float64
	// harm is what the held-out error has before that, beyond the least of any smaller step. So
	// slowness at the start is forgiven, and following a talker there is not.
	harm float64
}

func (s score) total() float64 { return s.heldOut + s.harm }

// scores takes a grid whose steps fall for each filter, and leaves out those that diverged.
func scores(grid []Setting) (all []score) {
	leastEarly := map[int]float64{}
	for _, s := range slices.Backward(grid) {
		if s.Outcome == nil {
			continue
		}
		whole, late := s.Outcome.Since(0), s.Outcome.Since(Settling)
		heldOut := late.HeldOut * float64(late.Samples)
		early := whole.HeldOut*float64(whole.Samples) - heldOut
		least, known := leastEarly[s.Filter]
		if !known {
			least = math.Inf(1)
		}
		leastEarly[s.Filter] = min(least, early)
		all = append(all, score{s, heldOut, late.Error * float64(late.Samples), max(0, early-least)})
	}
	return all
}

// best returns the index of the best score.
//
// Old weights are also stale, which counts against a filter that is still converging, or that
// tracks a moving plant. What the lag costs at the least total is the doubt in the totals. Among
// settings within that doubt, the filter's own error decides. But a cost that is slight beside the
// error is a sign of a talker, whom that error would favour following.
func best(all []score) int {
	least := slices.MinFunc(all, func(a, b score) int { return cmp.Compare(a.total(), b.total()) })
	const slight = 0.05
	limit := least.total()
	if doubt := least.heldOut - least.own; doubt > slight*least.own {
		limit += doubt
	}
	chosen := -1
	for i, s := range all {
		if s.total() <= limit && (chosen < 0 || s.own < all[chosen].own) {
			chosen = i
		}
	}
	return chosen
}
