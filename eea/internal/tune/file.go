package tune

import (
	"context"
	"math"
)

// The best step of a recursion file may lie any distance below its edge, and it may have no edge.

// playGrid plays the grid from its top. For a file it adds grids below, until the best step size lies
// within them or the lowest does nothing.
func (p Problem) playGrid(ctx context.Context, top float64, lag int) (grid []Setting, _ error) {
	const mostGrids, fall = 8, 1e-4
	for range mostGrids {
		more := p.grid(top)
		if err := p.play(ctx, more, lag); err != nil {
			return nil, err
		}
		grid = append(grid, more...)
		if !p.Filters[0].Algorithm.IsFile() || isDeepEnough(grid) {
			break
		}
		top *= fall
	}
	return grid, nil
}

func isDeepEnough(grid []Setting) bool {
	const nothing, helpful = 0.01, 0.5 // dB
	lowest := grid[len(grid)-1]
	if lowest.Outcome == nil {
		return false
	}
	best := ranked(grid)[0]
	isWithin := best.Beta > lowest.Beta && best.Outcome.Settled().HeldOutAttenuation() > helpful
	return isWithin || math.Abs(lowest.Outcome.Since(0).Attenuation()) < nothing
}
