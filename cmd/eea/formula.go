package main

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/exact/formula"
	"eea/eea/export"
	"eea/eea/report"
	"eea/monomial"
)

func symbolicFlag() cli.Flag {
	return toggle(ownFlags, "symbolic", "in place of --beta, give the MSE and the MSD as exact ratios of polynomials in beta")
}

func seriesFlag() cli.Flag {
	return option(ownFlags, "series", "in place of --beta, give the first `n` terms of their series in beta, beside IA's")
}

func certifyFlag() cli.Flag {
	return toggle(ownFlags, "certify", "prove in exact arithmetic that beta_max lies between two rationals")
}

func formulaFormats() []string { return []string{"latex", "sympy", "matlab"} }

func steadyFormulas(j *job) error {
	if j.has("series") {
		return steadySeries(j)
	}
	m, a := j.exactAnalysis("symbolic", "compare")
	out := j.output(formulaFormats()...)
	if j.err != nil {
		return j.err
	}
	r, table := j.analysisReport("Steady state as a function of beta", m, a.Options()), coefficients{}
	const readable = 2000 // characters
	var formulas []export.Formula
	var long bool
	add := func(a *eea.Analysis, suffix, whose string) error {
		f, err := a.Formulas(j.ctx)
		if err != nil {
			return instead(err, "symbolic", "for the first terms in beta, run: "+j.commandLine("symbolic", "compare")+" --series 3")
		}
		for i, ratio := range []formula.Ratio{f.MSE, f.MSD} {
			name := meanSquareKeys()[i] + suffix
			above, below := ratio.Numerator.Poly(), ratio.Denominator.Poly()
			formulas = append(formulas, export.Formula{Name: name, Numerator: above, Denominator: below})
			text := fmt.Sprintf("(%v) / (%v)", above, below)
			if long = len(text) > readable; long && out.terminal && out.format == "text" {
				text = fmt.Sprintf("a ratio of degrees %d and %d, in %d characters: add -o FILE to see it", len(ratio.Numerator.Rats())-1, len(ratio.Denominator.Rats())-1, len(text))
			}
			r.Add(name, when(out.format == "text", strings.ToUpper(name)+" ="), report.Text(text), "")
			table.add(name+"_numerator", ratio.Numerator.Rats())
			table.add(name+"_denominator", ratio.Denominator.Rats())
		}
		r.Add("beta_max"+suffix, "", report.Float(f.BetaMax, boundDigits), "")
		r.Note(fmt.Sprintf("%s hold for 0 < beta < beta_max = %.*g (%s). Beyond that there is no steady state, and their values mean nothing.",
			whose, boundDigits, f.BetaMax, a.Options().Method()))
		if suffix == "" && r.Method != "exact" {
			return j.addVerdicts(r, nil, []float64{f.BetaMax})
		}
		return nil
	}
	err := add(a, "", "The formulas")
	if long {
		r.Note("They are too long to print in a paper. For their first terms in beta, run:\n  " + j.commandLine("symbolic", "compare", "output", "o") + " --series 4")
	}
	if err == nil && j.on("compare") {
		err = add(a.AtOrder(0), "_ia", "Those of IA")
	}
	if err != nil {
		return err
	}
	if out.format != "text" {
		r.Table = table.table(0)
	}
	return j.writeFormulas(out, r, formulas)
}

func meanSquareKeys() []string { return []string{"mse", "msd"} }

