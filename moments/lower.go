package moments

import (
	"errors"
	"fmt"
	"slices"

	"eea/monomial"
)

// A lowering writes a builder's values as terms, each of at most one sample and one variable. What
// else a summand holds goes into hidden temporaries, which come just before their first use.
type lowering struct {
	*Builder
	r      Recursion
	places []Var // of each declaration among the variables
	hidden map[sampled]Var
}

// sampled is a sample times a variable.
type sampled struct {
	sample Sample
	of     Var
}

// lower returns the recursion with the given declarations as its errors and deviations.
func (b *Builder) lower(errorVars, deviations []Var) (*Recursion, error) {
	l := &lowering{Builder: b, hidden: map[sampled]Var{}}
	l.r = Recursion{Sources: slices.Clone(b.sources), Unmodelled: b.unmodelled}
	for _, d := range b.variables {
		for _, s := range d.value.summands {
			d.Terms = append(d.Terms, l.term(s))
		}
		l.places = append(l.places, l.add(d.Variable))
	}
	for i, v := range l.r.Variables {
		l.r.Variables[i].Next = l.places[v.Next]
	}
	for _, v := range errorVars {
		l.r.Errors = append(l.r.Errors, l.places[v])
	}
	for _, v := range deviations {
		l.r.Deviations = append(l.r.Deviations, l.places[v])
	}
	if len(l.r.Watched()) == 0 {
		return nil, errors.New("the error depends on no state, so nothing adapts")
	}
	return &l.r, nil
}

func (l *lowering) add(v Variable) Var {
	l.r.Variables = append(l.r.Variables, v)
	return Var(len(l.r.Variables) - 1)
}

// term moves all samples of a summand but the first into hidden temporaries.
func (l *lowering) term(s summand) Term {
	part := sampled{Sample{Source: NoSource}, One}
	if len(s.vars) == 1 {
		part.of = l.places[s.vars[0]]
	}
	for _, sample := range slices.Backward(s.samples) {
		part = sampled{sample, l.named(part)}
	}
	return Term{Coefficient: s.coefficient, Beta: s.beta, Sample: part.sample, Of: part.of}
}

// named returns a variable whose value is a sample, if there is one, times a variable.
func (l *lowering) named(part sampled) Var {
	if part.sample.Source == NoSource {
		return part.of
	}
	if _, known := l.hidden[part]; !known {
		l.hidden[part] = l.hide(Term{Coefficient: monomial.Int(1), Sample: part.sample, Of: part.of})
	}
	return l.hidden[part]
}

// hide adds a temporary that the builder did not declare.
func (l *lowering) hide(terms ...Term) Var {
	name := fmt.Sprint("t", len(l.r.Variables)-len(l.places))
	return l.add(Variable{Name: name, Kind: Temporary, Terms: terms})
}
