package export

import (
	"bufio"
	"maps"
	"slices"
	"strings"

	"eea/eea/internal/wrap"
	"eea/moments"
	"eea/monomial"
)

// This file holds what every LaTeX, SymPy and MATLAB file shares. A bufio.Writer keeps
// its first error, so writers check only when they flush.

// A Format is a kind of file. Its value is its name.
type Format string

// The formats. Formulas can be written in LaTeX, SymPy and MATLAB.
const (
	Text         Format = "text"
	CSV          Format = "csv"
	JSON         Format = "json"
	LaTeX        Format = "latex"
	SymPy        Format = "sympy"
	MATLAB       Format = "matlab"
	NPZ          Format = "npz"
	MAT          Format = "mat"
	MatrixMarket Format = "mtx"
)

const lineWidth = 100

// wrapped joins words with spaces, and with lineBreak where a line would grow too long.
func wrapped(words []string, lineBreak string) string {
	return wrap.Join(words, lineWidth-1, lineBreak)
}

// writeComments writes each note as comment lines, whatever line breaks it holds.
func writeComments(w *bufio.Writer, mark string, notes ...string) {
	for _, note := range notes {
		w.WriteString(mark + wrapped(strings.Fields(note), "\n"+mark) + "\n")
	}
}

// symbolsOf returns the symbols in some polynomials: beta first, and the rest by name.
func symbolsOf(polys []monomial.Poly) []monomial.Symbol {
	found := map[monomial.Symbol]bool{}
	for _, p := range polys {
		for _, t := range p.Terms() {
			for _, w := range t.Powers {
				found[w.Symbol] = true
			}
		}
	}
	var first []monomial.Symbol
	if found[moments.Beta()] {
		first = append(first, moments.Beta())
		delete(found, moments.Beta())
	}
	return append(first, slices.SortedFunc(maps.Keys(found), monomial.Symbol.Compare)...)
}

func symbolNames(symbols []monomial.Symbol) []string {
	names := make([]string, len(symbols))
	for i, s := range symbols {
		names[i] = s.String()
	}
	return names
}

// beginLaTeX starts a document. Its \entry is a paragraph of mathematics, which TeX
// breaks to fit any column that it is pasted into.
func beginLaTeX(w *bufio.Writer, notes []string) {
	w.WriteString(`\documentclass{article}
\usepackage{amsmath}
\usepackage[margin=25mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\newcommand{\entry}[1]{{\raggedright\hangindent=2em\lineskiplimit=3pt\lineskip=3pt\noindent$\displaystyle #1$\par}}
\begin{document}
\raggedright

`)
	for _, note := range notes {
		writeComments(w, "", latexText(note))
		w.WriteString("\n")
	}
}

const endLaTeX = "\n\\end{document}\n"

// writeLaTeXEntry writes left = the summands, in several paragraphs if one would fill TeX's memory.
func writeLaTeXEntry(w *bufio.Writer, left string, summands []string) {
	const longestParagraph = 50_000
	words := []string{left, "="}
	length := 0
	for i, summand := range summands {
		words = append(words, strings.Fields(summand)...)
		length = length + len(summand)
		if length > longestParagraph || i == len(summands)-1 {
			w.WriteString(`\entry{` + wrapped(words, "\n  ") + "}\n")
			words = []string{`\qquad{}`}
			length = 0
		}
	}
}

func beginSymPy(w *bufio.Writer, notes []string, imports string, symbols []monomial.Symbol) {
	writeComments(w, "# ", notes...)
	w.WriteString("from sympy import " + imports + "\n\n")
	for _, name := range symbolNames(symbols) {
		w.WriteString(name + ` = Symbol("` + name + "\")\n")
	}
	if len(symbols) > 0 {
		w.WriteString("\n")
	}
}

// sympyExpression writes a long sum as Add(...): a chain of + takes SymPy quadratic time,
// and overflows Python's compiler.
func sympyExpression(p monomial.Poly) string {
	summands := p.Summands(SymPyNotation())
	if line := strings.Join(summands, " "); len(line) <= lineWidth || len(summands) == 1 {
		return line
	}
	for i, summand := range summands {
		summands[i] = strings.Replace(strings.TrimPrefix(summand, "+ "), "- ", "-", 1) + ","
	}
	return "Add(\n    " + wrapped(summands, "\n    ") + "\n)"
}

func matlabExpression(p monomial.Poly) string {
	return wrapped(p.Summands(MATLABNotation()), " ...\n    ")
}

// matlabFunction returns what makes the expression after it a function of the symbols, if any.
func matlabFunction(symbols []monomial.Symbol) string {
	if len(symbols) == 0 {
		return ""
	}
	return "@(" + strings.Join(symbolNames(symbols), ", ") + ") "
}
