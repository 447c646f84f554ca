package simulate

import (
	"context"

	"eea/eea/internal/random"
)

// forgetting returns the updates, up to the most, after which half of all runs have forgotten their start or
// have diverged. It plays the same signals to a filter and to a twin that starts elsewhere. Near its edge a
// filter forgets far more slowly than its spectrum says.
func (w watched) forgetting(ctx context.Context, beta float64, most int, g *random.Generator) (int, error) {
	const (
		forgotten = 1e-8 // of the squared distance between the twins
		lookEvery = 64   // updates, or more
	)
	size := w.subject.shape()
	seed := g.Uint64()
	var twins [2]restartableBatch
	for i := range twins {
		twins[i] = w.subject.newRestartable(w.limits.Tap)
		if err := twins[i].start(ctx, random.New(seed, 0), most, beta); err != nil {
			return 0, err
		}
	}
	for _, row := range twins[1].states() {
		g.Gaussian(row)
		for lane := range row {
			row[lane] *= w.limits.Tap / tapGain / tapGain
		}
	}
	first := distances(twins)
	marks, unused := make([]float64, size.lanes), make([]float64, size.lanes)
	k := 0
	for k < most && ctx.Err() == nil {
		updates := min(max(lookEvery, k/8), most-k)
		w.run(ctx, twins[0], beta, updates, marks)
		w.run(ctx, twins[1], beta, updates, unused)
		k += updates
		done := 0
		for lane, square := range distances(twins) {
			if marks[lane] > 0 || square <= forgotten*first[lane] {
				done++
			}
		}
		if 2*done > size.lanes {
			break
		}
	}
	return k, ctx.Err()
}

// distances returns the squared distance between the states of each run and of its twin.
func distances(twins [2]restartableBatch) []float64 {
	own, other := twins[0].states(), twins[1].states()
	squares := make([]float64, len(own[0]))
	for i, row := range own {
		for lane, x := range row {
			squares[lane] += (x - other[i][lane]) * (x - other[i][lane])
		}
	}
	return squares
}

// run makes some updates, unless it is cancelled, and marks the runs that diverge.
func (w watched) run(ctx context.Context, b batch, beta float64, updates int, marks []float64) {
	block := w.subject.shape().rows
	for k := 0; k < updates && ctx.Err() == nil; k += block {
		rows := min(block, updates-k)
		b.draw(rows)
		for row := range rows {
			w.limits.mark(marks, b, 0, b.step(0, row, beta))
		}
	}
}
