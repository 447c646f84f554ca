package simulate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"eea/eea/internal/random"
	"eea/eea/internal/rare"
	"eea/solver/machine"
)

// A part is a stretch of a run, in which one kind of window gives the hazard of several step sizes.
type part struct {
	frame
	isStart bool
	tapes   int // in a population
	moves   int // of each tape, at each step of an annealing
	shares  []*partShare
}

// A partShare is what a part holds of one step size.
type partShare struct {
	station
	step    int     // its index in the assessment
	windows float64 // in the part
	// Each population gives a hazard for the whole part, and a rare.Reading's freedom.
	hazards, freedoms []float64
	farReadings       int // that met their floor far above this step size
}

const (
	// A burst lasts one or two spans of the filter, and a run must forget its start before that.
	leadSpans, leastLead = 4, 24
	// A lead may grow to the longer of these.
	mostLeadSpans, mostLead = 16, 1024
	// A window counts this share of its lead. More would leave a burst more places to be in.
	countedShare = 4
	// stretchGrowth is the ratio of a stretch's end to its first update. The hazard falls as the filter
	// settles, and the starts of a longer stretch would miss its early part.
	stretchGrowth = 8

	// A step size under this share of the one at which annealing met its floor is safe, whatever a window
	// lacked there. That matters where runs diverge only at a cliff, as with NLMS.
	farBelow = 0.85

	tapes          = 256
	pilotReadings  = 2
	leastMoves     = 6
	spansToAddMove = 6
)

// layOut takes the first readings of every part. It doubles the lead until that is long enough.
func (a *assessment) layOut(ctx context.Context) error {
	if isSafe, err := a.screen(ctx); isSafe || err != nil {
		return err
	}
	longest := max(mostLead, mostLeadSpans*a.subject.shape().span, 2*a.lead)
	for {
		a.parts = a.newParts()
		if err := a.readPilots(ctx, a.parts); err != nil {
			return err
		}
		step := a.lastCramped()
		if step < 0 {
			return nil
		}
		a.lead *= 2
		if a.lead > longest {
			return slowDivergence{a.steps[step].beta}
		}
	}
}

// screen reports whether every step size of a long filter is far below any risk. Small populations show that
// in a sixteenth of the time. They read too low, but by far less than the risk falls over that distance.
func (a *assessment) screen(ctx context.Context) (isSafe bool, _ error) {
	const shortSpan, saving = 64, 4
	if a.subject.shape().span <= shortSpan {
		return false, nil
	}
	a.parts = a.newParts()
	for _, p := range a.parts {
		p.tapes /= saving
		p.moves /= saving
	}
	err := a.readPilots(ctx, a.parts)
	isNear := func(s *partShare) bool { return s.farReadings < pilotReadings }
	return !slices.ContainsFunc(a.parts, func(p *part) bool { return slices.ContainsFunc(p.shares, isNear) }), err
}

func (a *assessment) readPilots(ctx context.Context, parts []*part) error {
	var jobs []job
	for _, p := range parts {
		jobs = append(jobs, slices.Repeat([]job{{p, len(p.shares)}}, pilotReadings)...)
	}
	return a.read(ctx, jobs, len(jobs))
}

// A slowDivergence is too gradual for a window, at some step size and perhaps at larger ones.
type slowDivergence struct{ beta float64 }

func (s slowDivergence) Error() string {
	return fmt.Sprintf("at beta = %g, %v: a run nears its limits slowly, and not in a burst", s.beta, ErrRiskUnsure)
}

func (slowDivergence) Unwrap() error { return ErrRiskUnsure }

func (a *assessment) newParts() []*part {
	later := frame{a.lead, a.lead / countedShare}
	begun := later.lead + later.counted
	if a.iterations < 2*begun {
		begun = a.iterations
	}
	parts := []*part{a.newPart(frame{counted: begun}, func(s sized) (station, int) {
		return station{}, when(s.counted.Count == 0, begun)
	})}
	parts[0].isStart = true
	// A window that counts update k begins about this much earlier.
	early := later.lead + later.counted/2
	for first := begun; first < min(a.iterations, MostIterations); first *= stretchGrowth {
		parts = append(parts, a.newPart(later, func(s sized) (station, int) {
			end := min(first*stretchGrowth, s.head)
			return station{first: first - early, end: end - early}, when(s.counted.Count == 0, end-first)
		}))
	}
	parts = append(parts, a.newPart(later, func(s sized) (station, int) {
		rest := a.iterations - max(s.head, when(s.counted.Count == 0, begun))
		return station{first: s.head, end: s.head + min(s.head, startTimes*later.lead)}, when(!a.isDecided(s), rest)
	}))
	return slices.DeleteFunc(parts, func(p *part) bool { return p.shares == nil })
}

