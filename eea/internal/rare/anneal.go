package rare

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"eea/eea/internal/random"
)

// Anneal takes one population down through some values of beta, which must be positive and falling.
// It returns a reading for each.
func Anneal(ctx context.Context, event Event, betas []float64, s Settings, g *random.Generator) ([]Reading, error) {
	a := annealing{population: newPopulation(event, s.Tapes, g), ctx: ctx, moves: s.Moves, stride: firstStride}
	readings := make([]Reading, len(betas))
	last := Reading{Freedom: 1}
	isAlive := a.enter(betas[0])
	top := a.beta
	for i, beta := range betas {
		for isAlive && a.beta > beta && ctx.Err() == nil {
			isAlive = a.descend(beta) && a.logZ > math.Log(s.Floor)
			if s.Progress != nil {
				descended := math.Log(a.beta/top) / math.Log(betas[len(betas)-1]/top)
				s.Progress(min(1, max(descended, a.logZ/math.Log(s.Floor))))
			}
			if !isAlive {
				last = Reading{Freedom: a.freedom(), Reached: a.beta, MetFloor: a.logZ <= math.Log(s.Floor)}
			}
		}
		if isAlive {
			last = Reading{Chance: math.Exp(a.logZ) * a.mix(), Freedom: a.freedom(), Reached: beta}
		}
		readings[i] = last
	}
	return readings, ctx.Err()
}

// An annealing is the descent of one population. Once it is cancelled, its results mean nothing.
type annealing struct {
	*population
	ctx    context.Context
	moves  int
	stride float64 // the next fall in log beta
	turn   int     // of the moves
}

const (
	firstStride = 0.03
	// A stride this short means that the chance falls to 0.
	leastStride = 1e-5
	// The loss of a step is the log of the number of tapes over their effective number, by their weights.
	// Less loss takes more steps, and the variance for the same work changes little near this.
	wantedLoss = 0.4
)

// enter raises beta until the event is common, and reports whether it ever is.
func (a *annealing) enter(beta float64) bool {
	const common, growth, mostRises = 0.2, 1.2, 400
	a.softness = a.mostSoftness()
	for rises := 0; rises < mostRises && a.ctx.Err() == nil; rises++ {
		a.playAt(beta)
		weights := a.potentials(a.softness)
		if mean := stat.Mean(weights, nil); mean >= common {
			a.beta = beta
			a.resample(weights, mean)
			a.mix()
			return true
		}
		beta *= growth
	}
	return false
}

// descend takes one step towards a lower beta, and reports whether any tape survives it.
func (a *annealing) descend(goal float64) bool {
	// Only a step that few tapes survive is taken again. To refuse one for a heavy weight would lower the estimate.
	const leastMean, shrinking, mostGrowth = 0.1, 3, 1.5
	before := a.potentials(a.softness)
	softness := a.nextSoftness()
	for a.stride > leastStride {
		beta := max(goal, a.beta*math.Exp(-a.stride))
		a.playAt(beta)
		weights := a.potentials(softness)
		floats.Div(weights, before)
		mean := stat.Mean(weights, nil)
		loss := math.Log(floats.Dot(weights, weights) / float64(len(weights)) / (mean * mean))
		taken := math.Log(a.beta / beta)
		if !(mean > leastMean) {
			a.stride = taken / shrinking
			continue
		}
		if beta > goal {
			a.stride = taken * min(mostGrowth, math.Sqrt(wantedLoss/math.Abs(loss)))
		}
		a.beta, a.softness = beta, softness
		a.resample(weights, mean)
		a.mix()
		return true
	}
	a.playAt(a.beta)
	return false
}

// mix parts the copies, and returns the mean share of tapes that have the event meanwhile.
func (a *annealing) mix() (share float64) {
	const redrawInterval = 8
	for move := 0; move < a.moves && a.ctx.Err() == nil; move++ {
		a.turn++
		if a.Choices > 0 && a.turn%redrawInterval == 0 {
			a.redraw(a.turn / redrawInterval % a.Choices)
		}
		a.stir()
		share += a.share()
	}
	return share / float64(a.moves)
}

func (a *annealing) freedom() float64 {
	if a.Choices == 0 {
		return 1
	}
	return a.redraw(0)
}