func steadySeries(j *job) error {
	m, a := j.exactAnalysis("series")
	n, out := j.count("series", 0, 1, eea.MostTerms), j.output(formulaFormats()...)
	if j.err != nil {
		return j.err
	}
	s, err := a.Series(j.ctx, n)
	if err != nil {
		return instead(err, "series", "fewer terms reach longer filters")
	}
	r, table := j.analysisReport("Steady state as a series in beta", m, a.Options()), coefficients{}
	var formulas []export.Formula
	add := func(s eea.Series, suffix string) {
		for i, terms := range [][]*big.Rat{s.MSE, s.MSD} {
			f := export.Formula{Name: meanSquareKeys()[i] + suffix, Numerator: formula.InBeta(terms), Remainder: s.First + n}
			if s.First < 0 {
				f.Denominator = formula.InBeta([]*big.Rat{new(big.Rat), big.NewRat(1, 1)})
			}
			formulas = append(formulas, f)
			table.add(f.Name, terms)
		}
	}
	add(s, "")
	r.Note(fmt.Sprintf("The series stop before beta^%d, and hold only for small beta.", s.First+n))
	if !a.Options().IA {
		ia, err := a.AtOrder(0).Series(j.ctx, n)
		if err != nil {
			return err
		}
		add(ia, "_ia")
		addFirstFault(r, "mse", s.First, s.MSE, ia.MSE)
		addFirstFault(r, "msd", s.First, s.MSD, ia.MSD)
	}
	r.Table = table.table(s.First)
	return j.writeFormulas(out, r, formulas)
}

// addFirstFault names the first power at which IA's series differs.
func addFirstFault(r *report.Report, key string, first int, terms, ia []*big.Rat) {
	power, note := report.Missing("none"), "IA has every one of these terms of the "+strings.ToUpper(key)+" right."
	for i := range terms {
		if terms[i].Cmp(ia[i]) != 0 {
			power, note = report.Int(first+i), fmt.Sprintf("IA's %s first goes wrong at beta^%d.", strings.ToUpper(key), first+i)
			break
		}
	}
	r.Add(key+"_ia_wrong_at", "", power, "")
	r.Note(note)
}

// coefficients are columns of exact numbers, with a row for each power of beta.
type coefficients struct {
	keys    []string
	columns [][]*big.Rat
}

func (c *coefficients) add(key string, column []*big.Rat) {
	c.keys, c.columns = append(c.keys, key), append(c.columns, column)
}

// table holds them as text, which no reader of JSON will round.
func (c *coefficients) table(firstPower int) *report.Table {
	rows := make([][]report.Value, len(slices.MaxFunc(c.columns, func(a, b []*big.Rat) int { return len(a) - len(b) })))
	for i := range rows {
		rows[i] = []report.Value{report.Int(firstPower + i)}
		for _, column := range c.columns {
			text := "0"
			if i < len(column) {
				text = monomial.FormatRat(column[i])
			}
			rows[i] = append(rows[i], report.Text(text))
		}
	}
	return report.TableOf(report.Columns(append([]string{"power"}, c.keys...)...), rows)
}

func (j *job) writeFormulas(out *output, r *report.Report, formulas []export.Formula) error {
	if !slices.Contains(formulaFormats(), out.format) {
		return j.write(out, r)
	}
	return j.writeWith(out, r, func(w io.Writer) error {
		return export.WriteFormulas(w, export.Format(out.format), append(notesOf(r), r.Notes...), formulas...)
	})
}

// certifiedDigits is the default length of the step sizes of a certificate.
const certifiedDigits = 12

func certifiedStability(j *job) error {
	m, a := j.exactAnalysis("certify", "digits", "moment")
	moment, n := j.count("moment", 2, 1, eea.MostMoment), j.count("digits", certifiedDigits, 2, eea.MostCertifiedDigits)
	out := j.output()
	if j.err != nil {
		return j.err
	}
	c, err := a.Certify(j.ctx, moment, n)
	if err != nil {
		return instead(err, "certify", "for digits that are confirmed but not proved, run: "+j.commandLine("certify", "digits")+fmt.Sprint(" --digits ", n))
	}
	r := j.analysisReport(stabilityTitle(moment), m, a.Options())
	r.Standing += fmt.Sprintf(" (%d states, proved in exact arithmetic)", c.States)
	addPreciseBound(r, c.BetaMax)
	r.Add("lower", "lower", stepValue(c.Lower, n), "every positive step size up to this one is stable")
	r.Add("upper", "upper", stepValue(c.Upper, n), "this step size is unstable")
	if a.Options().IA {
		r.Note("The proof is about the filter that IA describes, whose input is drawn afresh at each step.")
	}
	return j.write(out, r)
}
