package columns

import (
	"bytes"

	"eea/eea/model"
)

// exponents checks for a file that was cut within its last number. If 1.25e-03 is cut to 1.2
// it is still a number, but stands out where every row above ends with an exponent.
type exponents struct {
	rows  int  // that had one
	mixed bool // some row had none, so that nothing can be told
}

// habitRows is how many exponents in a row show a fixed format, rather than small values.
const habitRows = 8

// check takes each row in turn, with its last number.
func (e *exponents) check(row *line, last []byte) error {
	switch {
	case e.mixed:
	case bytes.ContainsAny(last, "eE"):
		e.rows++
	case row.unended && e.rows >= habitRows:
		return row.errorf("%s lacks the exponent of every row above: the file seems cut short",
			model.Quote(last))
	default:
		e.mixed = true
	}
	return nil
}
