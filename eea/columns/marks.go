package columns

import (
	"bytes"
	"regexp"

	"eea/eea/model"
)

var (
	// commaPair matches what may be one number with a decimal comma, or two.
	commaPair = regexp.MustCompile(`^(?:[+-]|\x{2212})?\d+(,\d+([eE][+-]?\d+)?)?$`)
	// surelyDecimal matches 1,05 and -0,5, since nobody writes 05 or -0 for a number.
	surelyDecimal = regexp.MustCompile(`,0\d|^(?:-|\x{2212})0,`)
	// grouped matches a number whose mark may set off thousands, such as 1,234.
	grouped = regexp.MustCompile(`^(?:[+-]|\x{2212})?[1-9]\d{0,2}[.,]\d{3}$`)
)

// settleCommas decides whether a first row such as 1,5 is one number or two.
func (l *layout) settleCommas(above, rows []line) error {
	if l.separator != ',' || !commaPair.Match(rows[0].text) {
		return nil
	}
	decimal, known := commasAreDecimal(above, rows)
	if !known {
		return rows[0].errorf("%s may be one number or two: "+
			"write decimal points, or put a line of titles above it", model.Quote(rows[0].text))
	}
	if decimal {
		l.separator = spaces
	}
	return nil
}

// commasAreDecimal looks for a row that settles the matter, and failing that at the titles.
func commasAreDecimal(above, rows []line) (decimal, known bool) {
	for i, row := range rows {
		switch {
		case !commaPair.Match(row.text):
			if row.isRow() {
				return false, true
			}
		case surelyDecimal.Match(row.text):
			return true, true
		case !hasByte(row.text, ',') && i < len(rows)-1: // the last may only be cut short
			return true, true
		}
	}
	if len(above) == 0 || above[len(above)-1].comment || rows[0].afterBlank {
		return false, false
	}
	header := above[len(above)-1].text
	titles := len(separator(',').split(nil, header))
	return titles == 1, titles == 2 || len(bytes.Fields(header)) == 1 && titles == 1
}

// checkGrouping refuses a file in which every mark may group thousands. A comma is
// enough for doubt, and a point is in a column that also has whole numbers above 9.
func (l *layout) checkGrouping(rows []line) error {
	var cells [][]byte
	var doubt error
	marked := make([]bool, l.width)
	whole := make([]bool, l.width)
	ambiguous := false
	for _, row := range rows {
		cells = l.separator.split(cells[:0], row.text)
		for _, i := range l.kept {
			if i >= len(cells) || !startsAsNumber(cells[i]) {
				continue
			}
			cell := cells[i]
			switch {
			case !bytes.ContainsAny(cell, ".,"):
				hasTens := len(cell) > 1 && isDigit(cell[len(cell)-2])
				whole[i] = whole[i] || hasTens
			case !grouped.Match(cell):
				return nil
			default:
				marked[i] = true
				if doubt == nil {
					doubt = row.errorf("the mark in %q may be for decimals or thousands: save the "+
						"file without grouping, and with more or fewer than three decimals", cell)
				}
			}
			ambiguous = ambiguous || marked[i] && whole[i] || hasByte(cell, ',')
		}
	}
	if !ambiguous {
		return nil
	}
	return doubt
}
