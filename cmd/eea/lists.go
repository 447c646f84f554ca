package main

import (
	"io"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"eea/eea/columns"
	"eea/eea/model"
)

// list returns numbers written as 1,-0.9 or [1 -0.9], or in the file that follows an @.
func (j *job) list(name string, otherwise []model.Number) []model.Number {
	if !j.has(name) {
		return otherwise
	}
	text := strings.TrimSpace(j.text(name))
	var items []string
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		j.read(name, path, func(r io.Reader) (err error) {
			items, err = columns.ReadColumn(r, name, model.MostTaps)
			return err
		})
	} else if items, text = splitList(text); text != "" {
		j.invalid(name, "%s", text)
	}
	if len(items) == 0 || len(items) > model.MostTaps {
		j.invalid(name, "needs from 1 to %d numbers, such as 1,-0.9", model.MostTaps)
		return otherwise
	}
	numbers := make([]model.Number, len(items))
	for i, item := range items {
		numbers[i] = j.parse(name, item)
	}
	return numbers
}

// splitList returns the items of a list, or why it is ambiguous.
func splitList(text string) (items []string, fault string) {
	if text = strings.TrimSpace(text); len(text) > 1 && slices.Contains([]string{"[]", "()", "{}"}, text[:1]+text[len(text)-1:]) {
		text = text[1 : len(text)-1]
	}
	parts := strings.Split(strings.TrimRight(strings.TrimSpace(text), ",;"), ",")
	if surelyDecimalComma.MatchString(text) {
		return nil, "has a comma that seems to mark decimals or thousands; write a decimal with a point, as in 0.05"
	}
	for _, part := range parts {
		words := strings.Fields(strings.ReplaceAll(part, ";", " "))
		switch {
		case len(parts) > 1 && len(words) == 0:
			return nil, "has two commas with no number between them"
		case len(parts) > 1 && len(words) > 1:
			return nil, "mixes commas with other separators; use one kind, and a point for decimals, as in 1,-0.9"
		}
		items = append(items, words...)
	}
	return items, ""
}

// surelyDecimalComma matches 1,05 and 1,000: no item of a list starts with 0 and a digit.
var surelyDecimalComma = regexp.MustCompile(`\d,0\d`)

var decimalComma = regexp.MustCompile(`^\s*0,\d+\s*$`)

// steps returns the step sizes of --beta: a list, or first:step:last.
func (j *job) steps() []model.Number {
	var steps []model.Number
	if parts := strings.Split(j.text("beta"), ":"); decimalComma.MatchString(j.text("beta")) {
		j.invalid("beta", "%s would be a list of two step sizes; write a decimal with a point, as in 0.05", model.Quote(j.text("beta")))
	} else if len(parts) == 1 || strings.HasPrefix(parts[0], "@") {
		steps = j.list("beta", nil)
	} else if len(parts) == 3 {
		steps = j.sweep(j.parse("beta", parts[0]).Rat(), j.parse("beta", parts[1]).Rat(), j.parse("beta", parts[2]).Rat())
	} else {
		j.invalid("beta", "a sweep is first:step:last, as in 0.01:0.01:0.1")
	}
	if i := slices.IndexFunc(steps, func(n model.Number) bool { return n.Float() < 0 }); i >= 0 {
		j.invalid("beta", "a step size cannot be negative, and one is %v", steps[i])
	}
	return steps
}

func (j *job) sweep(first, step, last *big.Rat) (steps []model.Number) {
	span := new(big.Rat).Sub(last, first)
	if step.Sign() == 0 || span.Sign()*step.Sign() < 0 {
		j.invalid("beta", "in first:step:last, the step must lead from the first to the last")
		return nil
	}
	if span.Quo(span, step).Cmp(big.NewRat(model.MostTaps, 1)) >= 0 {
		j.invalid("beta", "a sweep can have at most %d step sizes", model.MostTaps)
		return nil
	}
	for i := big.NewRat(0, 1); i.Cmp(span) <= 0; i.Add(i, big.NewRat(1, 1)) {
		beta := new(big.Rat).Mul(i, step)
		steps = append(steps, model.Rational(beta.Add(beta, first)))
	}
	return steps
}

// step returns the single step size of --beta, or 0 if it was not given.
func (j *job) step() model.Number {
	steps := append(j.steps(), model.Number{})
	if len(steps) > 2 {
		j.invalid("beta", "takes one step size here, not %d", len(steps)-1)
	}
	return steps[0]
}
