package moments

// Where the samples of several sources multiply the variables, counting each source alone gives far too
// many alphas. Their degrees share one limit, as if they were one source, and each may have a symmetry
// of its own.

import (
	"cmp"
	"math/bits"
	"slices"
)

// A jointCounter counts the alphas of all sources together.
type jointCounter struct {
	merged *degrees // of the recursion with one source in place of all
	slots  []int    // of the recursion itself, by rising lag
}

// withSamples returns the recursion with each of its samples changed.
func (r *Recursion) withSamples(change func(Sample) Sample) *Recursion {
	changed := *r
	changed.Variables = slices.Clone(r.Variables)
	for v, variable := range r.Variables {
		terms := slices.Clone(variable.Terms)
		for i, t := range terms {
			if t.Sample.Source != NoSource {
				terms[i].Sample = change(t.Sample)
			}
		}
		changed.Variables[v].Terms = terms
	}
	return &changed
}

// mergedDegrees returns those of the recursion with one source in place of all.
func mergedDegrees(r *Recursion) *degrees {
	merged := r.withSamples(func(s Sample) Sample { return Sample{0, s.Lag} })
	merged.Sources = r.Sources[:1]
	return newDegrees(merged)
}

// remembered returns the recursion without the samples of the sources that it reads only at lag 0. No
// state holds one, so it has the same alphas.
func (r *Recursion) remembered() *Recursion {
	first := slotsOf(r)
	return r.withSamples(func(s Sample) Sample {
		if first[s.Source+1] == first[s.Source]+1 {
			s.Source = NoSource
		}
		return s
	})
}

func newJointCounter(r *Recursion, d *degrees) *jointCounter {
	j := &jointCounter{merged: mergedDegrees(r)}
	for slot := range d.sourceOf {
		j.slots = append(j.slots, slot)
	}
	slices.SortStableFunc(j.slots, func(a, b int) int { return cmp.Compare(d.sample(a).Lag, d.sample(b).Lag) })
	return j
}

// jointAlphas counts those of a product by degree, given the highest exponent that it allows in each slot.
func (c *counter) jointAlphas(factors []Var, own []int32, highest int) []float64 {
	newerByLag, olderByLag := total(c.joint.merged.newer, factors), total(c.joint.merged.older, factors)
	var newer, older, most []int32
	for _, slot := range c.joint.slots {
		lag := c.sample(slot).Lag
		if c.options.Basis == Monomial { // only the whole degree limits powers
			newerByLag[lag] = olderByLag[0]
		}
		newer, older, most = append(newer, newerByLag[lag]), append(older, olderByLag[lag]), append(most, own[slot])
	}
	return countAlphas(newer, older, most, highest)
}

// multipliers returns the sources whose samples multiply a variable.
func (d *degrees) multipliers() (sources []int) {
	for slot, degree := range greatest(d.older[One+1:]) {
		if degree > 0 {
			sources = append(sources, int(d.sourceOf[slot]))
		}
	}
	return slices.Compact(sources)
}

// symmetries returns the number of independent ways to change the signs of some of these sources, and of
// variables with them, that leave the recursion as it is. Each halves the alphas.
//
// A set of sources is a bit mask. Every path to a variable holds some sources an odd number of times, and
// a symmetry must flip an even number of those in which two paths differ.
func symmetries(r *Recursion, sources []int) int {
	sources = sources[:min(len(sources), 64)]
	var differences [64]uint64 // a basis of them, by leading bit
	rank := 0
	add := func(set uint64) {
		for set != 0 {
			lead := bits.Len64(set) - 1
			if differences[lead] == 0 {
				differences[lead] = set
				rank++
			}
			set ^= differences[lead]
		}
	}
	masks := make([]uint64, 1+len(r.Sources)) // from NoSource on
	for bit, source := range sources {
		masks[1+source] = 1 << bit
		if r.Sources[source].Law.skewed != nil {
			add(1 << bit)
		}
	}
	odd := map[Var]uint64{}
	var queue []Var
	reach := func(v Var, set uint64) {
		if known, isKnown := odd[v]; isKnown {
			add(known ^ set)
		} else if v != One {
			odd[v], queue = set, append(queue, v)
		}
	}
	for _, root := range r.Watched() {
		reach(root, odd[root])
		for ; len(queue) > 0; queue = queue[1:] {
			v := queue[0]
			reach(r.Variables[v].Next, odd[v])
			for _, t := range r.Variables[v].Terms {
				reach(t.Of, odd[v]^masks[1+t.Sample.Source])
			}
		}
	}
	return len(sources) - rank
}
