package main

import (
	"fmt"
	"math"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
)

// A curve is the report of a rule, streamed row by row. Its parts each add columns and facts.
type curve struct {
	*report.Report
	job        *job
	analysis   *eea.Analysis
	rule       eea.Rule
	trajectory eea.Trajectory
	cells      []cells
	endings    []func()
}

// cells appends a part's values at a point to its row.
type cells func(row []report.Value, p eea.Point) ([]report.Value, error)

func curveValue(x float64) report.Value { return report.Float(x, curveDigits) }

// resolved is a value that may have no digits that are right.
func resolved(x float64, digits int) report.Value {
	if digits == 0 {
		return report.Missing("undefined")
	}
	return report.Float(x, digits)
}

// newCurve returns the curve of a rule, at the order that --order auto chooses if it is given.
func (j *job) newCurve(title string, m model.Model, a *eea.Analysis, rule eea.Rule, iterations int) (*curve, error) {
	a, addOrder, err := j.settle(a, func(a *eea.Analysis) (figures []float64, err error) {
		if !j.autoOrder() {
			return nil, nil
		}
		t, err := a.Start(j.ctx)
		if err != nil {
			return nil, err
		}
		err = a.Follow(j.ctx, t, rule, iterations, func(p eea.Point) error {
			if p.K%(1+iterations/10_000) == 0 {
				figures = append(figures, p.MSE, p.MSD)
			}
			return nil
		})
		return append(figures, t.MSD()), err
	})
	if err != nil {
		return nil, err
	}
	c := &curve{Report: j.analysisReport(title, m, a.Options()), job: j, analysis: a, rule: rule}
	c.Table = &report.Table{Columns: report.Columns("k", "beta", "mse", "msd"), Length: iterations}
	c.Table.Rows = func(emit func(...report.Value) error) error {
		err := c.rows(emit)
		addOrder(c.Report)
		addWiener(c.Report)
		return err
	}
	return c, nil
}

// add adds a part, which may lack cells or an ending.
func (c *curve) add(columns []report.Column, values cells, ending func()) {
	c.Table.Columns = append(c.Table.Columns, columns...)
	if values != nil {
		c.cells = append(c.cells, values)
	}
	if ending != nil {
		c.endings = append(c.endings, ending)
	}
}

// start closes the moments, unless a part has, so that a refusal comes before any output.
func (c *curve) start() (err error) {
	if c.trajectory == nil {
		c.trajectory, err = c.analysis.Start(c.job.ctx)
	}
	return err
}

func (c *curve) rows(emit func(...report.Value) error) error {
	var row []report.Value
	var last eea.Point
	overflow := -1
	err := c.analysis.Follow(c.job.ctx, c.trajectory, c.rule, c.Table.Length, func(p eea.Point) (err error) {
		if overflow < 0 && math.IsInf(p.MSE+p.MSD, 1) {
			overflow = p.K
		}
		if overflow >= 0 {
			p.MSE, p.MSD = math.Inf(1), math.Inf(1)
		}
		last = p
		row = append(row[:0], report.Int(p.K), report.Float(p.Beta, report.AllDigits), resolved(p.MSE, p.Digits), resolved(p.MSD, p.Digits))
		for _, values := range c.cells {
			if row, err = values(row, p); err != nil {
				return err
			}
		}
		return emit(row...)
	})
	digits := last.DigitsAfter(c.trajectory.MSD())
	c.Add("final_msd", "final MSD", resolved(c.trajectory.MSD(), digits), "")
	if digits < 7 {
		c.Note("One update removes nearly all of the error, and rounding leaves few digits of the rest. For all of them, add --digits 12.")
	}
	for _, ending := range c.endings {
		ending()
	}
	if overflow >= 0 {
		c.Note(fmt.Sprintf("The filter is unstable, and its moments overflow at k = %d. eea stability gives the bound on the step size.", overflow))
	}
	return err
}

// addBeside adds what another method makes of the same step sizes.
func (c *curve) addBeside(other *eea.Analysis, suffix, label string) error {
	t, err := other.Start(c.job.ctx)
	peak := 0.0
	c.add(report.Columns("mse"+suffix, "msd"+suffix), func(row []report.Value, p eea.Point) ([]report.Value, error) {
		row, peak = append(row, curveValue(t.MSE(p.Beta)), curveValue(t.MSD())), max(peak, t.MSD())
		t.Advance(p.Beta)
		return row, nil
	}, func() {
		c.Add("final_msd"+suffix, label, curveValue(t.MSD()), "with a peak of "+curveValue(max(peak, t.MSD())).String())
	})
	return err
}

// addHigherMoments adds the columns of --moment and --spread.
func (c *curve) addHigherMoments(degree int, spread bool) error {
	t, err := c.analysis.StartHigher(c.job.ctx, degree, spread)
	if err != nil {
		return err
	}
	c.trajectory = t
	difference := func(d eea.Difference) report.Value { return resolved(d.Value, d.Digits) }
	if spread {
		c.add(report.Columns("msd_std"), func(row []report.Value, _ eea.Point) ([]report.Value, error) {
			return append(row, difference(t.Spread())), nil
		}, nil)
	}
	forTaps := func(key string, of func(tap int) report.Value) {
		values := make([]report.Value, c.Model.N)
		c.add([]report.Column{{Key: key, Width: len(values), Item: "tap"}}, func(row []report.Value, _ eea.Point) ([]report.Value, error) {
			for tap := range values {
				values[tap] = of(tap)
			}
			return append(row, report.List(values...)), nil
		}, nil)
	}
	if degree > 0 {
		forTaps("moment", func(tap int) report.Value { return curveValue(t.Moment(tap, degree)) })
	}
	if degree == 1 {
		forTaps("mean_weight", func(tap int) report.Value { return difference(t.MeanWeight(tap)) })
	}
	if degree >= 3 {
		forTaps("skewness", func(tap int) report.Value { return difference(t.Standardised(tap, 3)) })
	}
	if degree >= 4 {
		forTaps("kurtosis", func(tap int) report.Value { return difference(t.Standardised(tap, 4)) })
	}
	return nil
}
