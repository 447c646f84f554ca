package eea

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"strings"

	"eea/eea/export"
	"eea/eea/internal/exact/formula"
	"eea/eea/internal/precise"
	"eea/eea/report"
	"eea/monomial"
)

func (q *inquiry) planFormulas() (work, error) {
	return q.formulas, cmp.Or(
		q.alone("Symbolic", "Compare"),
		q.planPrecise(q.analysis.precise(), precise.FormulaJob(), 0),
	)
}

func (q *inquiry) formulas(ctx context.Context) (*report.Answer, error) {
	const printable = 2000 // characters, which fill a page
	f, err := q.analysis.Formulas(ctx)
	if err != nil {
		return nil, err
	}
	answer := q.newAnswer("Steady state as a function of beta", f.Basis)
	var table coefficients
	longest := addFormulas(answer, &table, f, "", "The formulas")
	if q.truncates() {
		if err := q.addVerdicts(ctx, answer, []float64{f.BetaMax}); err != nil {
			return nil, err
		}
	}
	if longest > printable {
		series := Suggestion{Request: q.Request, change: "`Series: 4` in place of `Symbolic`"}
		series.Request.Symbolic, series.Request.Compare, series.Request.Series = false, false, 4
		const text = "They are too long to print in a paper."
		q.addAdvice(ctx, &answer.Basis, "long_formulas", text, "For their first terms in beta, run:", series)
	}
	if q.Compare {
		ia, err := q.analysis.AtOrder(0).Formulas(ctx)
		if err != nil {
			return nil, err
		}
		addFormulas(answer, &table, ia, "_ia", "Those of IA")
	}
	answer.Table = table.table(0)
	return answer, nil
}

// addFormulas returns the characters in the longer of the two.
func addFormulas(answer *report.Answer, table *coefficients, f Formulas, suffix, whose string) (longest int) {
	add := func(name string, ratio formula.Ratio) {
		above, below := ratio.Numerator.Poly(), ratio.Denominator.Poly()
		answer.Formulas = append(answer.Formulas, export.Formula{Name: name, Numerator: above, Denominator: below})
		text := fmt.Sprintf("(%v) / (%v)", above, below)
		answer.Add(name, strings.ToUpper(name)+" =", report.Text(text), "")
		table.add(name+"_numerator", ratio.Numerator.Rats())
		table.add(name+"_denominator", ratio.Denominator.Rats())
		longest = max(longest, len(text))
	}
	add("mse"+suffix, f.MSE)
	add("msd"+suffix, f.MSD)
	answer.Add("beta_max"+suffix, "", report.Float(f.BetaMax, boundDigits), "")
	answer.Note("formula_range", "%s hold for 0 < beta < beta_max = %.*g (%s). Beyond that there is no "+
		"steady state, and their values mean nothing.", whose, boundDigits, f.BetaMax, f.Method)
	return longest
}

func (q *inquiry) planSeries() (work, error) {
	return q.series, cmp.Or(
		q.alone("Series"),
		q.planPrecise(q.analysis.precise().ForSeries(q.Series), precise.SeriesJob(), 0),
	)
}

func (q *inquiry) series(ctx context.Context) (*report.Answer, error) {
	s, err := q.analysis.Series(ctx, q.Series)
	if err != nil {
		return nil, err
	}
	answer := q.newAnswer("Steady state as a series in beta", s.Basis)
	var table coefficients
	remainder := s.First + q.Series
	add := func(name string, terms []*big.Rat) {
		f := export.Formula{Name: name, Numerator: formula.InBeta(terms), Remainder: remainder}
		if s.First < 0 {
			f.Denominator = formula.InBeta([]*big.Rat{new(big.Rat), big.NewRat(1, 1)})
		}
		answer.Formulas = append(answer.Formulas, f)
		table.add(name, terms)
	}
	add("mse", s.MSE)
	add("msd", s.MSD)
	answer.Note("series_range", "The series stop before beta^%d, and hold only for small beta.", remainder)
	if !q.IA {
		ia, err := q.analysis.AtOrder(0).Series(ctx, q.Series)
		if err != nil {
			return nil, err
		}
		add("mse_ia", ia.MSE)
		add("msd_ia", ia.MSD)
		addFirstFault(answer, "mse", s.First, s.MSE, ia.MSE)
		addFirstFault(answer, "msd", s.First, s.MSD, ia.MSD)
	}
	answer.Table = table.table(s.First)
	return answer, nil
}

// addFirstFault names the first power at which IA's series differs.
func addFirstFault(answer *report.Answer, key string, first int, terms, ia []*big.Rat) {
	name := strings.ToUpper(key)
	for i := range terms {
		if terms[i].Cmp(ia[i]) != 0 {
			answer.Add(key+"_ia_wrong_at", "", report.Int(first+i), "")
			answer.Note("ia_first_fault", "IA's %s first goes wrong at beta^%d.", name, first+i)
			return
		}
	}
	answer.Add(key+"_ia_wrong_at", "", report.Missing("none"), "")
	answer.Note("ia_agrees", "IA has every one of these terms of the %s right.", name)
}

// coefficients are columns of exact numbers, with a row for each power of beta.
type coefficients struct {
	keys    []string
	columns [][]*big.Rat
	length  int
}

func (c *coefficients) add(key string, column []*big.Rat) {
	c.keys, c.columns = append(c.keys, key), append(c.columns, column)
	c.length = max(c.length, len(column))
}

// table holds them as text, which no reader of JSON will round.
func (c *coefficients) table(firstPower int) *report.Table {
	t := report.NewTable(c.length)
	t.Add("power", func(i int) report.Value { return report.Int(firstPower + i) })
	for j, column := range c.columns {
		t.Add(c.keys[j], func(i int) report.Value {
			if i >= len(column) {
				return report.Text("0")
			}
			return report.Text(monomial.FormatRat(column[i]))
		})
	}
	return t
}
