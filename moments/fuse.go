package moments

// A function such as 1 / (eps + |X|^2) is huge just where the X that it multiplies is small. Taken one
// after the other, the two would leave their product to come of cancellation between huge moments.
// So a steep table and the samples of its own that multiply it become one table.

import (
	"math"
	"math/big"
	"slices"

	"eea/monomial"
)

// isSteep reports whether the largest value is far above the median of those that are not 0.
func (t *table) isSteep() bool {
	const mostRatio = 100 // its square is what a mean square can lose
	var sizes []float64
	for _, value := range t.values {
		if !value.IsZero() {
			sizes = append(sizes, math.Abs(value.Float()))
		}
	}
	slices.Sort(sizes)
	return len(sizes) > 0 && sizes[len(sizes)-1] > mostRatio*sizes[(len(sizes)-1)/2]
}

// A fusion is the summands that are alike but for a steep table's own samples.
type fusion struct {
	rest  summand // all their other factors
	parts []Expr  // the table, times the samples and the coefficient of each
}

// fused returns an equal expression in which no steep table is multiplied by its own samples.
func (b *Builder) fused(e Expr) Expr {
	if !slices.ContainsFunc(b.tables, func(t *table) bool { return t.steep }) {
		return e
	}
	var kept []Expr
	var fusions []*fusion
	byShape := map[string]*fusion{}
	for _, s := range e.summands {
		own, rest, isSteep := b.steepPart(s)
		if !isSteep {
			kept = append(kept, s.expr())
			continue
		}
		shape := string(rest.times(summand{tables: own.tables}).appendShape(nil))
		if byShape[shape] == nil {
			byShape[shape] = &fusion{rest: rest}
			fusions = append(fusions, byShape[shape])
		}
		byShape[shape].parts = append(byShape[shape].parts, own.expr())
	}
	identity := func(args []*big.Rat) (*big.Rat, error) { return args[0], nil }
	for _, f := range fusions {
		kept = append(kept, b.Function("a product with a function", identity, Sum(f.parts...)).Times(f.rest.expr()))
	}
	return Sum(kept...).collected()
}

// steepPart splits a summand, if it holds a steep table and has a number for its coefficient.
func (b *Builder) steepPart(s summand) (own, rest summand, ok bool) {
	i := slices.IndexFunc(s.tables, func(i int) bool { return b.tables[i].steep })
	if _, numeric := s.coefficient.Rat(); i < 0 || !numeric {
		return own, rest, false
	}
	own = summand{coefficient: s.coefficient, tables: s.tables[i : i+1]}
	rest = summand{coefficient: monomial.Int(1), beta: s.beta, vars: s.vars}
	rest.tables = slices.Concat(s.tables[:i], s.tables[i+1:])
	for _, sample := range s.samples {
		if slices.Contains(b.tables[s.tables[i]].samples, sample) {
			own.samples = append(own.samples, sample)
		} else {
			rest.samples = append(rest.samples, sample)
		}
	}
	return own, rest, true
}
