package eea

import (
	"context"
	"slices"

	"eea/eea/internal/closure"
	"eea/eea/internal/method"
	"eea/eea/report"
)

// This file has the columns of Request.Moment, which a curve and a steady state share.

// A tapColumn has a figure for each tap.
type tapColumn struct {
	key string
	of  func(t *closure.HigherTrajectory, tap int) report.Value
}

func difference(d closure.Difference) report.Value { return defined(d.Value, d.Digits) }

// tapColumns returns those of a degree, which may be 0.
func tapColumns(degree int) (columns []tapColumn) {
	type trajectory = *closure.HigherTrajectory
	add := func(wanted bool, key string, of func(trajectory, int) report.Value) {
		if wanted {
			columns = append(columns, tapColumn{key, of})
		}
	}
	add(degree > 0, "moment", func(t trajectory, tap int) report.Value {
		return report.Float(t.Moment(tap, degree), t.Digits())
	})
	add(degree == 1, "mean_weight", func(t trajectory, tap int) report.Value { return difference(t.MeanWeight(tap)) })
	add(degree >= 3, "skewness", func(t trajectory, tap int) report.Value { return difference(t.Standardised(tap, 3)) })
	add(degree >= 4, "kurtosis", func(t trajectory, tap int) report.Value { return difference(t.Standardised(tap, 4)) })
	return columns
}

func (c tapColumn) column(taps int) report.Column {
	return report.Column{Key: c.key, Width: taps, Item: "tap"}
}

// fill overwrites a value for each tap, and returns their list.
func (c tapColumn) fill(values []report.Value, t *closure.HigherTrajectory) report.Value {
	for tap := range values {
		values[tap] = c.of(t, tap)
	}
	return report.List(values...)
}

// planHigherMoments checks that the moments of Moment and Spread can be closed.
func (q *inquiry) planHigherMoments() error {
	if q.Moment == 0 && !q.Spread {
		return nil
	}
	if err := method.CheckMoment(q.moment()); err != nil {
		return err
	}
	_, err := q.analysis.choose(method.Need{Kind: method.Equations, Moment: q.Moment, Spread: q.Spread})
	return err
}

// addHigherMoments adds the columns of Moment and Spread.
func (c *curve) addHigherMoments(ctx context.Context, degree int, spread bool) error {
	t, err := c.analysis.equations().StartHigher(ctx, degree, spread)
	if err != nil {
		return err
	}
	c.trajectory = t
	if spread {
		c.add(report.Columns("msd_std"), func(row []report.Value, _ method.Point) ([]report.Value, error) {
			return append(row, difference(t.Spread())), nil
		}, nil)
	}
	for _, column := range tapColumns(degree) {
		values := make([]report.Value, t.Taps())
		c.add([]report.Column{column.column(t.Taps())}, func(row []report.Value, _ method.Point) ([]report.Value, error) {
			return append(row, column.fill(values, t)), nil
		}, nil)
	}
	return nil
}

// addSteadyMoments adds the columns of Moment to the steady states at some step sizes, and their bound.
func (a *Analysis) addSteadyMoments(ctx context.Context, answer *report.Answer, degree int, steps []float64) error {
	limits, err := a.equations().SteadyHigher(ctx, degree)
	if err != nil {
		return err
	}
	columns := tapColumns(degree)
	unstable := report.List(slices.Repeat([]report.Value{report.Missing("unstable")}, limits.Taps())...)
	rows := make([][]report.Value, len(steps))
	for i, beta := range steps {
		rows[i] = slices.Repeat([]report.Value{unstable}, len(columns))
		if !a.subject.Settles(beta, limits.BetaMax) {
			continue
		}
		a.subject.Report("solving for the steady moments", float64(i)/float64(len(steps)))
		end, err := limits.At(ctx, beta)
		if err != nil {
			return err
		}
		for j, column := range columns {
			rows[i][j] = column.fill(make([]report.Value, limits.Taps()), end)
		}
	}
	table := answer.Table
	for j, column := range columns {
		table.Add(column.key, func(i int) report.Value { return rows[i][j] })
		table.Columns[len(table.Columns)-1] = column.column(limits.Taps())
	}
	remark := "the moments up to degree " + report.Int(degree).String() + " settle only below this"
	answer.Add("beta_max_moment", "moments' bound", report.Float(limits.BetaMax, boundDigits), remark)
	return nil
}
