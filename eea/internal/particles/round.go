package particles

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"eea/eea/internal/random"
	"eea/solver/machine"
)

// A round is independent populations at two step sizes, both meant to be above the bound.
// There log rho is nearly straight in log beta, whereas below it a slow mode takes over.
type round struct {
	at, gap   float64 // log beta is at for the near populations, and at + gap for the far ones
	near, far int     // how many of each
	particles int     // in each
	schedule  schedule
}

// A reading is the line through a round's values of log rho. Its lengths are in log beta.
type reading struct {
	near, far float64 // the means of log rho
	noise     float64 // the standard deviation of one population's log rho
	slope     float64
	distance  float64 // from the round down to where the line crosses 0
	scatter   float64 // half the width of a 95% interval for that
	// bias is how far too high the crossing is because the mean of a log is below the log of a
	// mean. A population's total weight has the right mean and is nearly log-normal, so its log
	// falls short by half its variance.
	bias float64
}

// above reports whether the round was above the bound, so that the line means something.
func (r reading) above() bool { return r.near > 0 && r.slope > 0 && r.slope < math.Inf(1) }

func (r round) read(logRhos []float64) reading {
	near, nearVariance := stat.MeanVariance(logRhos[:r.near], nil)
	far, farVariance := stat.MeanVariance(logRhos[r.near:], nil)
	freedom, slope := float64(r.near+r.far-2), (far-near)/r.gap
	variance := (nearVariance*float64(r.near-1) + farVariance*float64(r.far-1)) / freedom
	lever := near / (far - near)
	leverage := (1+lever)*(1+lever)/float64(r.near) + lever*lever/float64(r.far)
	return reading{
		near: near, far: far, noise: math.Sqrt(variance), slope: slope, distance: near / slope,
		scatter: distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * math.Sqrt(variance*leverage) / slope,
		bias:    variance * float64(r.schedule.measure) / 2 / slope,
	}
}

// work returns the cost of a round, in units of about a nanosecond. It is not measured, so that
// results do not depend on the machine.
func (d *dynamics) work(r round) float64 {
	before, after := d.programs(1)
	step := 20 + float64(before.products()+after.products())/4
	for _, s := range d.sources {
		step += 15 * float64(len(s.regimes))
	}
	return step * float64(r.near+r.far) * float64(r.particles) * float64(r.schedule.steps())
}

// run reads a round, and learns from it.
func (s *search) run(ctx context.Context, r round) (reading, error) {
	const excerpts = 768
	found, work := make([]measurement, r.near+r.far), s.work(r)
	var reporting sync.Mutex
	ended := 0.0
	machine.Each(len(found), func(_, i int) {
		if ctx.Err() != nil {
			return
		}
		beta := math.Exp(r.at)
		if i >= r.near {
			beta *= math.Exp(r.gap)
		}
		p := newPopulation(s.dynamics, beta, r.particles, random.New(s.Seed, s.streams+uint64(i)))
		found[i] = p.measure(ctx, r.schedule, excerpts/len(found), s.elders)
		reporting.Lock()
		defer reporting.Unlock()
		ended++
		s.report(s.spent + work*ended/float64(len(found)))
	})
	if err := ctx.Err(); err != nil {
		return reading{}, err
	}
	s.streams, s.spent, s.elders = s.streams+uint64(len(found)), s.spent+work, nil
	logRhos, observations := make([]float64, len(found)), make([][]observation, len(s.sources))
	for i, m := range found {
		logRhos[i], s.elders = m.logRho, append(s.elders, m.survivors...)
		for j, more := range m.observations {
			observations[j] = append(observations[j], more...)
		}
	}
	for j, source := range s.sources {
		if source.fit(observations[j]); ctx.Err() != nil {
			return reading{}, ctx.Err()
		}
	}
	got := r.read(logRhos)
	s.trace(r, got)
	return got, nil
}
