package theory

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

type referenceInput struct {
	W0, Q, P, S []model.Number
	Estimate    []model.Number `json:"s_hat"`
	N           int
	Rho, Beta   float64
	J           float64
	Power       float64      `json:"var_x"`
	Noise       model.Number `json:"var_n"`
	Xi          json.RawMessage
	Eps         *model.Number
	Norm        model.Norm
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (in referenceInput) model() model.Model {
	m := model.New(max(in.N, len(in.W0)))
	m.AR, m.InputVar, m.NoiseVar = model.Numbers(in.Rho), model.Float(in.Power*(1-in.Rho*in.Rho)), in.Noise
	m.Plant, m.Primary, m.Path, m.PathEstimate = in.W0, in.P, in.S, in.Estimate
	m.Algorithm = model.Algorithm{Name: model.TDNLMS, XiWeights: in.Q, Eps: in.Eps, Norm: in.Norm}
	if string(in.Xi) == `"opt"` {
		m.Algorithm.Xi = model.Float(must(OptXi(m, in.Beta)))
	} else if in.Xi != nil {
		m.Algorithm.Xi = must(model.Parse(string(in.Xi)))
	}
	return m
}

type figures map[string][]float64

// expect checks every figure of a reference case.
func (got figures) expect(t *testing.T, expected json.RawMessage) {
	var wanted map[string]json.RawMessage
	if err := json.Unmarshal(expected, &wanted); err != nil || len(wanted) == 0 {
		t.Fatal("no figures", err)
	}
	for key, text := range wanted {
		want := []float64{0}
		if json.Unmarshal(text, &want[0]) != nil && json.Unmarshal(text, &want) != nil {
			t.Fatalf("%s is not numbers", key)
		}
		agree := func(g, w float64) bool { return math.Abs(g-w) <= 1e-12+1e-9*math.Abs(w) }
		if !floats.EqualFunc(got[key], want, agree) {
			t.Errorf("%s = %v, want %v", key, got[key], want)
		}
	}
}

func theoryFigures(t *testing.T, m model.Model, beta float64) figures {
	f := must(New(t.Context(), m, 0))
	bias, bounds, steady := must(f.Bias()), must(NewPaperBounds(t.Context(), m, 0)), must(f.Steady(t.Context(), beta))
	a, c := f.Approximate(bias, beta), dctOf(m.N)
	if m.HasPath() { // the paper's controller cancels, and so has the other sign
		return figures{
			"W_0": sum(nil, -1, c.times(sum(bias.Limit, 1, bias.Offset))), "W_R": sum(nil, -1, c.times(bias.Limit)),
			"var_w": {bias.Residue}, "J_bias": {bias.Excess}, "powers": f.powers, "J_star": {a.Fluctuation},
			"min_sym_eig": {bounds.Margin}, "min_real_eig": {-f.MeanLogRho(1e-14) / 1e-14}, "beta_mean": {bounds.Mean},
		}
	}
	var curve []float64
	for k, trajectory := 0, f.Start(); k <= 100; k++ {
		if k == 0 || k == 10 || k == 100 {
			curve = append(curve, trajectory.MSE(beta)-m.NoisePower())
		}
		trajectory.Advance(beta)
	}
	return figures{
		"W_R":               c.times(bias.Limit),
		"bias":              c.times(bias.Offset),
		"bias_first_order":  c.times(bias.FirstOrder),
		"J_bias":            {bias.Excess},
		"beta_mean":         {bounds.Mean},
		"beta_22_printed":   {bounds.Printed},
		"beta_22_corrected": {bounds.Corrected},
		"beta_ms_exact":     {must(must(NewModes(t.Context(), m, 0)).Bound(t.Context()))},
		"phi_TD":            {a.Phi},
		"phi_xi":            {a.PhiXi},
		"J_30":              {a.Fluctuation},
		"J_31":              {a.Eq31},
		"J_33":              {a.Eq33},
		"J_star_exact":      {steady.EMSE - bias.Excess},
		"J_total_exact":     {steady.EMSE},
		"xi_opt":            {must(OptXi(m, beta))},
		"emse_at_0_10_100":  curve,
	}
}

func designFigures(d Design) figures {
	return figures{
		"beta_0":      {d.FirstBeta},
		"xi":          {d.Model.Algorithm.Xi.Float()},
		"phi_TD":      {d.Phi},
		"phi_xi":      {d.PhiXi},
		"beta_step2":  {d.Uncapped},
		"bound":       {d.Bounds.Corrected},
		"beta":        {d.Beta},
		"J_bias":      {d.Bias.Excess},
		"min_sym_eig": {d.Bounds.Margin},
	}
}

func TestReferenceCases(t *testing.T) {
	var file struct {
		Cases []struct {
			Name, Kind      string
			Input, Expected json.RawMessage
		}
	}
	text := must(os.ReadFile("../../../testdata/reference/transform-domain.json"))
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	for _, c := range file.Cases {
		if c.Kind == "run" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			var in referenceInput
			var forms struct{ Corrected, Printed json.RawMessage }
			if json.Unmarshal(c.Input, &in) != nil || json.Unmarshal(c.Expected, &forms) != nil {
				t.Fatal("the case cannot be read")
			}
			if c.Kind != "design" {
				theoryFigures(t, in.model(), in.Beta).expect(t, c.Expected)
				return
			}
			design := func(o DesignOptions) figures {
				return designFigures(must(NewDesign(t.Context(), in.model(), o)))
			}
			design(DesignOptions{Target: in.J}).expect(t, forms.Corrected)
			design(DesignOptions{Target: in.J, Printed: true}).expect(t, forms.Printed)
		})
	}
}

func TestBestXiIsAMinimum(t *testing.T) {
	const beta = 0.02
	m := model.New(6)
	m.AR, m.NoiseVar, m.Algorithm.Name = model.Numbers(0.9), model.Float(2), model.TDNLMS
	emse := func(xi float64) float64 {
		m.Algorithm.Xi = model.Float(xi)
		return must(must(New(t.Context(), m, 0)).Steady(t.Context(), beta)).EMSE
	}
	best := must(BestXi(t.Context(), m, beta, 0))
	for _, xi := range []float64{0, best / 10, 0.9999 * best, 1.0001 * best, 10 * best, must(OptXi(m, beta))} {
		if emse(xi) <= emse(best) {
			t.Errorf("xi = %g is better than the best, %g", xi, best)
		}
	}
	m.NoiseVar = model.Number{}
	if must(BestXi(t.Context(), m, beta, 0)) != 0 {
		t.Error("a regulariser helps without noise")
	}
}

func dctOf(n int) square {
	m := model.New(n)
	return newSetting(m, m.RegressorCorrelation(), true).bins
}
