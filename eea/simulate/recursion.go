package simulate

import (
	"context"
	"errors"
	"math"
	"slices"

	"eea/eea/internal/lanes"
	"eea/eea/internal/random"
	"eea/eea/model"
	"eea/moments"
	"eea/monomial"
)

// FromRecursion returns the simulation of a recursion from a moments.Builder, which must hold
// no symbols. The threshold applies to its deviations, and is by default ten times the largest
// at k = 0. Its EMSE is the MSE less what that would be with every state at zero.
func FromRecursion(r *moments.Recursion, o Options) (*Simulation, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	if o.Signal != nil || o.NoiseSignal != nil {
		return nil, model.Invalid("signal", "cannot stand in place of the sources of a recursion")
	}
	numeric := true
	number := func(p monomial.Poly) float64 {
		if _, ok := p.Rat(); !ok {
			numeric = false
			return 0
		}
		return p.Float()
	}
	s := &recursionSubject{Recursion: r, unmodelled: number(r.Unmodelled), lags: make([]int, len(r.Sources))}
	for _, source := range r.Sources {
		var kurtosis float64
		if source.Law.Kurtosis != nil {
			kurtosis, _ = source.Law.Kurtosis.Float64()
		}
		s.samplers, numeric = append(s.samplers, random.NewSampler(kurtosis, source.Law.Levels)), numeric && source.MomentName == ""
	}
	for _, v := range r.Variables {
		var coefficients []float64
		for _, t := range v.Terms {
			c := number(t.Coefficient)
			if source := t.Sample.Source; source != moments.NoSource {
				c *= math.Sqrt(number(r.Sources[source].Variance))
				s.lags[source] = max(s.lags[source], t.Sample.Lag)
			}
			coefficients = append(coefficients, c)
		}
		s.coefficients, s.initial = append(s.coefficients, coefficients), append(s.initial, number(v.Initial))
	}
	if !numeric {
		return nil, errors.New("a recursion with symbols cannot be simulated: give each a number")
	}
	var largest float64
	for _, v := range r.Deviations {
		largest = max(largest, math.Abs(s.initial[v]))
	}
	s.size = shape{lanes: chooseLanes(1, o.Trials), rows: 1, shared: len(r.Variables), each: len(r.Variables), threshold: o.threshold(largest)}
	for _, lag := range s.lags {
		s.size.shared += 2 * lag
	}
	return &Simulation{o, s}, nil
}

type recursionSubject struct {
	*moments.Recursion
	size         shape
	samplers     []random.Sampler
	lags         []int       // the longest of each source
	coefficients [][]float64 // of each term of each variable, for samples of variance 1
	initial      []float64
	unmodelled   float64
}

func (s *recursionSubject) shape() shape { return s.size }

func (s *recursionSubject) checkLength(int) error { return nil }

// rate assumes an input of power 1.
func (s *recursionSubject) rate(beta float64) float64 { return min(1, beta) }

type recursionBatch struct {
	*recursionSubject
	g            *random.Generator
	sources      []lanes.Line
	values       [][]float64 // for each schedule, an array with a row for each variable
	atRest       []float64   // the same with every state at zero
	row, product []float64
}

func (s *recursionSubject) newBatch(schedules int) batch {
	runs := s.size.lanes
	b := &recursionBatch{recursionSubject: s, atRest: make([]float64, len(s.initial)*runs), row: make([]float64, runs), product: make([]float64, runs)}
	lanes.Fill(b.of(b.atRest, moments.One), 1)
	for _, lag := range s.lags {
		b.sources = append(b.sources, lanes.NewLine(lag+1, runs))
	}
	for range schedules {
		b.values = append(b.values, slices.Clone(b.atRest))
	}
	return b
}

func (b *recursionBatch) of(values []float64, v moments.Var) []float64 {
	return values[int(v)*len(b.row):][:len(b.row)]
}

func (b *recursionBatch) start(_ context.Context, g *random.Generator, _ int) error {
	b.g = g
	for i, sample := range b.samplers {
		sample(g, b.sources[i].Window())
	}
	for _, values := range b.values {
		for v, x := range b.initial {
			lanes.Fill(b.of(values, moments.Var(v)), x)
		}
	}
	return nil
}

func (b *recursionBatch) draw(int) {
	for i, sample := range b.samplers {
		sample(b.g, b.sources[i].Advance())
	}
}

// evaluate sets the temporaries and the updates from the states.
func (b *recursionBatch) evaluate(values []float64, beta float64) {
	for v, variable := range b.Variables {
		if variable.Kind != moments.Temporary && variable.Kind != moments.Update {
			continue
		}
		sum := b.of(values, moments.Var(v))
		clear(sum)
		for i, t := range variable.Terms {
			factor, c := b.of(values, t.Of), b.coefficients[v][i]
			if source := t.Sample.Source; source != moments.NoSource {
				lanes.Dot(b.product, factor, b.sources[source].Window()[(b.lags[source]-t.Sample.Lag)*len(sum):])
				factor = b.product
			}
			for range t.Beta {
				c *= beta
			}
			lanes.Mix(sum, sum, factor, 1, c)
		}
	}
}

func (b *recursionBatch) step(schedule, _ int, beta float64) []float64 {
	values := b.values[schedule]
	b.evaluate(values, beta)
	copy(b.row, b.of(values, b.Error))
	for v, variable := range b.Variables {
		if variable.Kind == moments.State {
			copy(b.of(values, moments.Var(v)), b.of(values, variable.Next))
		}
	}
	return b.row
}

func (b *recursionBatch) floor(int) []float64 {
	b.evaluate(b.atRest, 0)
	return b.of(b.atRest, b.Error)
}

func (b *recursionBatch) deviation(schedule int) []float64 {
	lanes.Fill(b.product, b.unmodelled)
	for _, v := range b.Deviations {
		for run, x := range b.of(b.values[schedule], v) {
			b.product[run] += x * x
		}
	}
	return b.product
}

func (b *recursionBatch) markDiverged(schedule int, marks []float64) {
	for _, v := range b.Deviations {
		lanes.CountBeyond(marks, b.of(b.values[schedule], v), b.size.threshold)
	}
}
