package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/theory"
	"eea/solver/machine"
)

// This file adds to the shared commands what is particular to a tone, and to the
// normalised and regularised filters.

const paperDigits = 10

func isPlainLMS(m model.Model) bool { return m.Algorithm.IsLMS() && m.Algorithm.Xi.IsZero() }

// xiRule returns opt or best if --xi is that, and otherwise nothing. A filter on recordings
// has no model from which to choose.
func (j *job) xiRule() string {
	rule := strings.ToLower(j.text("xi"))
	return when((rule == "opt" || rule == "best") && j.cli.Command.Name != "filter", rule)
}

// chooseXi sets the regulariser of a valid model under --xi opt or --xi best.
func (j *job) chooseXi(m *model.Model) {
	if j.xiRule() == "" || j.err != nil {
		return
	}
	var steps []model.Number
	if j.has("beta") {
		steps = j.steps()
	}
	if len(steps) != 1 || steps[0].IsZero() {
		j.invalid("xi", "%s depends on the step size, and needs one positive --beta; otherwise give a number", j.xiRule())
	} else if m.Tone != nil || j.xiRule() == "best" && !theory.Covers(*m) {
		j.invalid("xi", "%s has no theory for a tone, nor best for LMS under a path: give a number", j.xiRule())
	}
	m.Algorithm.Xi = model.Float(1) // so that what cannot go with a regulariser is found first
	if j.fail(m.Validate()); j.err != nil {
		return
	}
	xi, err := theory.OptXi(*m, steps[0].Float())
	if j.xiRule() == "best" {
		xi, err = theory.BestXi(j.ctx, *m, steps[0].Float(), machine.Memory(j.bytes("max-memory")))
	}
	j.fail(err)
	m.Algorithm.Xi = model.Float(xi)
	j.fail(m.Validate())
}

// addAssumptions says what the analysis of a filter other than LMS assumes, beyond its method.
func addAssumptions(r *report.Report, o eea.Options) {
	m, a := r.Model, r.Model.Algorithm
	switch {
	case m.Tone != nil || a.IsLMS():
		return
	case a.Name == model.NLMS:
		r.Note("Curves, rates and steady states of NLMS are an approximation: they are those of LMS with the step size beta / E|X|^2, " +
			"which is close for long filters and small steps.")
	case a.IsVariable():
		r.Note("This is an approximation: the powers are held at their means, and the regulariser at its steady setting for the " +
			"step size (in a curve, for the first). eea simulate runs the filter itself.")
	case a.IsNormalised():
		r.Standing += ", with the powers of the bins held at their means"
	}
	if o.IA && m.HasPath() {
		r.Note("The filtered-x theory takes the input to be Gaussian, and ignores the path's delay, which lowers the true bound.")
	}
	if a.IsNormalised() && a.Eps == nil && m.InputPower() < 1e4*model.DefaultEps {
		r.Note(fmt.Sprintf("eps is taken as 0, as under the guard. At this input power, the %g of an unguarded filter matters: give --eps.", model.DefaultEps))
	}
}

// addOwnBounds puts beside beta_max the bounds of a tone, or of a filter that is not plain LMS,
// and reports whether it has. They stand in place of the textbook's, and of any caveat.
func (j *job) addOwnBounds(r *report.Report, o eea.Options, s eea.Stability) (bool, error) {
	m := r.Model
	if isPlainLMS(m) && m.Tone == nil {
		return false, nil
	}
	if theory.IsPlainNLMS(m) {
		if r.Standing = "exact for beta_max"; len(s.Decays) == 0 {
			r.Notes = nil // of the approximation, which has not been used
		}
		factOf(r, "beta_max").Remark = "for any input"
		r.Add("beta_max_ia", "", report.Float(s.BetaMaxIA, boundDigits), "")
		r.Note("NLMS is stable up to beta = 2 for any input: below that, no update can move the weights away from the plant, but for the noise.")
		return true, nil
	}
	add := boundAdder(r, s.BetaMax)
	if m.Tone != nil {
		return true, addToneBounds(r, o, s, add)
	}
	if math.IsNaN(s.BetaMaxIA) {
		r.Add("beta_max_ia", "IA bound", report.Missing("out of reach"), "")
		return true, nil
	}
	add("beta_max_ia", when(!o.IA, "IA bound"), s.BetaMaxIA, "assumes that the weights are independent of the input")
	settled, err := theory.Settled(m, s.BetaMax)
	if err != nil {
		return true, err
	}
	b, err := theory.NewPaperBounds(j.ctx, settled, o.MaxMemory)
	if err != nil {
		return true, err
	}
	add("beta_mean", "mean bound", b.Mean, "(17) of Chan, Chu and Zhang, for the mean of the weights")
	add("beta_22", "(22), corrected", b.Corrected, "their cautious bound on the mean square")
	add("beta_22_printed", "(22), as printed", b.Printed, "lower than they claim, by an erratum")
	addMargin(r, b)
	if o.IA || o.Order > 0 {
		r.Note("This bound is not a safe step size: check one with eea simulate --divergence.")
	}
	return true, nil
}

