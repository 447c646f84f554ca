package columns

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"eea/eea/model"
)

// A Table is the whole of a file.
type Table struct {
	Titles  []string   // nil without a header
	Columns [][]string // each cell is a decimal or a fraction that model.Parse accepts
}

// Read reads a file of at most mostRows rows.
func Read(source io.Reader, mostRows int) (*Table, error) {
	r, err := NewReader(source)
	if err != nil {
		return nil, err
	}
	columns, err := r.collect(r.kept, mostRows)
	if err != nil {
		return nil, err
	}
	return &Table{r.Titles(), columns}, nil
}

// mistyped matches a word that is a slip or two from a decimal, such as O.8.
var mistyped = regexp.MustCompile(`^\S{0,2}[.,]\d\S*$|^[-+]?\d+[.,]\S*$`)

// ReadColumn reads the column with a given title, in any case, or else the only one.
// The other columns may hold words such as "unstable".
func ReadColumn(source io.Reader, title string, mostRows int) ([]string, error) {
	r, err := NewReader(source)
	if err != nil {
		return nil, err
	}
	at, err := Titled(r.titles, title)
	switch {
	case err != nil:
		return nil, err
	case at >= 0:
	case r.Width() == 1 && len(r.titles) > 0 && mistyped.MatchString(r.titles[r.kept[0]]):
		return nil, fmt.Errorf("starts with %s, which may be a mistyped number or a title: "+
			"correct it, or remove it", model.Quote(r.titles[r.kept[0]]))
	case r.Width() == 1:
		at = r.kept[0]
	case title == "":
		return nil, fmt.Errorf("has %d columns, and one is needed", r.Width())
	default:
		return nil, fmt.Errorf("has %d columns, and none is titled %q", r.Width(), title)
	}
	return r.collectOne(at, mostRows)
}

// ReadChosen reads the column with a given number, from 1, or a given title.
func ReadChosen(source io.Reader, choice string, mostRows int) ([]string, error) {
	r, err := NewReader(source)
	if err != nil {
		return nil, err
	}
	at, err := Choose("column", choice, r.Width(), r.Titles())
	if err != nil {
		return nil, err
	}
	return r.collectOne(r.kept[at], mostRows)
}

func (r *Reader) collectOne(place, mostRows int) ([]string, error) {
	columns, err := r.collect([]int{place}, mostRows)
	if err != nil {
		return nil, err
	}
	return columns[0], nil
}

// longNumber is a length of text that no float64 needs, and that model.Parse still allows.
const longNumber = 100

// collect returns the text of the columns at some places.
func (r *Reader) collect(places []int, mostRows int) ([][]string, error) {
	columns := make([][]string, len(places))
	for rows := 0; ; rows++ {
		err := r.advance()
		if err == io.EOF {
			return columns, nil
		}
		if err != nil {
			return nil, err
		}
		if rows >= mostRows {
			return nil, fmt.Errorf("has more than %d values in a column, which is the limit",
				mostRows)
		}
		for i := range columns {
			x, err := r.cell(places[i])
			if err != nil {
				return nil, err
			}
			text := string(r.text)
			// Parse is slow, and stricter than cell only about underflow, fractions and length.
			if x == 0 && text != "0" || len(text) > longNumber || strings.Contains(text, "/") {
				if _, err := model.Parse(text); err != nil {
					return nil, r.line.errorf("%v", err)
				}
			}
			columns[i] = append(columns[i], text)
		}
	}
}
