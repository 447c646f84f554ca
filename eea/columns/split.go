package columns

import (
	"bytes"
	"regexp"
	"strings"
)

// A separator is the byte between the cells of a row.
type separator byte

// spaces is the separator that stands for any run of blanks.
const spaces separator = ' '

// blankBetween matches cells that only blanks part, as in "0,5 1,5".
var blankBetween = regexp.MustCompile(`[^,\s] +[^,\s]`)

// separatorOf returns the separator that a line has if it is a row. A comma comes late,
// because it may be a decimal mark.
func separatorOf(text []byte) separator {
	const searched = 4096 // bytes: many cells, and yet quick to match in a very long row
	inner := bytes.TrimSpace(text)
	switch {
	case hasByte(text, ';'):
		return ';'
	case hasByte(text, '|'):
		return '|'
	case bytes.Contains(inner, []byte(",\t")):
		return ','
	case hasByte(inner, '\t'):
		return '\t'
	case hasByte(text, ',') && !blankBetween.Match(text[:min(len(text), searched)]):
		return ','
	}
	return spaces
}

func hasByte(text []byte, c byte) bool { return bytes.IndexByte(text, c) >= 0 }

// split appends the cells of a line to dst, without quotes or empty cells at the end.
// They are parts of the line, and last as long as it does.
func (s separator) split(dst [][]byte, text []byte) [][]byte {
	for len(text) > 0 {
		if s == spaces {
			text = bytes.TrimLeft(text, " \t")
		}
		var cell []byte
		cell, text = s.cut(text)
		dst = append(dst, unquote(cell))
	}
	for len(dst) > 0 && len(dst[len(dst)-1]) == 0 {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// cut cuts a line at its first separator outside quotes.
//
// encoding/csv cannot do this for files that were typed or aligned. It lets nothing follow
// a closing quote, not even a blank: it refuses the line or, with LazyQuotes, joins the cell
// to the next. Nor can it take spaces and tabs alike as the separator.
func (s separator) cut(text []byte) (cell, rest []byte) {
	quoted := false
	for i, c := range text {
		switch {
		case c == '"':
			quoted = !quoted
		case !quoted && (c == byte(s) || c == '\t' && s == spaces):
			return text[:i], text[i+1:]
		}
	}
	return text, nil
}

// unquote returns a cell without blanks, or a pair of quotes of either kind, around it.
func unquote(cell []byte) []byte {
	cell = bytes.TrimSpace(cell)
	last := len(cell) - 1
	if last > 0 && cell[0] == cell[last] && (cell[0] == '"' || cell[0] == '\'') {
		return bytes.TrimSpace(cell[1:last])
	}
	return cell
}

// titleOf returns the text of a cell, in which CSV doubles each quote.
func titleOf(cell []byte) string { return strings.ReplaceAll(string(cell), `""`, `"`) }

// countCells returns about how many cells a line has, without storing them.
func countCells(text []byte) (n int) {
	s := separatorOf(text)
	if s != spaces {
		return bytes.Count(text, []byte{byte(s)})
	}
	for range bytes.FieldsSeq(text) {
		n++
	}
	return n
}