func when(condition bool, count int) int {
	if condition {
		return count
	}
	return 0
}

// newPart takes the step sizes that have any updates in it.
func (a *assessment) newPart(f frame, stretch func(sized) (at station, updates int)) *part {
	p := &part{frame: f, tapes: tapes, moves: leastMoves + a.subject.shape().span/spansToAddMove}
	for i, s := range a.steps {
		at, updates := stretch(s)
		at.beta = s.beta
		if updates > 0 {
			windows := float64(updates) / float64(f.counted)
			p.shares = append(p.shares, &partShare{station: at, step: i, windows: windows})
		}
	}
	return p
}

// lastCramped returns the smallest step size at which some divergence that matters depends on the state in
// which its window began, or -1. It then began earlier, from a state that may be too rare for the starts to hold.
func (a *assessment) lastCramped() (step int) {
	const leastFreedom, leastShare = 0.6, 1e-3
	step = -1
	for _, p := range a.parts {
		for _, share := range p.shares {
			total := a.total(share.step).hazard
			matters := mean(share.hazards) >= leastShare*total && total < a.most
			if matters && mean(share.freedoms) < leastFreedom {
				step = max(step, share.step)
			}
		}
	}
	return step
}

// A job is one population, which descends through the first so many of a part's step sizes.
type job struct {
	*part
	depth int
}

func (a *assessment) generator() *random.Generator {
	a.streams++
	return random.New(a.options.Seed, a.streams)
}

// read does the first of so many jobs that are foreseen, and adds their readings in order.
func (a *assessment) read(ctx context.Context, jobs []job, foreseen int) error {
	if len(jobs) == 0 {
		return nil
	}
	generators := make([]*random.Generator, len(jobs))
	for i := range jobs {
		generators[i] = a.generator()
	}
	readings := make([][]rare.Reading, len(jobs))
	var done atomic.Int64
	var worked float64 // jobs, which must never fall
	machine.Each(len(jobs), func(worker, i int) {
		var progress func(float64)
		if worker == 0 && a.options.Progress != nil { // the other workers are about as far into their jobs
			before := float64(done.Load())
			progress = func(share float64) {
				worked = max(worked, before+share*float64(machine.Workers()))
				a.options.Progress("estimating the risk", min(1, worked/float64(foreseen)))
			}
		}
		readings[i] = a.anneal(ctx, jobs[i], generators[i], progress)
		done.Add(1)
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, j := range jobs {
		for k, r := range readings[i] {
			const nearlyAll = 0.999 // an estimate can pass 1
			share := j.shares[k]
			share.hazards = append(share.hazards, -share.windows*math.Log1p(-min(r.Chance, nearlyAll)))
			if share.beta < farBelow*r.Reached {
				r.Freedom = 1
				share.farReadings += when(r.MetFloor, 1)
			}
			share.freedoms = append(share.freedoms, r.Freedom)
		}
	}
	return nil
}

// anneal returns the chances of a window, given that its run has survived so far.
func (a *assessment) anneal(ctx context.Context, j job, g *random.Generator, progress func(float64)) []rare.Reading {
	const negligible = 1e-2 // of the least risk
	settings := rare.Settings{Tapes: j.tapes, Moves: j.moves, Floor: 1, Progress: progress}
	var stations []station
	var betas []float64
	for _, share := range j.shares[:j.depth] {
		stations = append(stations, share.station)
		betas = append(betas, share.beta)
		settings.Floor = min(settings.Floor, negligible*a.least/share.windows)
	}
	var from *starts
	if !j.isStart {
		from = newStarts(ctx, a.watched, stations, g)
	}
	// The only error is the context's, which the caller checks.
	readings, _ := rare.Anneal(ctx, newBurstWindow(a.watched, j.frame, from), betas, settings, g)
	for i := 0; from != nil && i < len(readings); i++ {
		if surviving := from.surviving(i); surviving > 0 {
			readings[i].Chance /= surviving
		} else {
			readings[i].Chance = 1
		}
	}
	return readings
}
