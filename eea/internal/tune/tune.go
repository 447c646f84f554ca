// Package tune chooses a filter's step size and eps, by playing a grid of them along its signals.
// It takes the setting with the least held-out error that keeps to about half of its edge.
package tune

import (
	"context"
	"errors"
	"slices"

	"eea/eea/filter"
	"eea/eea/internal/edge"
	"eea/eea/model"
	"eea/eea/recording"
)

// A Problem is some filters, which differ only in eps, and the signals on which they are judged.
type Problem struct {
	Filters   []model.Model // the least eps first
	NewFilter func(model.Model, float64) (*filter.Filter, error)
	// FindEdge returns the edge of one of the filters on this input.
	FindEdge func(context.Context, model.Model) (edge.Result, error)

	// Each run has Primed samples that only fill the delay lines, and then at least Samples more.
	Runs    []edge.Stream
	Primed  int
	Samples int64
	Peak    float64 // of the desired signal
	Lag     int     // of the held-out weights

	Progress func(done float64) // may be nil
}

// A Setting is a point of the grid, and what it achieved.
type Setting struct {
	Filter  int // its index in the problem
	Beta    float64
	Outcome *recording.Outcome // nil if the filter diverged
}

// A Result is the chosen setting, with its edge, and the whole grid.
type Result struct {
	Setting
	Edge edge.Result // zero under the guard, which hides it
	Grid []Setting
}

// ErrNoSetting says that the filter diverged, or came too near its edge, all over the grid.
var ErrNoSetting = errors.New("no step size on the grid is safe on these signals")

// mostShare of the edge may be taken. It lets NLMS, whose edge is about 2, have a step of 1.
const mostShare = 0.55

// Solve returns the best setting.
func (p Problem) Solve(ctx context.Context) (Result, error) {
	edges := edgeBook{p, map[int]edge.Result{}}
	top, err := edges.top(ctx)
	if err != nil {
		return Result{}, err
	}
	grid := p.grid(top)
	if err := p.play(ctx, grid); err != nil {
		return Result{}, err
	}
	for left := scores(grid); len(left) > 0; {
		at := best(left)
		s := left[at].Setting
		if p.isGuarded() {
			return Result{Setting: s, Grid: grid}, nil
		}
		found, err := edges.of(ctx, s.Filter)
		if err != nil || s.Beta <= mostShare*found.Edge.Beta {
			return Result{s, found, grid}, err
		}
		left = slices.Delete(left, at, at+1)
	}
	return Result{}, ErrNoSetting
}

func (p Problem) isGuarded() bool { return p.Filters[0].Algorithm.Guard == model.GuardOn }

// An edgeBook finds each filter's edge once, and only if it is needed.
type edgeBook struct {
	Problem
	found map[int]edge.Result
}

func (b edgeBook) of(ctx context.Context, index int) (_ edge.Result, err error) {
	if _, known := b.found[index]; !known {
		b.found[index], err = b.FindEdge(ctx, b.Filters[index])
	}
	return b.found[index], err
}

// top returns the grid's largest step size. At 1, NLMS removes the whole of each error.
func (b edgeBook) top(ctx context.Context) (float64, error) {
	m := b.Filters[0]
	switch {
	case m.Algorithm.Name == model.NLMS && !m.HasPath():
		return 1, nil
	case b.isGuarded() && !m.HasPath():
		return 2 * recording.SafeStep(m), nil
	}
	index := 0
	if m.Algorithm.HasBins() { // its edge is far the highest at the greatest eps, which tames onsets
		index = len(b.Filters) - 1
	}
	found, err := b.of(ctx, index)
	return found.Edge.Beta / 2, err
}

func (p Problem) grid(top float64) (grid []Setting) {
	const digits = 2
	shares := []float64{1, 0.5, 0.2, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003}
	for index := range p.Filters {
		for _, share := range shares {
			grid = append(grid, Setting{Filter: index, Beta: model.Rounded(share*top, digits).Float()})
		}
	}
	return grid
}
