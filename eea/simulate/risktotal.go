package simulate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// This file adds the hazards of the parts, and takes more readings where they narrow the interval most.

func mean(values []float64) float64 { return stat.Mean(values, nil) }

// logScatter returns the standard deviation of the logs of the hazards. A reading that is far below the
// mean, or 0, counts as only so far below it.
func (s *partShare) logScatter() float64 {
	const lowest = 1e-2
	least := lowest * mean(s.hazards)
	if least == 0 {
		return 0
	}
	logs := make([]float64, len(s.hazards))
	for i, hazard := range s.hazards {
		logs[i] = math.Log(max(hazard, least))
	}
	return stat.StdDev(logs, nil)
}

// variance returns that of the mean hazard. Readings are near to log-normal, and a few of those tend to
// miss the large ones, so it is at least what the scatter of their logs implies.
func (s *partShare) variance() float64 {
	average, variance := stat.MeanVariance(s.hazards, nil)
	scatter := s.logScatter()
	return max(variance, average*average*math.Expm1(scatter*scatter)) / float64(len(s.hazards))
}

// A total is the hazard of a whole run.
type total struct {
	hazard, variance float64
	doubt            float64 // the sum of the squares of the variances, each over its degrees of freedom
}

func (a *assessment) total(step int) (t total) {
	if counted := a.steps[step].counted; counted.Count > 0 {
		share := min(counted.Value(), 1-0.5/float64(counted.Trials))
		t.hazard = -math.Log1p(-share)
		t.variance = share / (1 - share) / float64(counted.Trials)
	}
	for _, p := range a.parts {
		if share := p.of(step); share != nil {
			variance := share.variance()
			t.hazard += mean(share.hazards)
			t.variance += variance
			t.doubt += variance * variance / float64(len(share.hazards)-1)
		}
	}
	return t
}

// of returns nil if the part holds nothing of a step size.
func (p *part) of(step int) *partShare {
	if at := slices.IndexFunc(p.shares, func(s *partShare) bool { return s.step == step }); at >= 0 {
		return p.shares[at]
	}
	return nil
}

// allowance raises the upper end of an interval. A population can only miss ways to diverge, and against the
// backward equation and long counts its mean has been up to an eighth too low.
const allowance = 1.13

// risk gives an interval by Student's t on the log of the hazard, with Welch's degrees of freedom.
func (a *assessment) risk(step int) Risk {
	s, t := a.steps[step], a.total(step)
	r := Risk{Beta: s.beta, Counted: a.isDecided(s)}
	switch {
	case r.Counted:
		r.Chance = s.counted.Value()
		r.Low, r.High = s.counted.Interval()
		if s.head < a.iterations {
			r.High = 1
		}
	case t.hazard < a.least:
		r.High = a.least
	default:
		const manyDegrees = 1000
		degrees := manyDegrees * 1.0
		if t.doubt > 0 {
			degrees = min(degrees, t.variance*t.variance/t.doubt)
		}
		quantile := distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile(0.975)
		factor := math.Exp(quantile * math.Sqrt(t.variance) / t.hazard)
		r.Chance = -math.Expm1(-t.hazard)
		r.Low, r.High = -math.Expm1(-t.hazard/factor), -math.Expm1(-t.hazard*factor*allowance)
	}
	return r
}

const (
	// A part that may hold this share of a hazard gets at least leastReadings.
	notable, leastReadings = 0.03, 8
	mostReadings           = 2000
	// Readings that scatter more than this in their logs have a mean that is far from normal. Their
	// tapes are too much alike, so they are taken again with more moves.
	mostScatter, moveGrowth, mostMoves = 0.9, 3, 400
)

// refine takes readings until every interval is within the tolerance.
func (a *assessment) refine(ctx context.Context, tolerance float64) error {
	for {
		var jobs []job
		foreseen := 0
		for _, p := range a.parts {
			wanted, depth := a.want(p, tolerance)
			foreseen += wanted
			// A few at a time, since a variance from few readings may be far too high.
			few := 2 + 2*ceilDiv(len(p.shares[max(0, depth-1)].hazards), 4)
			jobs = append(jobs, slices.Repeat([]job{{p, depth}}, min(wanted, max(few, leastReadings-pilotReadings)))...)
		}
		if jobs == nil {
			return nil
		}
		if err := a.read(ctx, jobs, foreseen); err != nil {
			return err
		}
		if err := a.stirMore(ctx); err != nil {
			return err
		}
	}
}

// want returns how many more readings a part needs, and of how many of its step sizes.
func (a *assessment) want(p *part, tolerance float64) (readings, depth int) {
	for i, share := range p.shares {
		if more := a.lack(share, tolerance); more > 0 {
			readings = max(readings, 2*ceilDiv(more, 2)) // an even number, to keep two cores busy
			depth = i + 1
		}
	}
	return readings, depth
}

// lack returns the readings that one step size lacks in a part.
func (a *assessment) lack(share *partShare, tolerance float64) int {
	t, r, count := a.total(share.step), a.risk(share.step), len(share.hazards)
	const nearLeast = 0.1
	if t.hazard < nearLeast*a.least || count >= mostReadings {
		return 0
	}
	if count < leastReadings && mean(share.hazards) > notable*t.hazard {
		return leastReadings - count
	}
	// The variance of the sum is least, for its cost, if each part's readings go as its scatter.
	excess := math.Log(r.High/r.Low/allowance) / (2 * math.Log1p(tolerance))
	if r.Chance == 0 || excess <= 1 || share.variance() < t.variance/float64(len(a.parts)+1) {
		return 0
	}
	return int(math.Ceil(min(float64(count)*(excess*excess-1), mostReadings)))
}

// stirMore takes the readings of a part again, with more moves, if they scatter too much.
func (a *assessment) stirMore(ctx context.Context) error {
	var stirred []*part
	for _, p := range a.parts {
		at := slices.IndexFunc(p.shares, a.isScattered)
		if at < 0 {
			continue
		}
		p.moves *= moveGrowth
		if p.moves > mostMoves {
			const format = "at beta = %g, %w: its estimates differ by a factor of %.2g"
			return fmt.Errorf(format, p.shares[at].beta, ErrRiskUnsure, math.Exp(2*p.shares[at].logScatter()))
		}
		for _, share := range p.shares[at:] {
			share.hazards, share.freedoms = nil, nil
		}
		stirred = append(stirred, p)
	}
	return a.readPilots(ctx, stirred)
}

func (a *assessment) isScattered(share *partShare) bool {
	total := a.total(share.step).hazard
	matters := total >= a.least && total < a.most && mean(share.hazards) > 3*notable*total
	return matters && len(share.hazards) >= leastReadings && share.logScatter() > mostScatter
}
