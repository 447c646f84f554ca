package particles

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/moments"
)

// dynamics is a recursion laid out in the cells of a particle.
type dynamics struct {
	layout
	sources []*source
	states  []line // lag 1 is the value that a step reads, and lag 0 the one that it writes
	span    int    // the most steps for which a sample matters

	one     cell
	size    cell // the sum of the squares of the new states
	payment cell // the instalments that are due in this step

	recursion program // at a step size of 1
	powers    [][]int // of the step size, in each of its products
}

// needed marks the variables on which the deviations depend.
func needed(r *moments.Recursion) []bool {
	marked := make([]bool, len(r.Variables))
	for queue := slices.Clone(r.Deviations); len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; !marked[v] {
			marked[v] = true
			if r.Variables[v].Kind == moments.State {
				queue = append(queue, r.Variables[v].Next)
			}
			for _, t := range r.Variables[v].Terms {
				queue = append(queue, t.Of)
			}
		}
	}
	return marked
}

// usages returns how much each lag of each source is used. The terms with the step size (an
// update) count as much as those without it (an error), whatever their scales.
func usages(r *moments.Recursion, marked []bool) map[int][]float64 {
	parts := map[int][2][]float64{}
	for v, variable := range r.Variables {
		for _, t := range variable.Terms {
			if marked[v] && t.Sample.Source != moments.NoSource {
				both, i := parts[t.Sample.Source], min(t.Beta, 1)
				both[i] = append(both[i], make([]float64, max(0, t.Sample.Lag+1-len(both[i])))...)
				both[i][t.Sample.Lag] += math.Pow(t.Coefficient.Float(), 2)
				parts[t.Sample.Source] = both
			}
		}
	}
	usages := map[int][]float64{}
	for index, both := range parts {
		usages[index] = make([]float64, max(len(both[0]), len(both[1])))
		for _, part := range both {
			floats.AddScaled(usages[index][:len(part)], 1/floats.Sum(part), part)
		}
	}
	return usages
}

func newDynamics(p Problem) (*dynamics, error) {
	r := p.Recursion.Homogeneous()
	marked := needed(r)
	d := &dynamics{span: 1}
	d.one, d.size, d.payment = d.scratch(), d.kept(), d.kept()
	sources, usages := map[int]*source{}, usages(r, marked)
	for _, index := range slices.Sorted(maps.Keys(usages)) {
		given := r.Sources[index]
		colour, coloured := p.Colours[given.Name]
		if colour = colour.trimmed(); !coloured {
			colour = white()
		}
		if given.MomentName != "" {
			return nil, errSymbols
		}
		if d.span = max(d.span, len(usages[index])+len(colour.Response)-1); d.span > MostSpan {
			return nil, fmt.Errorf("with the memory of its input, the filter spans more than %d steps, which is %w", MostSpan, ErrTooLong)
		}
		s, err := newSource(&d.layout, given.Law, colour, usages[index], len(r.Deviations))
		if err != nil {
			return nil, err
		}
		sources[index], d.sources = s, append(d.sources, s)
	}
	return d, d.compile(r, marked, sources)
}

var errSymbols = errors.New("particles need a number in place of each symbol of the recursion")

// compile lays out the marked variables, and writes their definitions as a program.
func (d *dynamics) compile(r *moments.Recursion, marked []bool, sources map[int]*source) error {
	cells := make([]cell, len(r.Variables))
	for v, variable := range r.Variables {
		switch {
		case marked[v] && variable.Kind == moments.State:
			state := d.line(1)
			cells[v], cells[variable.Next], d.states = state.at(1), state.at(0), append(d.states, state)
		case marked[v] && variable.Kind == moments.Temporary:
			cells[v] = d.scratch()
		}
	}
	for v, variable := range r.Variables {
		if !marked[v] || variable.Kind == moments.State {
			continue
		}
		a, powers := assignment{to: cells[v]}, []int{}
		for _, t := range variable.Terms {
			term := product{t.Coefficient.Float(), d.one, cells[t.Of]}
			if s := sources[t.Sample.Source]; s != nil {
				term.a = s.x.at(t.Sample.Lag)
				term.coefficient *= s.gain * math.Sqrt(r.Sources[t.Sample.Source].Variance.Float())
			}
			if math.IsNaN(term.coefficient) {
				return errSymbols
			}
			a.sum, powers = append(a.sum, term), append(powers, t.Beta)
		}
		d.recursion, d.powers = append(d.recursion, a), append(d.powers, powers)
	}
	return nil
}

// programs returns what a step computes before its samples are drawn, and after.
func (d *dynamics) programs(beta float64) (before, after program) {
	payment := assignment{d.payment, []product{{1, d.payment, d.one}}}
	for _, s := range d.sources {
		before, after = append(before, s.before(d.one)...), append(after, s.coloured(d.one))
		payment.sum = append(payment.sum, s.paymentChange(d.one)...)
	}
	return before, append(append(after, payment), d.update(beta)...)
}

// update returns the program of the recursion itself, and of the size that it leads to.
func (d *dynamics) update(beta float64) program {
	var p program
	for i, a := range d.recursion {
		a.sum = slices.Clone(a.sum)
		for j, power := range d.powers[i] {
			a.sum[j].coefficient *= math.Pow(beta, float64(power))
		}
		p = append(p, a)
	}
	size := assignment{to: d.size}
	for _, state := range d.states {
		size.sum = append(size.sum, product{1, state.at(0), state.at(0)})
	}
	return append(p, size)
}
