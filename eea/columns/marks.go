package columns

import (
	"bytes"
	"regexp"

	"eea/eea/model"
)

var (
	commaPair     = regexp.MustCompile(`^(?:[+-]|\x{2212})?\d+(,\d+([eE][+-]?\d+)?)?$`)
	surelyDecimal = regexp.MustCompile(`,0\d|^(?:-|\x{2212})0,`)
	grouped       = regexp.MustCompile(`^(?:[+-]|\x{2212})?[1-9]\d{0,2}[.,]\d{3}$`)
)

// settleCommas decides whether a first row such as 1,5 is one number or two.
func (l *layout) settleCommas(above, rows []line) error {
	if l.separator != ',' || !commaPair.Match(rows[0].text) {
		return nil
	}
	decimal, known := commasAreDecimal(above, rows)
	if !known {
		return rows[0].errorf("%s may be one number or two: write decimal points, or put a line of titles above it", model.Quote(rows[0].text))
	}
	if decimal {
		l.separator = spaces
	}
	return nil
}

func commasAreDecimal(above, rows []line) (decimal, known bool) {
	for i, row := range rows {
		switch {
		case !commaPair.Match(row.text):
			if row.isRow() {
				return false, true
			}
		case surelyDecimal.Match(row.text), bytes.IndexByte(row.text, ',') < 0 && i < len(rows)-1:
			return true, true
		}
	}
	if len(above) == 0 || above[len(above)-1].comment || rows[0].afterBlank {
		return false, false
	}
	header := above[len(above)-1].text
	titles := len(split(nil, header, ','))
	return titles == 1, titles == 2 || len(bytes.Fields(header)) == 1 && titles == 1
}

// checkGrouping refuses a file in which every mark may group thousands. A comma is
// enough for doubt, and a point is in a column that also has whole numbers above 9.
func (l *layout) checkGrouping(rows []line) error {
	var cells [][]byte
	var doubt error
	marked, whole := make([]bool, l.width), make([]bool, l.width)
	ambiguous := false
	for _, row := range rows {
		cells = split(cells[:0], row.text, l.separator)
		for _, i := range l.kept {
			switch {
			case i >= len(cells) || !startsAsNumber(cells[i]):
				continue
			case !bytes.ContainsAny(cells[i], ".,"):
				whole[i] = whole[i] || len(cells[i]) > 1 && isDigit(cells[i][len(cells[i])-2])
			case !grouped.Match(cells[i]):
				return nil
			default:
				if marked[i] = true; doubt == nil {
					doubt = row.errorf("the mark in %q may be for decimals or thousands: save the file without grouping, and with more or fewer than three decimals", cells[i])
				}
			}
			ambiguous = ambiguous || marked[i] && whole[i] || bytes.IndexByte(cells[i], ',') >= 0
		}
	}
	if !ambiguous {
		return nil
	}
	return doubt
}
