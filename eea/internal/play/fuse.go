package play

import (
	"slices"

	"eea/eea/internal/graph"
)

// A vector that is made by sums, and by products with scalars, is a combination
//
//	gain1 vector1 + gain2 vector2 + ...
//
// All the scalars of a term are multiplied first, so that each term takes one pass over its vector.

// factors are those of a term.
type factors struct {
	vectors, scalars, divisors []*graph.Node
	isNegative                 bool
}

func (f factors) hasGain() bool { return len(f.scalars)+len(f.divisors) > 0 }

// A summand is a term whose gain and vector have been found. One without a gain may be negative.
type summand struct {
	vector, gain        place
	hasGain, isNegative bool
}

func isSum(n *graph.Node) bool {
	return (n.Op == graph.Add || n.Op == graph.Subtract) && n.Args[0].Len == n.Args[1].Len
}

func isProduct(n *graph.Node) bool {
	return n.Op == graph.Multiply || n.Op == graph.Divide && n.Args[1].Len == 0
}

func isCombination(n *graph.Node) bool { return n.Len > 0 && (isSum(n) || isProduct(n)) }

// mayFuse reports whether a node may be a part of a combination, with no value of its own.
func (c *compiler) mayFuse(n *graph.Node) bool {
	_, isKnown := c.values[n]
	return isCombination(n) && c.uses[n.ID] == 1 && !isKnown && !c.hasLine(n) && !c.isFixed[n.ID]
}

// addTerms appends the terms of a vector times some scalars.
func (c *compiler) addTerms(terms []factors, n *graph.Node, outer factors) []factors {
	if c.mayFuse(n) && (isProduct(n) || !outer.hasGain() || c.isWeighted(n)) {
		return c.expand(terms, n, outer)
	}
	outer.vectors = []*graph.Node{n}
	return append(terms, outer)
}

// isWeighted reports whether a sum ends in a product, so that a factor of the whole may as well join each
// term's. A plain difference is taken first, since that is exact where it matters.
func (c *compiler) isWeighted(sum *graph.Node) bool {
	return c.mayFuse(sum.Args[1]) && isProduct(sum.Args[1])
}

// expand is addTerms for a combination.
func (c *compiler) expand(terms []factors, n *graph.Node, outer factors) []factors {
	if isSum(n) {
		terms = c.addTerms(terms, n.Args[0], outer)
		outer.isNegative = outer.isNegative != (n.Op == graph.Subtract)
		return c.addTerms(terms, n.Args[1], outer)
	}
	outer.scalars, outer.divisors = slices.Clone(outer.scalars), slices.Clone(outer.divisors)
	outer.vectors = nil
	c.gather(&outer, n)
	if len(outer.vectors) == 1 {
		return c.addTerms(terms, outer.vectors[0], outer)
	}
	return append(terms, outer)
}

// gather adds the factors of a product.
func (c *compiler) gather(f *factors, product *graph.Node) {
	for i, n := range product.Args {
		switch {
		case product.Op == graph.Divide && i == 1:
			f.divisors = append(f.divisors, n)
		case n.Len == 0:
			f.scalars = append(f.scalars, n)
		case c.mayFuse(n) && isProduct(n):
			c.gather(f, n)
		default:
			f.vectors = append(f.vectors, n)
		}
	}
}

// summands writes the code of each term's gain and vector. Terms without a gain come first, since the
// first term is then free.
func (c *compiler) summands(terms []factors) []summand {
	var bare, weighted []summand
	for _, f := range terms {
		s := summand{vector: c.product(f.vectors), hasGain: f.hasGain(), isNegative: f.isNegative}
		if s.hasGain {
			s.gain, s.isNegative = c.gainOf(f), false
			weighted = append(weighted, s)
		} else {
			bare = append(bare, s)
		}
	}
	return append(bare, weighted...)
}

func (c *compiler) product(nodes []*graph.Node) place {
	if len(nodes) == 0 {
		return c.number(1, 1)
	}
	p := c.value(nodes[0])
	for _, n := range nodes[1:] {
		p = c.emitOp(graph.Multiply, c.newScratch(p.rows), p, c.value(n))
	}
	return p
}

func (c *compiler) gainOf(f factors) place {
	gain := c.product(f.scalars)
	if len(f.divisors) > 0 {
		gain = c.emitOp(graph.Divide, c.newScratch(1), gain, c.product(f.divisors))
	}
	if f.isNegative {
		gain = c.emitOp(graph.Multiply, c.newScratch(1), gain, c.number(-1, 1))
	}
	return gain
}

// combine sets out to the sum of some terms. Only the first vector may lie in out.
func (c *compiler) combine(out place, terms []summand) place {
	sum := terms[0].vector
	switch {
	case terms[0].hasGain:
		sum = c.emit(scale, out, sum, sum, terms[0].gain)
	case terms[0].isNegative:
		sum = c.emit(scale, out, sum, sum, c.number(-1, 1))
	}
	for _, term := range terms[1:] {
		switch {
		case term.hasGain:
			c.emit(addScaled, out, sum, term.vector, term.gain)
		case term.isNegative:
			c.emitOp(graph.Subtract, out, sum, term.vector)
		default:
			c.emitOp(graph.Add, out, sum, term.vector)
		}
		sum = out
	}
	if sum != out {
		c.emit(duplicate, out, sum)
	}
	return out
}

// writeUpdates has each state take its next value in place. Whatever else is read from a state is copied
// beforehand, so that the order of the updates does not matter.
func (c *compiler) writeUpdates(states []*graph.Variable) {
	updates := make([][]summand, len(states))
	for i, s := range states {
		updates[i] = c.summands(c.addTerms(nil, s.Next, factors{}))
		for j := range updates[i] {
			term := &updates[i][j]
			if j > 0 || term.vector != c.homes[s.Node] {
				term.vector = c.apartFrom(term.vector, state)
			}
			if term.hasGain {
				term.gain = c.apartFrom(term.gain, state)
			}
		}
	}
	c.code = &c.update
	for i, s := range states {
		c.combine(c.homes[s.Node], updates[i])
	}
}
