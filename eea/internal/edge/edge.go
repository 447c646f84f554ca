// Package edge finds the step size at which a filter blows up, by playing it along its input.
//
// The edge is the least step size at which the error's power, over Window samples, passes Limit
// times the desired signal's. It needs no model of the input, and counts only the bursts that occur.
package edge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"eea/eea/filter"
	"eea/eea/model"
	"eea/solver"
)

// What counts as blowing up.
const (
	Window = 256 // samples
	Limit  = 1e4 // a gain of 40 dB
)

// Digits are the significant digits of every step size that is played.
const Digits = 3

// A NewFilter returns the filter of a model. Runs differ in the samples of a file's own sources.
type NewFilter func(m model.Model, beta float64, run int) (*filter.Filter, error)

// A Problem is a filter, and the signals that it is played along.
type Problem struct {
	Filter    model.Model
	NewFilter NewFilter
	// Signals never ends. Its first Primed samples only fill the delay lines.
	Signals Stream
	Primed  int
	Length  int64 // updates in a run

	InputPower, DesiredPower float64
	// IsPeriodic says that stable steps may lie between unstable ones, as they do for tones.
	IsPeriodic bool
	Progress   func(done float64) // may be nil
}

// LeastLength returns the updates over which a step size 2% past the edge reaches the Limit. The
// error's power then grows by about 0.08 in every N updates.
func (p Problem) LeastLength() int64 { return 120 * int64(p.Primed+len(p.Filter.PathTaps())) }

// A Result is the edge, and every run that was played to find it.
type Result struct {
	Edge   Trial   // the least step size that failed
	Stable []Trial // those below it, in rising order
	Length int64
	// IsOfStarts says that the edge was lowered to where some of many other runs fail as they start.
	IsOfStarts bool
}

// The search descends a ladder of step sizes until enough rungs in a row have held, and then cuts
// the gap below the lowest failure into three, again and again. A run above the edge ends early,
// so the rungs above it cost little. The counts do not depend on the cores, so nor does the result.
const (
	rungsAtOnce = 4
	cutsAtOnce  = 2
	cutRounds   = 4 // which leave a gap of 1% from rungs an octave apart
	reach       = 1e15
)

// Find returns the edge. Its error matches solver.ErrNeverStable if no step size is stable, and
// ErrNoEdge if all are.
func (p Problem) Find(ctx context.Context) (Result, error) {
	top := 2 * Scale(p.Filter, p.InputPower*p.Filter.PathGain())
	if p.Filter.Algorithm.IsFile() {
		return p.findForFile(ctx, top)
	}
	result, err := p.search(ctx, top)
	if err != nil || model.Equal(p.Filter.PathTaps(), p.Filter.EstimateTaps()) {
		return result, err
	}
	return p.confirm(ctx, result)
}

// Scale returns 2 / tr R, as the filter's own normalisation sees R. power is R's diagonal.
func Scale(m model.Model, power float64) float64 {
	switch a := m.Algorithm; {
	case a.Name == model.NLMS:
		return 2
	case a.IsNormalised():
		return 2 / float64(m.N)
	}
	return 2 / (float64(m.N)*power + m.Leak.Float())
}

const creeping = "the filter fails at %.3g within %d updates, at half of that within 4 times as many, " +
	"and at a sixth within 16 times. "

// confirm tells an edge from the creep of a wrong path estimate. Under that, a mode of the weights
// grows by a multiple of beta at each update, so the edge of a finite run falls as 1 / Length.
func (p Problem) confirm(ctx context.Context, first Result) (Result, error) {
	longer, longest := p, p
	longer.Length *= 4
	longest.Length *= 16
	edge := first.Edge.Beta
	if fails, err := longer.Fails(ctx, edge/2); err != nil || !fails {
		return first, err
	}
	fails, err := longest.Fails(ctx, edge/6)
	if err != nil {
		return Result{}, err
	}
	if !fails {
		return longest.search(ctx, edge/2)
	}
	if p.Filter.Algorithm.IsFile() {
		return Result{}, p.creepOfFile(edge)
	}
	const format = "%w: " + creeping + "The path's estimate is over 90 degrees out where the input has " +
		"power: mend `PathEstimate`, or %s `Leak`"
	remedy := "add"
	if !p.Filter.Leak.IsZero() {
		remedy = "raise"
	}
	return Result{}, fmt.Errorf(format, solver.ErrNeverStable, edge, p.Length, remedy)
}

