package eea

import (
	"context"
	"slices"

	"eea/eea/report"
)

func (b trueBound) value() (_ report.Value, standing string) {
	if b.low == b.high {
		return report.Float(b.betaMax, boundDigits), "exact"
	}
	return report.Float(b.betaMax, 2), "a rough estimate"
}

// addVerdicts says where the filter itself is unstable, or may be, though an approximation or
// a simulation has figures there.
func (q *inquiry) addVerdicts(ctx context.Context, answer *report.Answer, steps []float64) error {
	if len(steps) == 0 {
		return nil
	}
	largest := slices.Max(steps)
	b, err := q.analysis.trueBound(ctx, 2, largest)
	if err != nil || largest < b.low || largest == 0 {
		return err
	}
	if !b.isKnown() {
		answer.Note("true_bound_unknown", "No method here has the true bound of this filter, so it may be "+
			"unstable where these figures are finite. `Question: simulate, Divergence` counts the runs that fail.")
		return nil
	}
	value, standing := b.value()
	if m := q.filter; m != nil && m.Algorithm.HasBins() && m.Algorithm.IsNormalised() {
		standing += ", with the powers held at their means"
	}
	answer.Add("beta_max_true", "true beta_max", value, standing)
	verb := "is"
	if largest < b.high {
		verb = "may be"
	}
	answer.Note("above_true_bound", "The filter itself %s unstable at beta = %s: the true beta_max is %v (%s). "+
		"Above it the true mean squares grow without limit, whatever figures stand here.",
		verb, short(largest), value, standing)
	b.mark(answer, steps)
	return nil
}

// mark adds a verdict to each row of a table by step size, or beside the rate at one.
func (b trueBound) mark(answer *report.Answer, steps []float64) {
	verdict := func(row int) report.Value {
		switch beta := steps[row]; {
		case beta < b.low || beta == 0:
			return report.Text("stable")
		case beta < b.high:
			return report.Text("uncertain")
		}
		return report.Text("unstable")
	}
	if _, hasOneRate := answer.Fact("beta"); hasOneRate {
		const remark = "at this step size, whatever the approximate rate says"
		answer.Add("true_filter", "the filter itself", verdict(0), remark)
	} else if answer.Table != nil && answer.Table.Columns[0].Key == "beta" {
		answer.Table.Add("true_filter", verdict)
	}
}
