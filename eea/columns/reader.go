// Package columns reads columns of numbers as MATLAB, NumPy, spreadsheets and eea save
// them: with or without titles and comments, with commas, semicolons, tabs or spaces,
// and with decimal points or commas. Columns of text, and a first that counts the rows,
// are left out, and a lone row without titles is read as a column. What is ambiguous, ragged or not
// a finite number is an error that names the line.
package columns

import (
	"bytes"
	"io"
	"slices"

	"eea/eea/model"
)

// headSize is how many bytes are read ahead to find the layout.
const headSize = 256 << 10

// A Reader reads a file row by row, in constant memory.
type Reader struct {
	layout
	lines *lines
	ahead []line // read, and not yet returned
	line  line   // the current row
	cells [][]byte

	lone [][]byte // what is left of a file's only row
	mark byte     // the decimal mark, once one is seen
	// exponents counts the rows so far if the last cell of each had one, or is negative.
	exponents int

	spacing spacing

	text []byte
	row  []float64
}

// NewReader reads ahead far enough to know the file's columns.
func NewReader(source io.Reader) (*Reader, error) {
	r := &Reader{lines: newLines(source)}
	var head []line
	for size, long := 0, 0; size < headSize || long == 1; {
		l, err := r.lines.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		l.text = bytes.Clone(l.text)
		if head, size = append(head, l), size+len(l.text)+1; size >= headSize && !l.comment {
			long++ // one line more shows whether a long row is the only one
		}
	}
	var err error
	if r.layout, r.ahead, err = findLayout(head); err != nil {
		return nil, err
	}
	if len(r.ahead) == 1 && r.titles == nil {
		r.line, r.ahead = r.ahead[0], nil
		r.lone = split(nil, r.line.text, r.separator)[r.kept[0]:]
		r.width, r.margin, r.kept = 1, 0, []int{0}
	}
	r.row = make([]float64, r.Width())
	return r, nil
}

// Width returns the number of columns.
func (r *Reader) Width() int { return len(r.kept) }

// Titles returns the title of each column, or nil if there is no header.
func (r *Reader) Titles() (titles []string) {
	for _, i := range r.kept {
		if r.titles != nil {
			titles = append(titles, r.titles[i])
		}
	}
	return titles
}

// Next returns the next row, which lasts until the next call, or io.EOF.
func (r *Reader) Next() ([]float64, error) {
	err := r.advance()
	for i := 0; err == nil && i < len(r.row); i++ {
		r.row[i], err = r.cell(r.kept[i])
	}
	if err != nil {
		return nil, err
	}
	return r.row, nil
}

// nextLine moves to the next line that is not a comment.
func (r *Reader) nextLine() (err error) {
	if len(r.ahead) > 0 {
		r.line, r.ahead = r.ahead[0], r.ahead[1:]
		return nil
	}
	for {
		if r.line, err = r.lines.next(); err != nil || !r.line.comment {
			return err
		}
	}
}

// advance splits the next row into cells.
func (r *Reader) advance() error {
	if len(r.lone) > 0 {
		r.cells, r.lone = r.lone[:1:1], r.lone[1:]
		return nil
	}
	if err := r.nextLine(); err != nil {
		return err
	}
	r.cells = split(r.cells[:0], r.line.text, r.separator)
	if r.line.afterBlank && !r.ragged && len(r.cells) > 0 && !startsAsNumber(r.cells[0]) && !r.line.isRow() {
		return r.skipFooter()
	}
	if r.width-r.margin == 1 {
		if err := r.spacing.check(r.line); err != nil {
			return err
		}
	}
	for r.ragged && len(r.cells) < r.width {
		r.cells = append(r.cells, nil)
	}
	if len(r.cells) != r.width {
		return r.line.errorf("has %d values where the first row has %d: the file may be cut short or damaged", len(r.cells), r.width)
	}
	if slices.ContainsFunc(r.cells[:r.margin], func(cell []byte) bool { return len(cell) > 0 }) {
		return r.line.errorf("has a value in a column that is empty in the first row")
	}
	switch last := r.cells[r.kept[len(r.kept)-1]]; {
	case r.exponents < 0:
	case bytes.ContainsAny(last, "eE"):
		r.exponents++
	case r.line.unended && r.exponents >= 8:
		return r.line.errorf("%s lacks the exponent of every row above: the file seems cut short", model.Quote(last))
	default:
		r.exponents = -1
	}
	return nil
}

// skipFooter reads the prose beneath a table, and returns io.EOF if no row follows it.
func (r *Reader) skipFooter() error {
	interrupted := r.line.errorf("%s interrupts the numbers: keep one table in a file", model.Quote(r.line.text))
	for {
		if err := r.nextLine(); err != nil {
			return err
		}
		if r.line.isRow() {
			return interrupted
		}
	}
}

// cell returns a value of the current row, and leaves its normal form in r.text.
func (r *Reader) cell(i int) (float64, error) {
	cell := r.cells[i]
	r.text = normalise(r.text[:0], cell)
	x, err := value(r.text)
	switch {
	case len(cell) == 0:
		return 0, r.line.errorf("%v", errEmpty)
	case err != nil && isPlaceholder(cell):
		return 0, r.line.errorf("%q %v: replace it, or delete the row", cell, errNotFinite)
	case err != nil:
		return 0, r.line.errorf("%s %v", model.Quote(cell), err)
	}
	for _, mark := range []byte(".,") {
		if mark != r.mark && bytes.IndexByte(cell, mark) >= 0 {
			if r.mark != 0 {
				return 0, r.line.errorf("%s has %q where the numbers above have %q: use one decimal mark, and no grouping", model.Quote(cell), mark, r.mark)
			}
			r.mark = mark
		}
	}
	return x, nil
}