// Fails reports whether the filter blows up at a step size.
func (p Problem) Fails(ctx context.Context, beta float64) (bool, error) {
	trials, err := p.Try(ctx, beta)
	return err == nil && trials[0].Failed, err
}

func (p Problem) search(ctx context.Context, top float64) (Result, error) {
	r := Result{Length: p.Length}
	if err := p.bracket(ctx, &r, top); err != nil {
		return r, err
	}
	for range cutRounds {
		high := r.Edge.Beta
		ratio := math.Pow(high/r.Stable[len(r.Stable)-1].Beta, 1.0/(cutsAtOnce+1))
		if err := p.extend(ctx, &r, ladder(high/ratio, ratio, cutsAtOnce)); err != nil {
			return r, err
		}
	}
	return r, nil
}

// bracket finds a failure, with enough stable rungs beneath it.
func (p Problem) bracket(ctx context.Context, r *Result, top float64) error {
	ratio, needed := 2.0, 2
	if p.IsPeriodic {
		ratio, needed = math.Pow(2, 0.25), 12
	}
	next := top
	for !r.Edge.Failed || len(r.Stable) < needed {
		count := rungsAtOnce
		switch {
		case next < top/reach:
			return fmt.Errorf("%w: the filter fails at every one down to %.3g", solver.ErrNeverStable, next)
		case next > top*reach:
			return fmt.Errorf("the filter hardly adapts: it holds at every step size up to %.3g", next)
		case r.Edge.Failed && len(r.Stable) > 0:
			count = min(count, needed-len(r.Stable))
		}
		if err := p.extend(ctx, r, ladder(next, ratio, count)); err != nil {
			return err
		}
		switch {
		case !r.Edge.Failed:
			next = r.Stable[len(r.Stable)-1].Beta * math.Pow(ratio, rungsAtOnce)
		case len(r.Stable) == 0:
			next = r.Edge.Beta / ratio
		default:
			next = r.Stable[0].Beta / ratio
		}
	}
	return nil
}

// ladder returns step sizes that fall from the top by a ratio, in rising order.
func ladder(top, ratio float64, count int) []float64 {
	steps := make([]float64, count)
	for i := range steps {
		steps[count-1-i] = model.Rounded(top/math.Pow(ratio, float64(i)), Digits).Float()
	}
	return steps
}

// extend plays some more step sizes, and keeps the least failure and what lies below it.
func (p Problem) extend(ctx context.Context, r *Result, steps []float64) error {
	trials, err := p.play(ctx, steps, true)
	for _, t := range trials {
		if !t.Failed {
			r.Stable = append(r.Stable, t)
		} else if !r.Edge.Failed || t.Beta < r.Edge.Beta {
			r.Edge = t
		}
	}
	r.Stable = slices.DeleteFunc(r.Stable, func(t Trial) bool { return r.Edge.Failed && t.Beta >= r.Edge.Beta })
	slices.SortFunc(r.Stable, func(a, b Trial) int { return cmp.Compare(a.Beta, b.Beta) })
	return err
}

// Trace adds stable steps over two decades below the edge, for a figure.
func (p Problem) Trace(ctx context.Context, r *Result) error {
	const count, ratio = 14, 1.39
	p.Length = r.Length
	return p.extend(ctx, r, ladder(r.Edge.Beta/ratio, ratio, count))
}
