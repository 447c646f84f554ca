package moments

import (
	"errors"
	"math"
	"slices"

	"eea/solver/machine"
)

// An Operator is A(beta) in floating point, in the orthonormal basis. It acts on all
// states of a closure, or on one level of them. It is not safe for concurrent use,
// and itself uses every core.
type Operator struct {
	*values
	closure    *Closure
	first, end int       // its states
	lower      []segment // nodes that it reads as zero
	jobs       []job
	phases     []int
}

// values is what the operators of one closure share.
type values struct {
	factors []Factor
	base    []float64 // the factors without their powers of beta
	table   []float64 // and with them
	beta    float64
	work    []float64 // the states and then the temporaries
}

// A job copies some states into the work vector, or else computes some runs.
type job struct {
	copyFrom, copyTo int
	runs             []run
	states           bool
}

// Operator returns the operator on all states. The closure must have the
// orthogonal basis, and no symbols.
func (c *Closure) Operator() (*Operator, error) {
	factors := c.Factors()
	base, numeric := orthonormal(factors)
	if !numeric || c.basis != Orthogonal {
		return nil, errors.New("a numeric operator needs the orthogonal basis, and a number for every symbol")
	}
	v := &values{factors, base, make([]float64, len(base)), math.NaN(), machine.Slice[float64](c.nodes)}
	return c.operator(v, 0, math.MaxInt), nil
}

const copyStates = 32 << 10

func (c *Closure) operator(v *values, lowest, highest int) *Operator {
	o := &Operator{values: v, closure: c, first: math.MaxInt}
	var temporaries, states []segment
	for _, s := range c.segments {
		switch {
		case s.level < lowest:
			o.lower = append(o.lower, s)
		case s.level > highest:
		case s.stage > 0:
			temporaries = append(temporaries, s)
		default:
			states, o.first, o.end = append(states, s), min(o.first, s.first), s.end
		}
	}
	o.first = min(o.first, o.end)
	for from := o.first; from < o.end; from += copyStates {
		o.jobs = append(o.jobs, job{copyFrom: from, copyTo: min(o.end, from+copyStates)})
	}
	for _, s := range slices.Concat(temporaries, states) {
		if s.stage > 0 || s.first == o.first {
			o.phases = append(o.phases, len(o.jobs))
		}
		for j := range len(s.jobs) - 1 {
			o.jobs = append(o.jobs, job{runs: c.runs[s.jobs[j]:s.jobs[j+1]], states: s.stage == 0})
		}
	}
	o.phases = append(o.phases, len(o.jobs))
	return o
}

// Closure returns the closure whose operator it is.
func (o *Operator) Closure() *Closure { return o.closure }

// Size returns the number of states that the operator acts on.
func (o *Operator) Size() int { return o.end - o.first }

// Apply sets dst to A(beta) y.
func (o *Operator) Apply(dst, y []float64, beta float64) { o.step(dst, y, beta, 1) }

// Split is Apply, but for the states with alpha = 0 it gives (A - I) y, without the
// cancellation that subtracting y would bring at a small step size.
func (o *Operator) Split(dst, y []float64, beta float64) {
	o.step(dst, y, beta, 0)
	for _, row := range o.closure.unheld {
		if o.first <= row && row < o.end {
			dst[row-o.first] -= y[row-o.first]
		}
	}
}

func (v *values) fill(beta, hold float64) {
	if beta != v.beta {
		for i, value := range v.base {
			for range v.factors[i].Beta {
				value *= beta
			}
			v.table[i] = value
		}
		v.beta = beta
	}
	v.table[holdFactor] = hold
}

func (o *Operator) step(dst, y []float64, beta, hold float64) {
	dst, y = dst[:o.Size()], y[:o.Size()]
	o.fill(beta, hold)
	for _, s := range o.lower {
		clear(o.work[s.first:s.end])
	}
	if o.closure.Entries() < 4*jobEntries {
		for i := range o.jobs {
			o.run(&o.jobs[i], dst, y)
		}
		return
	}
	machine.InPhases(o.phases, func(_, i int) { o.run(&o.jobs[i], dst, y) })
}

func (o *Operator) run(j *job, dst, y []float64) {
	if j.copyTo > 0 {
		copy(o.work[j.copyFrom:j.copyTo], y[j.copyFrom-o.first:])
		return
	}
	c, out, offset := o.closure, o.work, 0
	if j.states {
		out, offset = dst, o.first
	}
	for _, r := range j.runs {
		rows, end := out[int(r.row)-offset:][:r.rows], r.entry+r.rows*r.length
		if c.wide != nil {
			multiply(rows, c.columns[r.entry:end], c.wide[r.entry:end], o.table, o.work, int(r.length))
		} else {
			multiplyNarrow(rows, c.columns[r.entry:end], c.narrow[r.entry:end], o.table, o.work, int(r.length))
		}
	}
}

// Initial returns y(0) for the operator on all states.
func (o *Operator) Initial() []float64 {
	y := machine.Slice[float64](o.Size())
	for _, state := range o.CoreStates() {
		y[state] = o.closure.Initial(state).Float()
	}
	return y
}

// CoreStates returns the states of the closure that have alpha = 0.
func (o *Operator) CoreStates() (states []int) {
	for _, s := range o.closure.segments {
		for state := s.first; s.stage == 0 && state < s.first+s.core; state++ {
			states = append(states, state)
		}
	}
	return states
}
