package exact

import (
	"slices"

	"eea/moments"
	"eea/monomial"
)

// A Form is a linear function of the states, whose coefficients are polynomials in beta.
type Form []moments.Entry[monomial.Poly]

// Plus returns the form with a constant added.
func (f Form) Plus(constant monomial.Poly) Form {
	return append(slices.Clone(f), moments.Entry[monomial.Poly]{Node: 0, Value: constant})
}

// Times returns the form multiplied by a factor.
func (f Form) Times(factor monomial.Poly) Form {
	product := slices.Clone(f)
	for i := range product {
		product[i].Value = product[i].Value.Mul(factor)
	}
	return product
}

// Constant returns the value of the form with every state at zero.
func (f Form) Constant() (sum monomial.Poly) {
	for _, e := range f {
		if e.Node == 0 {
			sum = sum.Add(e.Value)
		}
	}
	return sum
}

// InBeta returns the coefficient of each power of beta in the form, from the constant up.
func (f Form) InBeta() (forms []Form) {
	for _, e := range f {
		for power, c := range e.Value.Coefficients(moments.Beta()) {
			if power == len(forms) {
				forms = append(forms, nil)
			}
			forms[power] = append(forms[power], moments.Entry[monomial.Poly]{Node: e.Node, Value: c})
		}
	}
	return forms
}

// Mean returns the sum of the means of some products, which must have been seeds.
func (s *System) Mean(products ...[]moments.Var) Form {
	var nodes []moments.Entry[monomial.Handle]
	for _, factors := range products {
		if node, kept := s.Closure.Node(factors...); kept {
			nodes = append(nodes, moments.Entry[monomial.Handle]{Node: node, Value: monomial.One})
		}
	}
	return s.form(s.eliminator.Present(nodes))
}

// Next returns the value of a form at k+1, as a form at k.
func (s *System) Next(f Form) Form {
	states := make([]moments.Entry[monomial.Handle], len(f))
	for i, e := range f {
		states[i].Node = e.Node
		states[i].Value = s.pool.Intern(e.Value)
	}
	return s.form(s.eliminator.Next(states))
}

func (s *System) form(entries []moments.Entry[monomial.Handle]) Form {
	f := make(Form, len(entries))
	for i, e := range entries {
		f[i].Node = e.Node
		f[i].Value = s.pool.Poly(e.Value)
	}
	return f
}

// Output gives each form a row, and returns their nodes. It must come before any
// operator is made.
func (s *System) Output(forms ...Form) (nodes []int) {
	for _, f := range forms {
		for power, part := range f.InBeta() {
			for _, e := range part {
				first := len(s.Factors)
				s.addFactors(e.Value, power)
				s.addEntries(e.Node, first, len(s.Factors))
			}
		}
		nodes = append(nodes, s.Nodes())
		s.starts = append(s.starts, len(s.columns))
	}
	return nodes
}
