package columns

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"eea/eea/model"
)

// A layout says where the numbers are. It is worked out from the head of a file.
type layout struct {
	separator byte
	width     int      // cells in a row
	margin    int      // of which so many at the left are empty
	kept      []int    // the places of the columns: not the margin, an index or text
	titles    []string // for every cell of a row, or nil
	ragged    bool     // a row may lack cells of text at its end
}

var (
	blankBetween = regexp.MustCompile(`[^,\s] +[^,\s]`)
	dateOrTime   = regexp.MustCompile(`^\d+(:\d\d|[-/.]\d+[-/.]\d)`)
	wordedNumber = regexp.MustCompile(`^\S+ [^\s\d]?\d+([.,]\d+)?$`)
)

// separatorOf returns the separator that a line has if it is a row.
func separatorOf(text []byte) byte {
	for _, c := range []byte(";|") {
		if bytes.IndexByte(text, c) >= 0 {
			return c
		}
	}
	switch inner := bytes.TrimSpace(text); {
	case bytes.Contains(inner, []byte(",\t")):
		return ','
	case bytes.IndexByte(inner, '\t') >= 0:
		return '\t'
	case bytes.IndexByte(text, ',') >= 0 && !blankBetween.Match(text[:min(len(text), 4096)]):
		return ','
	}
	return spaces
}

func (l line) cells() [][]byte { return split(nil, l.text, separatorOf(l.text)) }

func (l line) isRow() bool {
	cells := l.cells()
	return !l.comment && len(cells) > 0 && !slices.ContainsFunc(cells, isText)
}

func isCommentLine(l line) bool { return l.comment }

// findLayout returns the layout of a file that starts with some lines, and those of
// them from the first row on, without comments.
func findLayout(head []line) (layout, []line, error) {
	l, rows := layoutWithText(head)
	if rows == nil {
		first := slices.IndexFunc(head, line.isRow)
		if first < 0 {
			return l, nil, noRows(head)
		}
		above := head[:first]
		rows = slices.DeleteFunc(head[first:], isCommentLine)
		if len(rows) > 1 && margin(rows[0]) > margin(rows[1]) && isCount(rows[0].cells()[margin(rows[0]):]) {
			above, rows = head[:first+1], rows[1:] // pandas writes ",0,1" over an index and two columns
		}
		l = layout{separator: separatorOf(rows[0].text), margin: margin(rows[0])}
		if err := l.settleCommas(above, rows); err != nil {
			return l, nil, err
		}
		l.width = len(split(nil, rows[0].text, l.separator))
		for i := l.margin; i < l.width; i++ {
			l.kept = append(l.kept, i)
		}
		if err := l.findTitles(above, rows); err != nil {
			return l, nil, err
		}
	}
	if l.hasIndex(rows) {
		l.kept = l.kept[1:]
	}
	return l, rows, l.checkGrouping(rows)
}

// layoutWithText recognises a table with a header, in which some columns hold no number
// at all, but remarks or dates. Without one it returns no rows.
func layoutWithText(head []line) (layout, []line) {
	for at, header := range head[:min(len(head), 100)] {
		l := layout{separator: separatorOf(header.text), ragged: true}
		if l.separator == spaces {
			l.separator = ','
		}
		titles := split(nil, header.text, l.separator)
		if header.isRow() {
			break
		} else if l.width = len(titles); header.comment || l.width < 2 || slices.ContainsFunc(titles, startsAsNumber) {
			continue
		}
		rows := slices.DeleteFunc(slices.Clone(head[at+1:]), isCommentLine)
		numbers, text := make([]int, l.width), make([]bool, l.width)
		var cells [][]byte
		for _, row := range rows {
			cells = split(cells[:0], row.text, l.separator)
			for i, cell := range cells[:min(len(cells), l.width)] {
				if !startsAsNumber(cell) || isText(cell) && dateOrTime.Match(cell) {
					text[i] = text[i] || isText(cell)
				} else {
					numbers[i]++
				}
			}
		}
		words := 0
		for i, title := range titles {
			if l.titles = append(l.titles, titleOf(title)); numbers[i] > 0 {
				l.kept = append(l.kept, i)
			} else if text[i] {
				words++
			}
		}
		if words > 0 && len(l.kept) > 0 && words+len(l.kept) == l.width && numbers[l.kept[0]] == len(rows) {
			return l, rows
		}
	}
	return layout{}, nil
}

