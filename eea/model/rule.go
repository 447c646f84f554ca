package model

import "fmt"

// UpdateRule writes the update of a valid model as lines of C for one tap i, given the name of
// its step size. The last lines say what the other names stand for.
func (m Model) UpdateRule(step string) []string {
	a := m.Algorithm
	weight, regressor := "w[i]", "x[i]"
	var terms []string
	if m.HasPath() {
		regressor = "xf[i]"
		terms = append(terms,
			"xf is the input filtered by the path's estimate, in a delay line like x",
			"e is the desired signal less the filter's output after the path")
	} else {
		terms = append(terms, "e is the desired signal less the filter's output")
	}
	if a.HasDCT() {
		terms = append(terms, "W and X are the orthonormal DCT-II of w and "+regressor[:len(regressor)-3])
		weight, regressor = "W[i]", "X[i]"
	}

	descent, penalty := "e * "+regressor, a.penalty()
	if penalty != "" {
		descent = fmt.Sprintf("(%s - %s * %s)", descent, penalty, weight)
	}
	if a.IsNormalised() {
		descent += " / " + a.divisor(penalty)
	}
	if !m.Leak.IsZero() {
		descent = fmt.Sprintf("(%s - %g * %s)", descent, m.Leak.float, weight)
	}
	update := fmt.Sprintf("%s += %s * %s;", weight, step, descent)
	return append(append([]string{update}, terms...), a.terms(regressor)...)
}

// penalty writes xi q_i, or nothing without a regulariser.
func (a Algorithm) penalty() string {
	xi := fmt.Sprintf("%g", a.Xi.float)
	switch {
	case a.IsVariable():
		xi = "xi"
	case a.Xi.IsZero():
		return ""
	}
	if len(a.XiWeights) > 0 || a.Name == L1VRTDNLMS {
		return xi + " * q[i]"
	}
	return xi
}

func (a Algorithm) divisor(penalty string) string {
	sum := "p[i]"
	if a.Name == NLMS {
		sum = "p"
	}
	sum += fmt.Sprintf(" + %g", a.Eps.Or(DefaultEps))
	if penalty != "" && a.Norm != NormEq9 {
		sum += " + " + penalty
	}
	return "(" + sum + ")"
}

func (a Algorithm) terms(regressor string) (terms []string) {
	switch {
	case a.Name == NLMS:
		terms = append(terms, "p is the sum over i of the square of "+regressor)
	case a.IsNormalised():
		const format = "p[i] has first moved %g of the way to the square of %s"
		terms = append(terms, fmt.Sprintf(format, a.Alpha.Or(DefaultAlpha), regressor))
	}
	if a.IsVariable() {
		terms = append(terms, "xi is the variable regulariser of Chan, Chu and Zhang")
	}
	switch {
	case a.Name == L1VRTDNLMS:
		terms = append(terms, "q[i] is the regulariser's weight, by default 1, over the size of weight i")
	case len(a.XiWeights) > 0 && a.penalty() != "":
		terms = append(terms, "q holds the regulariser's weights")
	}
	return terms
}
