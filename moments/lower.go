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
	r           Recursion
	hiddenTerms int
	places      []Var // of each declaration among the variables
	hidden      map[sampled]Var
	sized       map[sampled]Var // the same, for the size of a sample
	applied     map[application]Var
}

// mostHiddenTerms is far beyond any recursion that can be closed.
const mostHiddenTerms = 1 << 19

// sampled is a sample times a variable.
type sampled struct {
	sample Sample
	of     Var
}

// An application is a table times a variable.
type application struct {
	table int
	of    Var
}

// lower returns the recursion with the given declarations as its errors and deviations.
func (b *Builder) lower(errorVars, deviations []Var) (*Recursion, error) {
	l := &lowering{Builder: b, hidden: map[sampled]Var{}, sized: map[sampled]Var{}, applied: map[application]Var{}}
	l.r = Recursion{Sources: slices.Clone(b.sources), Unmodelled: b.unmodelled, Rounded: b.rounded}
	if b.rounded {
		l.r.Digits = b.digits()
	}
	for source, split := range b.split {
		l.r.Sources[source] = split.size
	}
	for _, d := range b.variables {
		for _, s := range d.value.summands {
			if t := l.term(s); !t.Coefficient.IsZero() { // two cycles may never meet
				d.Terms = append(d.Terms, t)
			}
			if l.hiddenTerms > mostHiddenTerms {
				return nil, fmt.Errorf("the recursion %w", errTooLong)
			}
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

// term moves all factors of a summand, but for its cycles and its first sample, into hidden temporaries.
func (l *lowering) term(s summand) Term {
	t := Term{Coefficient: s.coefficient, Beta: s.beta, Sample: Sample{Source: NoSource}}
	if len(s.vars) == 1 {
		t.Of = l.places[s.vars[0]]
	}
	for _, i := range s.tables {
		if table := l.tables[i]; len(table.samples) == 0 {
			t = t.timesCycle(table.values)
		} else {
			t.Of = l.apply(application{i, t.Of})
		}
	}
	var samples []Sample
	for _, sample := range s.samples {
		if split, isSplit := l.split[sample.Source]; isSplit {
			t.Of = l.size(sampled{sample, t.Of})
			sample.Source = split.sign
		}
		samples = append(samples, sample)
	}
	t.Coefficient, samples = l.reduce(t.Coefficient, samples)
	for _, sample := range slices.Backward(samples) {
		t.Sample, t.Of = sample, l.named(sampled{t.Sample, t.Of})
	}
	return t
}

// apply returns a variable whose value is a table times a variable.
func (l *lowering) apply(a application) Var {
	if _, known := l.applied[a]; !known {
		table := l.tables[a.table]
		l.applied[a] = l.hide(l.clenshaw(table.samples, table.coefficients, a.of)...)
	}
	return l.applied[a]
}

// size returns a variable whose value is the size of a sample of a split source, times a variable.
func (l *lowering) size(part sampled) Var {
	if _, known := l.sized[part]; !known {
		l.sized[part] = l.hide(
			Term{Coefficient: l.split[part.sample.Source].mean, Sample: Sample{Source: NoSource}, Of: part.of},
			Term{Coefficient: monomial.Int(1), Sample: part.sample, Of: part.of},
		)
	}
	return l.sized[part]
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
	l.hiddenTerms += len(terms)
	name := fmt.Sprint("t", len(l.r.Variables)-len(l.places))
	return l.add(Variable{Name: name, Kind: Temporary, Terms: terms})
}
