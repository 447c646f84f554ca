package model

import "strconv"

// Rounded returns x to so many significant digits.
func Rounded(x float64, digits int) Number {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return Float(rounded)
}
