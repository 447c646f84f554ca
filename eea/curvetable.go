package eea

import (
	"cmp"
	"context"
	"math"

	"eea/eea/internal/method"
	"eea/eea/report"
)

// A curve is the answer for a rule, made row by row. Its parts each add columns and facts.
type curve struct {
	*report.Answer
	analysis   *Analysis
	rule       Rule
	trajectory method.Trajectory
	// followed, if set, is the curve as a method.Course holds it, so that it is not followed again.
	followed []method.Point
	cells    []cells
	endings  []func(last method.Point)
}

// cells appends a part's values at a point to its row.
type cells func(row []report.Value, p method.Point) ([]report.Value, error)

func curveValue(x float64) report.Value { return report.Float(x, method.CurveDigits) }

func curveColumns() []report.Column { return report.Columns("k", "beta", "mse", "msd") }

// newCurve returns the curve of a rule, at the order that AutoOrder chooses if it is set.
func (q *inquiry) newCurve(ctx context.Context, title string, rule Rule, iterations int) (*curve, error) {
	settled, err := q.settle(func(a *Analysis) ([]float64, error) {
		if !q.AutoOrder {
			return nil, nil
		}
		return sampleCurve(ctx, a, rule, iterations)
	})
	if err != nil {
		return nil, err
	}
	a := settled.analysis
	m, err := a.predictor(method.Curve)
	if err != nil {
		return nil, err
	}
	c := &curve{Answer: q.newAnswer(title, a.basisOf(m)), analysis: a, rule: rule}
	c.Table = &report.Table{Columns: curveColumns(), Length: iterations}
	c.Table.Rows = func(emit func(...report.Value) error) error {
		err := c.rows(ctx, emit)
		settled.addTo(c.Answer)
		addWiener(c.Answer)
		return err
	}
	return c, nil
}

// sampleCurve returns the figures by which two orders are compared.
func sampleCurve(ctx context.Context, a *Analysis, rule Rule, iterations int) (figures []float64, _ error) {
	const mostSamples = 10_000
	t, err := a.start(ctx)
	if err != nil {
		return nil, err
	}
	last, err := a.subject.Follow(ctx, t, rule, iterations, func(p method.Point) error {
		if p.K%(1+iterations/mostSamples) == 0 {
			figures = append(figures, p.MSE, p.MSD)
		}
		return nil
	})
	return append(figures, last.MSD), err
}

// add adds a part, which may lack cells or an ending.
func (c *curve) add(columns []report.Column, values cells, ending func(last method.Point)) {
	c.Table.Columns = append(c.Table.Columns, columns...)
	if values != nil {
		c.cells = append(c.cells, values)
	}
	if ending != nil {
		c.endings = append(c.endings, ending)
	}
}

// start closes the moments, unless a part has, so that a refusal comes before any output.
func (c *curve) start(ctx context.Context) (err error) {
	if c.trajectory == nil {
		c.trajectory, err = c.analysis.start(ctx)
	}
	return err
}

func (c *curve) eachPoint(ctx context.Context, visit func(method.Point) error) (last method.Point, err error) {
	if c.followed == nil {
		return c.analysis.subject.Follow(ctx, c.trajectory, c.rule, c.Table.Length, visit)
	}
	for _, p := range c.followed[:c.Table.Length] {
		if err := cmp.Or(ctx.Err(), visit(p)); err != nil {
			return p, err
		}
	}
	return c.followed[c.Table.Length], nil
}

func (c *curve) rows(ctx context.Context, emit func(...report.Value) error) error {
	const usualDigits = 7 // as text shows
	row := make([]report.Value, 0, len(c.Table.Columns))
	overflow := -1
	last, err := c.eachPoint(ctx, func(p method.Point) error {
		if overflow < 0 && math.IsInf(p.MSE+p.MSD, 1) {
			overflow = p.K
		}
		if overflow >= 0 {
			p.MSE, p.MSD = math.Inf(1), math.Inf(1)
		}
		row = append(row[:0], report.Int(p.K), whole(p.Beta), defined(p.MSE, p.MSEDigits), defined(p.MSD, p.Digits))
		return c.emitRow(emit, row, p)
	})
	if err != nil {
		return err
	}
	c.Add("final_msd", "final MSD", defined(last.MSD, last.Digits), "")
	if last.Digits < usualDigits {
		c.Note("few_digits", "One update removes nearly all of the error, and rounding leaves few digits of "+
			"the rest. For all of them, add `Digits: 12`.")
	} else if last.MSEDigits < usualDigits {
		noteCancelledMSE(c.Answer)
	}
	c.end(last)
	if overflow >= 0 {
		c.Note("overflow", "The filter is unstable, and its moments overflow at k = %d. "+
			"`Question: stability` gives the bound on the step size.", overflow)
	}
	return nil
}

// emitRow completes a row with each part's values.
func (c *curve) emitRow(emit func(...report.Value) error, row []report.Value, p method.Point) (err error) {
	for _, values := range c.cells {
		if row, err = values(row, p); err != nil {
			return err
		}
	}
	return emit(row...)
}

func (c *curve) end(last method.Point) {
	for _, ending := range c.endings {
		ending(last)
	}
}

// addBeside adds what another method makes of the same step sizes.
func (c *curve) addBeside(ctx context.Context, other *Analysis, suffix, label string) error {
	t, err := other.start(ctx)
	peak := 0.0
	values := func(row []report.Value, p method.Point) ([]report.Value, error) {
		row = append(row, curveValue(t.MSE(p.Beta)), curveValue(t.MSD()))
		peak = max(peak, t.MSD())
		t.Advance(p.Beta)
		return row, nil
	}
	c.add(report.Columns("mse"+suffix, "msd"+suffix), values, func(method.Point) {
		remark := "with a peak of " + curveValue(max(peak, t.MSD())).String()
		c.Add("final_msd"+suffix, label, curveValue(t.MSD()), remark)
	})
	return err
}

// preciseCurve is the answer for a rule, to many digits.
func (q *inquiry) preciseCurve(
	ctx context.Context, title string, rule PreciseRule, iterations int,
) (*report.Answer, error) {
	c, err := q.analysis.PreciseCurve(ctx, q.Digits, rule, iterations)
	if err != nil {
		return nil, err
	}
	answer := q.newAnswer(title, c.Basis)
	answer.Table = &report.Table{Columns: curveColumns(), Length: iterations}
	answer.Table.Rows = func(emit func(...report.Value) error) error {
		final, err := c.Follow(ctx, func(p PrecisePoint) error {
			return emit(report.Int(p.K), decimal(p.Beta, ""), decimal(p.MSE, "overflow"), decimal(p.MSD, "overflow"))
		})
		answer.Add("final_msd", "final MSD", decimal(final, "overflow"), "")
		return err
	}
	return answer, nil
}
