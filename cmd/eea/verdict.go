package main

import (
	"fmt"
	"math"
	"slices"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
)

// trueBound returns that of the moments of some degree, as far as some step sizes need it.
func (j *job) trueBound(m model.Model, moment int, steps []float64) (eea.TrueBound, error) {
	a, err := eea.New(m, eea.Options{MaxMemory: j.bytes("max-memory"), Progress: j.progress.report})
	if err != nil {
		return eea.TrueBound{}, err
	}
	return a.TrueBound(j.ctx, moment, slices.Max(steps))
}

func boundValue(b eea.TrueBound) (value report.Value, standing string) {
	if b.Low == b.High {
		return report.Float(b.BetaMax, boundDigits), "exact"
	}
	return report.Float(b.BetaMax, 2), "a rough estimate"
}

// addVerdicts marks the step sizes at which the filter itself is unstable, or may be, though
// an approximation or a simulation has figures for them. The table may be nil.
func (j *job) addVerdicts(r *report.Report, table *steadyTable, steps []float64) error {
	b, err := j.trueBound(r.Model, 2, steps)
	if err != nil || slices.Max(steps) < b.Low {
		return err
	}
	if math.IsNaN(b.BetaMax) {
		r.Note("No method here has the true bound of this filter, so it may be unstable where these figures are finite. " +
			"eea simulate --divergence counts the runs that fail.")
		return nil
	}
	value, standing := boundValue(b)
	r.Add("beta_max_true", "true beta_max", value, standing)
	verb := "is"
	if slices.Max(steps) < b.High {
		verb = "may be"
	}
	r.Note(fmt.Sprintf("The filter itself %s unstable at beta = %s: the true beta_max is %v (%s). "+
		"Above it the true mean squares grow without limit, whatever figures stand here.", verb, short(slices.Max(steps)), value, standing))
	if table != nil {
		addVerdictColumn(table, steps, b)
	}
	return nil
}

func addVerdictColumn(table *steadyTable, steps []float64, b eea.TrueBound) {
	table.columns = append(table.columns, report.Columns("true_filter")...)
	for i, beta := range steps {
		table.rows[i] = append(table.rows[i], verdict(b, beta))
	}
}

func verdict(b eea.TrueBound, beta float64) report.Value {
	switch {
	case beta < b.Low || beta == 0:
		return report.Text("stable")
	case beta < b.High:
		return report.Text("uncertain")
	}
	return report.Text("unstable")
}

func (j *job) addRateVerdicts(r *report.Report, moment int, steps []float64) error {
	if moment != 2 {
		return nil
	}
	b, err := j.trueBound(r.Model, moment, steps)
	if err == nil && !math.IsNaN(b.BetaMax) && slices.Max(steps) >= b.Low {
		value, standing := boundValue(b)
		r.Add("beta_max_true", "true beta_max", value, standing)
		markRates(r, b, steps)
	}
	return err
}

// markRates says, beside the rates of an approximation, where the filter itself is unstable.
func markRates(r *report.Report, b eea.TrueBound, steps []float64) {
	switch {
	case len(steps) == 0 || slices.Max(steps) < b.Low:
	case r.Table == nil:
		r.Add("true_filter", "the filter itself", verdict(b, steps[0]), "at this step size, whatever the approximate rate says")
	default:
		rows := r.Table.Rows
		r.Table.Columns = append(r.Table.Columns, report.Columns("true_filter")...)
		r.Table.Rows = func(emit func(...report.Value) error) error {
			i := -1
			return rows(func(row ...report.Value) error {
				i++
				return emit(append(row, verdict(b, steps[i]))...)
			})
		}
	}
}
