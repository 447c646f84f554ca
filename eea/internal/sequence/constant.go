package sequence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
	"eea/eea/simulate"
)

// The constant steps that a sweep tries: a coarse grid in octaves, and a fine one about its best.
const (
	coarseSteps = 20
	fineSteps   = 11
	sweptSteps  = coarseSteps + fineSteps
)

// A sweep is what constant steps do.
type sweep struct {
	best     float64   // for the last MSD, of those under which no run diverged
	peak     float64   // of its MSD
	envelope []float64 // the best for the MSD at each of the panel's times
}

// constantDigits are as many as tell constant steps apart.
const constantDigits = 3

// grid returns steps that fall from the top by a ratio, none above MaxStep.
func (p Problem) grid(top, ratio float64, count int) []float64 {
	steps := make([]float64, count)
	for i := range steps {
		steps[i] = min(p.highestStep(), model.Rounded(top/math.Pow(ratio, float64(i)), constantDigits).Float())
	}
	return steps
}

// safeFinal returns the logarithm of the last MSD, or +Inf if more than a share of the runs diverged.
func safeFinal(s simulate.Sketch, allowed float64) float64 {
	if s.Diverged.Value() > allowed {
		return math.Inf(1)
	}
	return level(finalOf(s))
}

// leastFinal returns the index of the least last MSD under which no run diverged, or else the last index.
func leastFinal(sketches []simulate.Sketch) int {
	best, least := len(sketches)-1, math.Inf(1)
	for i, s := range sketches {
		if msd := safeFinal(s, 0); msd < least {
			best, least = i, msd
		}
	}
	return best
}

// level returns the logarithm of a mean raised by its standard error. Where bursts begin, that rises before the
// mean does, and a mean of few runs is too low.
func level(e simulate.Estimate) float64 {
	return math.Log(e.Mean + e.Stderr + math.SmallestNonzeroFloat64)
}

func (p panel) sweep(ctx context.Context, scale float64) (sweep, error) {
	const mostMoves = 3 // of the coarse grid, when the best lies at one of its ends
	top := min(2*scale, p.highestStep())
	var steps []float64
	var sketches []simulate.Sketch
	var best int
	for range 1 + mostMoves {
		var err error
		steps = p.grid(top, 2, coarseSteps)
		if sketches, err = p.sketches(ctx, simulate.Constant(steps...)); err != nil {
			return sweep{}, err
		}
		best = leastFinal(sketches)
		const move = 1 << (coarseSteps - 4) // so that the grids overlap
		switch {
		case best == 0 && top < p.highestStep():
			top = min(top*move, p.highestStep())
		case best == coarseSteps-1:
			top /= move
		default:
			return p.refine(ctx, steps[best], envelopeOf(steps, sketches))
		}
		p.wanted += p.work(withSignals(p.runs, coarseSteps))
	}
	return p.refine(ctx, steps[best], envelopeOf(steps, sketches))
}

func (p panel) refine(ctx context.Context, coarse float64, envelope []float64) (sweep, error) {
	ratio := math.Pow(4, 1.0/(fineSteps+1))
	steps := p.grid(2*coarse/ratio, ratio, fineSteps)
	sketches, err := p.sketches(ctx, simulate.Constant(steps...))
	if err != nil {
		return sweep{}, err
	}
	best := leastFinal(sketches)
	return sweep{steps[best], peakOf(sketches[best].MSD), envelope}, nil
}

func envelopeOf(steps []float64, sketches []simulate.Sketch) []float64 {
	envelope := make([]float64, len(sketches[0].MSD))
	column := make([]float64, len(steps))
	for time := range envelope {
		for i, s := range sketches {
			column[i] = level(s.MSD[time])
		}
		envelope[time] = steps[floats.MinIdx(column)]
	}
	// One update says little, and under a delay nothing.
	envelope[0] = slices.Max(envelope[min(1, len(envelope)-1):])
	return envelope
}

// estimateConstant finds the best constant on a few runs, and its MSD on fresh ones.
func (p Problem) estimateConstant(ctx context.Context) (Constant, error) {
	const searched = 256
	b := &bench{Problem: p}
	runs := withSignals(searched, coarseSteps) + withSignals(searched, fineSteps) + withSignals(usualShown, 1)
	b.begin("finding the best constant step", b.work(runs))
	fresh, err := b.open(showing, usualShown)
	if err != nil {
		return Constant{}, err
	}
	end := []int{p.Iterations}
	few, err := b.newPanel(searching, searched, end)
	if err != nil {
		return Constant{}, err
	}
	swept, err := few.sweep(ctx, fresh.StepScale())
	if err != nil {
		return Constant{}, err
	}
	sketches, err := panel{b, fresh.NewSurvey(end), usualShown}.sketches(ctx, simulate.Constant(swept.best))
	if err != nil {
		return Constant{}, err
	}
	return Constant{Beta: swept.best, MSD: finalOf(sketches[0])}, nil
}
