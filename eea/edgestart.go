package eea

import (
	"context"
	"math"
	"slices"

	"eea/eea/internal/edge"
	"eea/eea/model"
	"eea/eea/simulate"
)

// A rule that is not linear, such as least mean fourth, may blow up only while its error is large. One long
// run meets a single start, and so can put the edge many times too high. A model's signals give many.

const edgeStarts = 1000

// lowerToStarts lowers an edge to the least step size at which any of many short runs overflows.
func (q *inquiry) lowerToStarts(ctx context.Context, m model.Model, found *edge.Result) error {
	const mostHalvings, cuts, leastUpdates, updatesPerTap = 60, 4, 500, 10
	s, err := simulate.New(m, q.simulationOptions(edgeStarts))
	if err != nil {
		return err
	}
	fails := func(beta float64) bool {
		var curves []simulate.Curve
		if err == nil {
			curves, err = s.Curves(ctx, max(leastUpdates, updatesPerTap*m.N), simulate.Constant(beta)...)
		}
		return err == nil && curves[0].Overflowed > 0
	}
	failing := found.Edge.Beta
	for halvings := 0; halvings < mostHalvings && fails(failing/2); halvings++ {
		failing /= 2
	}
	if failing == found.Edge.Beta {
		return err
	}
	holding := failing / 2
	for range cuts {
		if middle := math.Sqrt(holding * failing); fails(middle) {
			failing = middle
		} else {
			holding = middle
		}
	}
	found.Edge.Beta, found.IsOfStarts = model.Rounded(failing, edge.Digits).Float(), true
	found.Stable = slices.DeleteFunc(found.Stable, func(t edge.Trial) bool { return t.Beta >= failing })
	return err
}
