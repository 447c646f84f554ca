package simulate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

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
}

// LargestStep returns the step size whose Risk is the target, rounded down to 4 digits. Its search
// starts from a step size that is within some decades of where runs blow up.
func (s *Simulation) LargestStep(
	ctx context.Context, iterations int, tolerance, target, start float64,
) (Crossing, error) {
	if err := cmp.Or(s.CheckRisk(iterations), CheckTarget(target)); err != nil {
		return Crossing{}, err
	}
	const (
		mostRounds = 12
		near       = 3.0  // the log of the ratio of two risks between which a line is close enough
		depth      = 1e-3 // of the target, to which risks are resolved
	)
	steps, err := s.firstGrid(ctx, iterations, target, start)
	isFinal := false
	for round := 0; round < mostRounds && err == nil; round++ {
		a := s.newAssessment(iterations, depth*target, steps)
		var curve riskCurve
		if isFinal {
			curve, err = a.assess(ctx, tolerance)
		} else {
			curve, err = a.sketch(ctx)
		}
		if err != nil {
			break
		}
		upper, lower := curve.around(target)
		fall := math.Log(upper.Chance / lower.Chance)
		switch {
		case lower.Chance == 0 && lower.Beta > upper.Beta*(1-1e-3): // a cliff, as bounded input has
			return Crossing{lower, [2]float64{lower.Beta, upper.Beta}}, a.checkTrust(slices.Index(curve, lower), lower)
		case isFinal && fall <= near && lower.Chance <= target && target <= upper.Chance:
			return crossing(upper, lower, target), nil
		case lower.Chance == 0:
			steps, isFinal = between(upper.Beta, lower.Beta, 6), false
		default:
			at := func(risk float64) float64 { return stepAt(upper, lower, upper.Chance, lower.Chance, risk) }
			steps, isFinal = between(at(min(4*target, (1+target)/2)), at(target/4), 3), true
		}
	}
	return Crossing{}, cmp.Or(err, fmt.Errorf("%w: the search for the target does not settle", ErrRiskUnsure))
}

// CheckTarget returns an error unless LargestStep can seek a risk.
func CheckTarget(target float64) error {
	if !(LeastTarget <= target && target <= MostTarget) {
		return model.Invalid("Target", "is a chance from %g to %g, not %g", LeastTarget, MostTarget, target)
	}
	return nil
}

// firstGrid returns falling step sizes, from one whose runs nearly all diverge to a millionth of that.
func (s *Simulation) firstGrid(ctx context.Context, iterations int, target, beta float64) ([]float64, error) {
	const runs, mostDoublings, reach, points = 64, 60, 1e-6, 63
	a := s.newAssessment(iterations, target, nil)
	for range mostDoublings {
		share, err := a.countRuns(ctx, beta, min(iterations, leadSpans*a.lead), runs)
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
	exact := stepAt(upper, lower, upper.Chance, lower.Chance, target)
	unit := math.Pow(10, math.Floor(math.Log10(exact))-3)
	beta := model.Rounded(unit*math.Floor(exact/unit), 4).Float()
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
