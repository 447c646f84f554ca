package simulate

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

// The limits on the target of a risk.
const LeastTarget, MostTarget = 1e-14, 0.9

// A Crossing is the step size at which the risk meets a target.
type Crossing struct {
	Risk
	// Interval holds, with 95% confidence, the step size whose true risk is the target.
	Interval [2]float64
	// IsCautious says that the risk rises as a cliff somewhere in the interval, so that Beta is its lower end.
	IsCautious bool
}

// LargestStep returns the step size whose Risk is the target, rounded down to 4 digits. Its search
// starts from a step size that is within some decades of where runs blow up.
func (s *Simulation) LargestStep(
	ctx context.Context, iterations int, tolerance, target, start float64,
) (Crossing, error) {
	if err := cmp.Or(s.CheckRisk(iterations), CheckTarget(target)); err != nil {
		return Crossing{}, err
	}
	search := &targetSearch{Simulation: s, iterations: iterations, tolerance: tolerance, target: target}
	grid, err := search.firstGrid(ctx, start)
	if err != nil {
		return Crossing{}, err
	}
	search.diverging = grid[0]
	found, err := search.narrow(ctx, grid)
	if slow, isSlow := errors.AsType[slowDivergence](err); isSlow {
		return search.belowCliff(ctx, slow)
	}
	return found, err
}

type targetSearch struct {
	*Simulation
	iterations        int
	tolerance, target float64
	diverging         float64 // the least step size at which counting has passed the target
}

func (t *targetSearch) assessment(steps ...float64) *assessment {
	const below, above = 1e3, 30 // the factors from the target within which risks are resolved
	a := t.newAssessment(t.iterations, t.target/below, steps)
	a.most = min(a.most, above*t.target)
	return a
}

// narrow sketches the risks until two lie around the target, and then finds those near it in full.
func (t *targetSearch) narrow(ctx context.Context, steps []float64) (Crossing, error) {
	const (
		mostRounds = 8
		near       = 20 // the ratio of two risks between which a line is close enough
		spread     = 4  // of the risks on either side of the target
	)
	isFinal := false
	for range mostRounds {
		curve, err := t.risks(ctx, steps, isFinal)
		if err != nil {
			return Crossing{}, err
		}
		upper, lower := curve.around(t.target)
		isAround := lower.Chance <= t.target && t.target <= upper.Chance
		if isFinal && isAround && upper.Chance <= near*lower.Chance {
			return crossing(upper, lower, t.target), nil
		}
		isFinal = lower.Chance > 0 && upper.Chance > lower.Chance
		steps = between(upper.Beta, lower.Beta, 6)
		if isFinal {
			at := func(risk float64) float64 { return stepAt(upper, lower, upper.Chance, lower.Chance, risk) }
			steps = between(at(min(spread*t.target, (1+t.target)/2)), at(t.target/spread), 3)
		}
	}
	return Crossing{}, slowDivergence{steps[len(steps)-1]}
}

func (t *targetSearch) risks(ctx context.Context, steps []float64, isFinal bool) (curve riskCurve, err error) {
	a := t.assessment(steps...)
	if isFinal {
		curve, err = a.assess(ctx, t.tolerance)
	} else {
		curve, err = a.sketch(ctx)
	}
	for _, s := range a.steps {
		if low, _ := s.counted.Interval(); low > t.target {
			t.diverging = min(t.diverging, s.beta)
		}
	}
	return curve, err
}

// belowCliff returns a step size that is shown to meet the target, where those nearer to it cannot be judged.
func (t *targetSearch) belowCliff(ctx context.Context, slow slowDivergence) (Crossing, error) {
	const tries, fall = 5, 0.95
	beta := slow.beta
	for range tries {
		beta = roundedDown(fall*beta, 3)
		risks, err := t.assessment(beta).assess(ctx, t.tolerance)
		if err == nil && risks[0].High <= t.target {
			return Crossing{Risk: risks[0], Interval: [2]float64{beta, t.diverging}, IsCautious: true}, nil
		}
		if err != nil && !errors.Is(err, ErrRiskUnsure) {
			return Crossing{}, err
		}
	}
	return Crossing{}, slow
}

func roundedDown(x float64, digits int) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(x))) + 1 - digits)
	return model.Rounded(unit*math.Floor(x/unit), digits).Float()
}

// CheckTarget returns an error unless LargestStep can seek a risk.
func CheckTarget(target float64) error {
	if !(LeastTarget <= target && target <= MostTarget) {
		return model.Invalid("Target", "is a chance from %g to %g, not %g", LeastTarget, MostTarget, target)
	}
	return nil
}

// firstGrid returns falling step sizes, from one whose runs nearly all diverge to a millionth of that.
func (t *targetSearch) firstGrid(ctx context.Context, beta float64) ([]float64, error) {
	const runs, mostDoublings, reach, points = 64, 60, 1e-6, 63
	a := t.assessment()
	for range mostDoublings {
		share, err := a.countRuns(ctx, beta, min(t.iterations, leadSpans*a.lead), runs)
		if err != nil || share.Count == runs {
			return between(beta, reach*beta, points), err
		}
		beta *= 2
	}
	return nil, model.Invalid("Target", "has no step size: this filter does not diverge at any")
}

// between returns step sizes in a geometric series.
func between(first, last float64, count int) []float64 {
	return floats.LogSpan(make([]float64, count), first, last)
}

// sketch returns rough risks, with no checks.
func (a *assessment) sketch(ctx context.Context) (riskCurve, error) {
	const rough = 1
	err := a.survey(ctx, rough)
	var curve riskCurve
	for i := 0; i < len(a.steps) && err == nil; i++ {
		curve = append(curve, a.risk(i))
	}
	return curve, err
}

// A riskCurve is by falling step size.
type riskCurve []Risk

// around returns the neighbours between which the risk falls below the target for good, or else the
// two that are nearest to it.
func (c riskCurve) around(target float64) (upper, lower Risk) {
	at := len(c) - 2
	for at > 0 && c[at].Chance < target {
		at--
	}
	return c[at], c[at+1]
}

// stepAt returns the step size with some risk, on the line through two others. The cost of a burst
// goes nearly as 1 / beta, so that is straight against the log of the hazard.
func stepAt(upper, lower Risk, upperRisk, lowerRisk, risk float64) float64 {
	const reach = 3 // of an extrapolation, in gaps
	share := (logHazard(risk) - logHazard(upperRisk)) / (logHazard(lowerRisk) - logHazard(upperRisk))
	share = min(max(share, -reach), 1+reach)
	return 1 / max(1/upper.Beta+share*(1/lower.Beta-1/upper.Beta), 0.5/upper.Beta)
}

func logHazard(risk float64) float64 { return math.Log(-math.Log1p(-min(risk, 0.999))) }

func crossing(upper, lower Risk, target float64) Crossing {
	beta := roundedDown(stepAt(upper, lower, upper.Chance, lower.Chance, target), 4)
	share := (1/beta - 1/upper.Beta) / (1/lower.Beta - 1/upper.Beta)
	at := func(upperRisk, lowerRisk float64) float64 {
		return -math.Expm1(-math.Exp((1-share)*logHazard(upperRisk) + share*logHazard(lowerRisk)))
	}
	return Crossing{
		Risk: Risk{
			Beta: beta, Counted: upper.Counted && lower.Counted,
			Chance: at(upper.Chance, lower.Chance), Low: at(upper.Low, lower.Low), High: at(upper.High, lower.High),
		},
		Interval: [2]float64{
			stepAt(upper, lower, upper.High, lower.High, target),
			stepAt(upper, lower, upper.Low, lower.Low, target),
		},
	}
}
