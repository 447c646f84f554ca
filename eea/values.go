package eea

import (
	"fmt"
	"math"

	"eea/eea/internal/precise"
	"eea/eea/model"
	"eea/eea/report"
)

// The digits of each kind of figure that are right, or that are worth giving.
const (
	boundDigits    = 9
	paperDigits    = 10
	rateDigits     = 6
	estimateDigits = 7
	stderrDigits   = 3
	secondsDigits  = 4
)

// short writes a number for a sentence.
func short(x float64) string { return fmt.Sprintf("%.6g", x) }

// when returns the text if the condition holds, and otherwise nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// whole is a value that reads back unchanged.
func whole(x float64) report.Value { return report.Float(x, report.AllDigits) }

// defined is a value that may not exist, or may have no digits that are right.
func defined(x float64, digits int) report.Value {
	if digits == 0 {
		return report.Missing("undefined")
	}
	return report.Float(x, digits)
}

// ratio is a value that is NaN if its divisor is 0.
func ratio(x float64, digits int) report.Value {
	if math.IsNaN(x) {
		digits = 0
	}
	return defined(x, digits)
}

// hundredths is a figure in dB, to two decimals.
func hundredths(x float64) report.Value { return whole(math.Round(100*x) / 100) }

// decimal returns a number, or else why it is missing.
func decimal(d Decimal, why string) report.Value {
	if d == "" {
		return report.Missing(why)
	}
	return report.Decimal(string(d))
}

// exactStep writes a step size as it was given, or to n digits if no decimal is exact.
func exactStep(beta model.Number, n int) report.Value {
	if _, ends := beta.Rat().FloatPrec(); ends {
		return report.Decimal(beta.String())
	}
	return report.Decimal(string(precise.Rounded(beta, n)))
}

// listOf returns a value for each item.
func listOf[Item any](items []Item, value func(Item) report.Value) report.Value {
	values := make([]report.Value, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return report.List(values...)
}