func noRows(head []line) error {
	for _, l := range head {
		if cells := l.cells(); !l.comment && slices.ContainsFunc(cells, startsAsNumber) {
			return l.errorf("%s %v, and no line holds only numbers", model.Quote(cells[slices.IndexFunc(cells, isText)]), errNotNumber)
		}
	}
	return errors.New("holds no numbers")
}

// margin counts the empty cells that start a row.
func margin(row line) int {
	return max(0, slices.IndexFunc(row.cells(), func(cell []byte) bool { return len(cell) > 0 }))
}

// isCount reports whether some cells are 0, 1, 2 and so on.
func isCount(cells [][]byte) bool {
	for i, cell := range cells {
		if string(cell) != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

func titleOf(cell []byte) string { return strings.ReplaceAll(string(cell), `""`, `"`) }

// findTitles takes the nearest line above the rows that has a cell for each column.
func (l *layout) findTitles(above, rows []line) error {
	if err := l.checkFirstRow(above, rows); err != nil {
		return err
	}
	for _, header := range slices.Backward(above) {
		cells := split(nil, header.text, l.separator)
		// R quotes its titles, and gives its index none.
		unindexed := len(cells) == l.width-1 && bytes.HasPrefix(header.text, []byte(`"`)) && len(rows) > 1
		if len(cells) != l.width && !unindexed || header.comment && len(rows) == 1 {
			continue
		}
		l.titles = make([]string, l.width-len(cells), l.width)
		for _, cell := range cells {
			l.titles = append(l.titles, titleOf(cell))
		}
		if l.margin > 0 && l.titles[l.margin-1] != "" {
			return rows[0].errorf("%v", errEmpty)
		}
		break
	}
	return nil
}

// checkFirstRow refuses a row that may be titles, and titles that may be a damaged row.
func (l *layout) checkFirstRow(above, rows []line) error {
	if len(above) == 0 {
		if len(rows) > 1 && l.width > 1 && isCount(rows[0].cells()) && !slices.ContainsFunc(rows[1].cells(), func(cell []byte) bool { return len(cell) < 6 }) {
			return rows[0].errorf("%s may be titles or numbers: delete the line, or put a line of titles above it", model.Quote(rows[0].text))
		}
		return nil
	}
	last := above[len(above)-1]
	cells := split(nil, last.text, l.separator)
	if last.comment || rows[0].afterBlank || last.isRow() || len(cells) < l.width {
		return nil
	}
	damaged := slices.ContainsFunc(cells[:l.width], startsAsNumber)
	if worded := wordedNumber.FindSubmatch(last.text); worded != nil && l.width == 1 {
		// Such as "about 0.5", or "about 1" beneath a title; but "Channel 1" is a title.
		damaged = damaged || worded[1] != nil || len(above) > 1 && !last.afterBlank && len(above[len(above)-2].cells()) == 1
	}
	if damaged {
		return last.errorf("%s %v; if this line is a title, start it with #", model.Quote(cells[max(0, slices.IndexFunc(cells, isText))]), errNotNumber)
	}
	return nil
}

// hasIndex reports whether the first of several columns counts the rows from 0 or 1.
func (l *layout) hasIndex(rows []line) bool {
	if len(l.kept) < 2 {
		return false
	}
	var cells [][]byte
	var start float64
	at, count := l.kept[0], 0
	for _, row := range rows {
		if cells = split(cells[:0], row.text, l.separator); len(cells) <= at || count > 0 && row.afterBlank && !row.isRow() {
			break
		}
		x, err := value(normalise(nil, cells[at]))
		if count == 0 {
			start = x
		}
		if err != nil || start != 0 && start != 1 || x != start+float64(count) {
			return false
		}
		count++
	}
	return count >= 3 || l.titles != nil && slices.Contains([]string{"", "index", "k", "n", "i"}, strings.ToLower(l.titles[at]))
}