func factOf(r *report.Report, key string) *report.Fact {
	return &r.Facts[slices.IndexFunc(r.Facts, func(f report.Fact) bool { return f.Key == key })]
}

func addToneBounds(r *report.Report, o eea.Options, s eea.Stability, add func(key, label string, bound float64, meaning string)) error {
	tone, err := theory.NewTone(r.Model)
	if err != nil {
		return err
	}
	add("beta_max_ia", when(!o.IA, "IA bound"), s.BetaMaxIA, "for a Gaussian input with the same covariance")
	if o.IA {
		r.Note("This is the bound for a Gaussian input with the tone's covariance. For the tone's own, leave out --ia.")
		return nil
	}
	if !tone.Exact() {
		const digits = 3
		r.Standing = "an estimate, since the tone's period is too long to follow: it is for a frequency within 1e-5 of this one"
		headline := factOf(r, "beta_max")
		headline.Value, headline.Remark = report.Float(s.BetaMax, digits), "an estimate"
	}
	if bound := tone.Contractive(); bound > 0 {
		add("beta_contractive", "2/max|X|^2", bound, "below this, no update can move the weights away")
		if bound < 0.99*s.BetaMax {
			r.Note(fmt.Sprintf("From %.4g to beta_max the filter converges, but its error can surge in each cycle of the tone.", bound))
		}
	}
	return nil
}

func addMargin(r *report.Report, b theory.PaperBounds) {
	if math.IsInf(b.Margin, 1) {
		return
	}
	r.Add("min_sym_eig", "margin", report.Float(b.Margin, rateDigits), "the least eigenvalue of (G + G')/2, which should be positive")
	if b.Margin <= 0 {
		r.Note("The margin is not positive, so the filter may do far worse than this theory: improve the path's estimate, or raise the regulariser.")
	}
}

// addPaperSteady puts the bias and the paper's approximations beside the steady states of a
// filter that is not plain LMS.
func (j *job) addPaperSteady(r *report.Report, table *steadyTable, o eea.Options, s eea.Steady) error {
	m := r.Model
	if isPlainLMS(m) || !theory.Covers(m) || theory.IsPlainNLMS(m) || !m.DriftVar.IsZero() {
		return nil
	}
	keys := []string{"j_bias", "j_30", "emse_30", "j_31"}
	legend := "j_30 is the weights' fluctuation by (30) of Chan, Chu and Zhang, and emse_30 the EMSE that follows; j_31 is their (31)"
	if m.HasPath() {
		keys, legend = []string{"j_bias", "j_slow", "emse_slow"}, "j_slow is the weights' fluctuation for slow adaptation, and emse_slow the EMSE that follows"
	}
	var f *theory.Filter
	var bias theory.Bias
	var settled model.Model
	for i, state := range s.States {
		var err error
		if state.Stable && state.Beta > 0 && (f == nil || m.Algorithm.IsVariable()) {
			if settled, err = theory.Settled(m, state.Beta); err == nil {
				f, err = theory.New(j.ctx, settled, o.MaxMemory)
			}
			if err == nil {
				bias, err = f.Bias()
			}
		}
		if err != nil {
			return err
		}
		figures := slices.Repeat([]float64{math.NaN()}, 5)
		if state.Stable && state.Beta > 0 && f.MeanBound() > 0 {
			a := f.Approximate(bias, state.Beta)
			figures = []float64{settled.Algorithm.Xi.Float(), bias.Excess, a.Fluctuation, a.EMSE, a.Eq31}
		}
		if figures = figures[:1+len(keys)]; !m.Algorithm.IsVariable() {
			figures = figures[1:]
		}
		for _, x := range figures {
			value := report.Float(x, min(paperDigits, state.Digits))
			if math.IsNaN(x) || math.IsInf(x, 0) {
				value = report.Missing("none")
			}
			table.rows[i] = append(table.rows[i], value)
		}
	}
	if m.Algorithm.IsVariable() {
		keys = slices.Insert(keys, 0, "xi")
	} else if f != nil {
		r.Add("xi", when(j.xiRule() != "", "xi"), report.Float(m.Algorithm.Xi.Float(), report.AllDigits),
			map[string]string{"opt": "by (34), which minimises nothing", "best": "gives the least EMSE under IA"}[j.xiRule()])
		addBias(r, bias)
	}
	table.columns = append(table.columns, report.Columns(keys...)...)
	r.Note("Under IA, j_bias is the part of the EMSE that the regulariser's bias causes. " + legend + ".")
	return nil
}

func addBias(r *report.Report, b theory.Bias) {
	const shown = 16 // taps, in text
	r.Add("mean_weights", when(len(b.Limit) <= shown, "mean weights"), report.Floats(b.Limit, paperDigits), "under IA")
	r.Add("bias", when(len(b.Limit) <= shown, "bias"), report.Floats(b.Offset, paperDigits), "the Wiener solution less those")
	r.Add("residue", when(b.Residue > 1e-20, "residue"), report.Float(b.Residue, paperDigits), "the part of the EMSE that no weights can remove")
}
