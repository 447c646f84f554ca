package tune

import (
	"context"
	"slices"

	"eea/eea/filter"
	"eea/eea/recording"
	"eea/solver/machine"
)

// A player takes one setting through the runs.
type player struct {
	*Setting
	tally  *recording.Tally
	filter *filter.Filter
	err    error
}

// play sets the outcome of each setting that does not diverge.
func (p Problem) play(ctx context.Context, grid []Setting, lag int) (err error) {
	players := make([]*player, len(grid))
	for i := range grid {
		players[i] = &player{Setting: &grid[i], tally: recording.NewTally(p.Samples, p.Peak)}
	}
	for run := range p.Runs {
		for _, each := range players {
			if each.filter, err = p.NewFilter(p.Filters[each.Filter], each.Beta, run); err != nil {
				return err
			}
			each.tally.Start(each.filter, lag)
		}
		if err := p.playRun(ctx, run, players); err != nil {
			return err
		}
	}
	for _, each := range players {
		if each.err == nil {
			each.Outcome, each.err = each.tally.Outcome()
		}
	}
	return nil
}

// playRun takes all the players through each block in turn, so that the signals are read once.
func (p Problem) playRun(ctx context.Context, run int, players []*player) error {
	unused := make([][]float64, machine.Workers()) // takes the outputs and the errors
	played := int64(run) * p.Samples
	return p.Runs[run].Take(ctx, p.Primed, p.Samples, func(primer, b filter.Block) error {
		machine.Each(len(players), func(worker, i int) {
			if each := players[i]; each.err == nil {
				_, errors := each.filter.Latest()
				values := len(b.X) * len(errors)
				unused[worker] = slices.Grow(unused[worker][:0], values)[:values]
				each.filter.PrimeBlock(primer)
				each.err = each.tally.Play(ctx, b, unused[worker], unused[worker])
			}
		})
		played += int64(len(b.X))
		if p.Progress != nil {
			p.Progress(float64(played) / float64(p.Samples) / float64(len(p.Runs)))
		}
		return nil
	})
}
