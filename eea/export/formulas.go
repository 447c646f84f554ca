package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strings"

	"eea/eea/model"
	"eea/monomial"
)

// A Formula is a named ratio of polynomials.
type Formula struct {
	// Name is an identifier, such as mse or msd_ia. LaTeX sets it in capitals, with what
	// follows the first underscore as a subscript.
	Name string
	// A Denominator that is left as the zero value stands for 1.
	Numerator, Denominator monomial.Poly
	// Remainder, if positive, marks a series that leaves out O(beta^Remainder).
	Remainder int
}

func (f Formula) isRatio() bool {
	c, constant := f.Denominator.Rat()
	return !f.Denominator.IsZero() && (!constant || c.Cmp(big.NewRat(1, 1)) != 0)
}

// WriteFormulas writes a whole LaTeX, SymPy or MATLAB file, headed by some notes in plain
// text. In MATLAB each formula is a function of all the symbols, with beta first.
func WriteFormulas(out io.Writer, format Format, notes []string, formulas ...Formula) error {
	var polys []monomial.Poly
	for _, f := range formulas {
		polys = append(polys, f.Numerator, f.Denominator)
	}
	w := bufio.NewWriter(out)
	symbols := symbolsOf(polys)
	switch format {
	case LaTeX:
		beginLaTeX(w, notes)
		for _, f := range formulas {
			f.writeLaTeX(w)
		}
		w.WriteString(endLaTeX)
	case SymPy:
		beginSymPy(w, notes, "Add, Rational, S, Symbol", symbols)
		for _, f := range formulas {
			f.writeSymPy(w)
		}
	case MATLAB:
		return writeMATLABFormulas(w, notes, symbols, formulas)
	default:
		return model.Invalid("Format", "formulas are written as latex, sympy or matlab, not %s", model.Quote(format))
	}
	return w.Flush()
}

func (f Formula) writeLaTeX(w *bufio.Writer) {
	const longestFraction = 110 // characters of source that surely fit on a line
	name, subscript, _ := strings.Cut(strings.ToUpper(f.Name), "_")
	name = `\mathrm{` + latexText(name) + "}"
	if subscript != "" {
		name += `_{\mathrm{` + latexText(subscript) + "}}"
	}
	var remainder []string
	if f.Remainder > 0 {
		remainder = []string{fmt.Sprintf(`+ O(\beta^{%d})`, f.Remainder)}
	}
	n := LaTeXNotation()
	above := f.Numerator.Format(n)
	below := f.Denominator.Format(n)
	switch {
	case !f.isRatio():
		writeLaTeXEntry(w, name, append(f.Numerator.Summands(n), remainder...))
	case max(len(above), len(below)) <= longestFraction:
		writeLaTeXEntry(w, name, append([]string{`\frac{` + above + "}{" + below + "}"}, remainder...))
	default:
		writeLaTeXEntry(w, name, append([]string{`\frac{p_{` + name + `}}{q_{` + name + "}}"}, remainder...))
		writeLaTeXEntry(w, "p_{"+name+"}", f.Numerator.Summands(n))
		writeLaTeXEntry(w, "q_{"+name+"}", f.Denominator.Summands(n))
	}
}

func (f Formula) writeSymPy(w *bufio.Writer) {
	w.WriteString(f.Name + " = S(" + sympyExpression(f.Numerator) + ")")
	if f.isRatio() {
		w.WriteString(" / (" + sympyExpression(f.Denominator) + ")")
	}
	if f.Remainder > 0 {
		fmt.Fprintf(w, "  # + O(beta**%d)", f.Remainder)
	}
	w.WriteString("\n")
}

var errBeyondFloat = errors.New(
	"a coefficient is beyond the range of floating point: write it exactly, with `Format: sympy` or json")

func writeMATLABFormulas(w *bufio.Writer, notes []string, symbols []monomial.Symbol, formulas []Formula) error {
	lines := make([]string, len(formulas))
	for i, f := range formulas {
		if f.isRatio() && !fitFloat(1e100, f.Numerator, f.Denominator) {
			scale := monomial.Constant(new(big.Rat).Inv(f.Denominator.Terms()[0].Coefficient))
			f.Numerator = f.Numerator.Mul(scale)
			f.Denominator = f.Denominator.Mul(scale)
		}
		if !fitFloat(math.MaxFloat64, f.Numerator, f.Denominator) {
			return errBeyondFloat
		}
		lines[i] = matlabExpression(f.Numerator)
		if f.isRatio() {
			lines[i] = "(" + lines[i] + ") ...\n    ./ (" + matlabExpression(f.Denominator) + ")"
		}
		lines[i] = f.Name + " = " + matlabFunction(symbols) + lines[i] + ";"
		if f.Remainder > 0 {
			lines[i] += fmt.Sprintf("  %% + O(beta^%d)", f.Remainder)
		}
	}
	writeComments(w, "% ", notes...)
	w.WriteString(strings.Join(lines, "\n") + "\n")
	return w.Flush()
}

// fitFloat reports whether the size of every coefficient is between 1/largest and largest.
func fitFloat(largest float64, polys ...monomial.Poly) bool {
	for _, p := range polys {
		for _, t := range p.Terms() {
			if x, _ := t.Coefficient.Float64(); math.Abs(x) > largest || math.Abs(x) < 1/largest {
				return false
			}
		}
	}
	return true
}
