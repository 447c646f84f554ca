package moments

import (
	"regexp"
	"strconv"
	"strings"

	"eea/monomial"
)

// A Moment describes a state: the mean of its variables times, for each sample, the
// basis polynomial of the given degree.
type Moment struct {
	Variables []Var // sorted, with repeats
	Samples   []SamplePower
	// Phase, if positive, multiplies the moment by 1 where k mod the period is that, and by 0 elsewhere.
	// With no variables, the state is the period times that factor, less 1.
	Phase int
	alpha []monomial.Exponent
}

// A SamplePower is one element of an alpha.
type SamplePower struct {
	Sample
	Degree int
}

// State describes a state.
func (c *Closure) State(state int) (m Moment) {
	c.describe(&m, c.keys[state])
	return m
}

func (p *plan) describe(m *Moment, key uint64) {
	m.Variables, m.Samples = p.productOf(key).factors, m.Samples[:0]
	m.Phase = p.productOf(key).phase
	m.alpha = p.packing.Exponents(m.alpha, key)
	for _, e := range m.alpha {
		m.Samples = append(m.Samples, SamplePower{p.sample(int(e.Slot)), int(e.Count)})
	}
}

// Name writes a state as a person would: E[u(k-1)^2 w0(k)^2]. In the orthogonal
// basis, the polynomial of degree 2 in that sample is p2(u(k-1)). A name that is not a word is quoted.
// phase1(k) is 1 where k mod the period is 1, and otherwise 0, and wave1(k) is the period times that, less 1.
func (c *Closure) Name(state int) string {
	m := c.State(state)
	var parts []string
	if m.Phase > 0 {
		name := "phase"
		if len(m.Variables) == 0 {
			name = "wave"
		}
		parts = append(parts, name+strconv.Itoa(m.Phase)+"(k)")
	}
	power := func(base string, n int) string {
		if n == 1 {
			return base
		}
		return base + "^" + strconv.Itoa(n)
	}
	for _, s := range m.Samples {
		sample := monomial.Written(c.recursion.Sources[s.Source].Name) + "(k-" + strconv.Itoa(s.Lag) + ")"
		if c.basis == Orthogonal && s.Degree > 1 {
			parts = append(parts, "p"+strconv.Itoa(s.Degree)+"("+sample+")")
		} else {
			parts = append(parts, power(sample, s.Degree))
		}
	}
	for rest := m.Variables; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		name := timed(c.recursion.Variables[rest[0]].Name)
		parts, rest = append(parts, power(name, n)), rest[n:]
	}
	if len(parts) == 0 {
		return "1"
	}
	return "E[" + strings.Join(parts, " ") + "]"
}

var delayed = regexp.MustCompile(`(?s)^(.*)(\(k-[0-9]+\))$`)

// timed writes a variable at time k, unless its name ends with an earlier time.
func timed(name string) string {
	if parts := delayed.FindStringSubmatch(name); parts != nil {
		return monomial.Written(parts[1]) + parts[2]
	}
	return monomial.Written(name) + "(k)"
}

// Initial returns the value of a state at k = 0, when the variables are constants.
func (c *Closure) Initial(state int) monomial.Poly {
	m, value := c.State(state), monomial.Int(1)
	switch {
	case m.Phase > 0 && len(m.Variables) == 0:
		return monomial.Int(-1)
	case m.Phase > 0 || c.basis == Orthogonal && len(m.Samples) > 0:
		return monomial.Poly{}
	}
	for _, s := range m.Samples {
		value = value.Mul(c.recursion.Sources[s.Source].Moment(s.Degree))
	}
	for _, v := range m.Variables {
		value = value.Mul(c.recursion.Variables[v].Initial)
	}
	return value
}
