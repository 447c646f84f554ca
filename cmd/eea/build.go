package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/export"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/system"
)

func buildFormats() []string { return []string{"latex", "sympy", "matlab", "npz", "mat", "mtx"} }

func buildCommand() command {
	return command{
		name:    "build",
		summary: "the equations of the moments, y(k+1) = A y(k) + b, in symbols or in numbers",
		description: "The arithmetic is exact. The step size beta, the taps b0, b1, ... and a0, a1, ..., the plant wstar0,\n" +
			"wstar1, ..., the variance sigma2 of eta and the moments gamma2, gamma4, ... of u are symbols, unless\n" +
			"a flag gives them. In .npz, .mat and .mtx files the defaults apply, and without --beta these hold the\n" +
			"coefficient of each power of beta.",
		examples: []string{
			"eea build --N 1 --M 2 --L 2",
			"eea build --N 3 --M 2 --L 3 --count",
			"eea build --N 2 --input gaussian -o model.tex",
			"eea build --N 3 --M 2 --L 3 --beta 0.05 -o model.npz",
		},
		flags: slices.Concat([]cli.Flag{
			option(ownFlags, "beta", "the step `size` (default a symbol)"),
			toggle(ownFlags, "count", "give only P, the number of states"),
			toggle(ownFlags, "transient", "keep the moments of coloured noise as states, so that b is the same at every step"),
		}, methodFlags(), modelFlags(), outputFlags(buildFormats()...)),
		run: runBuild,
	}
}

func runBuild(j *job) error {
	m, a := j.analysis()
	o := eea.BuildOptions{Transient: j.on("transient")}
	if j.has("beta") {
		o.Beta = new(j.step())
	}
	if j.autoOrder() {
		j.invalid("order", "auto compares results, and build has none: give a number")
	}
	out := j.output(buildFormats()...)
	format := export.Format(out.format)
	switch {
	case j.on("count") && slices.Contains(buildFormats(), out.format):
		j.invalid("count", "is written as text, csv or json, not as %s", format)
	case out.terminal && (format == export.NPZ || format == export.MAT):
		j.invalid("format", "%s is not text; add -o model.%[1]s", format)
	}
	if j.err != nil {
		return j.err
	}
	if !format.IsNumeric() {
		o.Symbols = j.symbols(m, a.Options())
	}
	r := j.analysisReport("Equations of the moments", m, a.Options())
	j.describeSymbols(r, o)
	if j.on("count") {
		size, err := a.Count(j.ctx, o)
		if err != nil {
			return err
		}
		r.Add("P", "P", report.Int(size), "")
		return j.write(out, r)
	}
	s, err := a.Build(j.ctx, o)
	if err != nil {
		return err
	}
	if s.FirstSteps() > 0 && (format == export.CSV || format.IsNumeric()) {
		r.Note(export.FirstStepsNote(s))
	}
	return j.writeWith(out, r, func(w io.Writer) error {
		if format != export.Text {
			return export.Write(j.ctx, w, format, s, notesOf(r)...)
		}
		var heading strings.Builder
		if r.WriteHeading(&heading); out.terminal {
			return j.preview(w, s, heading.String())
		}
		return export.Write(j.ctx, w, format, s, heading.String())
	})
}

func (j *job) preview(w io.Writer, s *system.System, heading string) error {
	whole, err := export.Preview(j.ctx, w, s, heading)
	if err == nil && !whole {
		_, err = fmt.Fprintf(w, "\nThis is only the start. For all %d equations, with the MSE and the MSD, use a pipe or run\n  %s -o model.txt\n", s.Size(), j.commandLine("o", "output"))
	}
	return err
}

// symbols returns the parts of the model that have no number on the command line, and on
// which no number there depends.
func (j *job) symbols(m model.Model, o eea.Options) eea.Symbols {
	free := func(flags ...string) bool { return !slices.ContainsFunc(append(flags, "model", "snr"), j.has) }
	input := m.HasPlant() && m.Algorithm.IsLMS() // otherwise w*, or the powers, depend on its numbers
	return eea.Symbols{
		B:        free("b", "input-power") && input,
		Moments:  free("input", "input-var", "input-power") && input && o.Order == 0,
		Plant:    free("plant") && m.HasPlant(),
		A:        free("a"),
		NoiseVar: free("noise-var"),
	}
}

// describeSymbols rewrites the lines of a report's heading in which symbols stand for numbers.
func (j *job) describeSymbols(r *report.Report, o eea.BuildOptions) {
	m, symbols := r.Model, o.Symbols
	taps := func(symbolic bool, name string, numbers []model.Number) string {
		switch last := len(numbers) - 1; {
		case !symbolic:
			return listed(numbers)
		case last == 0:
			return "[" + name + "0]"
		default:
			return fmt.Sprintf("[%s0 %s%[1]s%[3]d]", name, when(last > 1, "... "), last)
		}
	}
	also := func(name string, n model.Number) string { return when(!n.IsZero(), ", "+name+" "+short(n.Float())) }
	input := j.marked(string(m.Input), "input") + ", " + j.marked("variance "+short(m.InputVar.Float()), "input-var")
	noise := j.marked(string(m.Noise), "noise") + ", variance " + cmp.Or(when(symbols.NoiseVar, "sigma2"), short(m.NoiseVar.Float()))
	lines := map[string]string{
		"input": when(symbols.B || symbols.Moments,
			"b = "+taps(symbols.B, "b", m.B)+", "+cmp.Or(when(symbols.Moments, "E u^2 = gamma2, E u^4 = gamma4, ..."), input)+also("sensor variance", m.SensorVar)),
		"noise": when(symbols != eea.Symbols{}, "a = "+taps(symbols.A, "a", m.A)+", "+noise),
		"plant": when(symbols.Plant, taps(true, "wstar", m.PlantTaps())+also("drift variance", m.DriftVar)),
	}
	for i, fact := range r.Setting {
		if line := lines[fact.Label]; line != "" {
			r.Setting[i].Value = report.Text(line)
		}
	}
	if o.Beta != nil {
		r.Setting = append(r.Setting, report.Fact{Label: "beta", Value: report.Text(o.Beta.String())})
	}
}

// notesOf returns a report's heading as sentences, for the comments of an exported file.
func notesOf(r *report.Report) []string {
	notes := []string{r.Title + ", by eea."}
	for _, fact := range r.Setting {
		notes = append(notes, fmt.Sprintf("%s: %s", fact.Label, fact.Value))
	}
	return append(notes, "method: "+r.Standing)
}
