package sequence

import (
	"context"

	"eea/eea/simulate"
)

// MostRisk is the share of runs that may diverge under a safe sequence.
const MostRisk = 1e-3

// A Risk is the share of fresh runs that diverged within so many updates, by the limits of
// simulate.Divergence.
type Risk struct {
	simulate.Share
	Updates int
}

// aimedRisk leaves a margin. A search tries one sequence after another, and would otherwise settle on one at the
// limit whose count was lucky.
const aimedRisk = MostRisk / 2

// IsSafe reports whether the whole 95% interval lies below MostRisk, and the share itself is at most half of that.
func (r Risk) IsSafe() bool {
	_, high := r.Interval()
	return high < MostRisk && r.Value() <= aimedRisk
}

const (
	// fewestCounted runs show that a sequence is safe, if none of them diverges.
	fewestCounted = 4096
	// mostCounted runs pass all but about 1 in 1,000 sequences whose risk is a fifth of MostRisk.
	mostCounted = 32768
)

// Count returns the risk of some steps, whatever chose them, given the longest step of the one-step rule.
//
// The chance of a burst falls exponentially in 1 / beta, so a step a tenth as long adds none to speak of. The
// runs end after the last longer one, which spares them the long tail of a falling sequence.
func (p Problem) Count(ctx context.Context, steps []float64, longest float64) (Risk, error) {
	for len(steps) > 1 && steps[len(steps)-1] < longest/10 {
		steps = steps[:len(steps)-1]
	}
	b := &bench{Problem: p}
	b.begin("counting the runs that diverge", float64(withSignals(fewestCounted, 1)*len(steps)))
	return b.count(ctx, steps)
}

// count adds runs until the steps are shown to be safe, or cannot be. Its first look is short, and can
// only show that the steps are not safe.
func (b *bench) count(ctx context.Context, steps []float64) (Risk, error) {
	risk := Risk{Updates: len(steps)}
	for look, total := range []int{fewestCounted / 4, fewestCounted, 2 * fewestCounted, mostCounted / 2, mostCounted} {
		runs := total - risk.Trials
		s, err := b.open(counting+purpose(look), runs)
		if err != nil {
			return risk, err
		}
		b.spend(float64(withSignals(runs, 1) * len(steps)))
		shares, err := s.Divergence(ctx, len(steps), simulate.Sequence(steps))
		if err != nil {
			return risk, err
		}
		risk.Count += shares[0].Count
		risk.Trials = total
		low, _ := risk.Interval()
		if risk.IsSafe() || low > MostRisk || float64(risk.Count) > aimedRisk*mostCounted {
			break
		}
	}
	return risk, nil
}
