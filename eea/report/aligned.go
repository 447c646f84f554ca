package report

import "bufio"

// measuredRows are held, to take the widths of the columns from. Later ones are streamed.
const measuredRows = 2000

// An aligner writes cells flush right, in columns.
type aligner struct {
	out    *bufio.Writer
	widths []int
	held   [][]string // nil once the widths are fixed
	line   []byte
}

// writeTable writes the last row, and one in every stride. cut shortens step sizes too.
func writeTable(w *bufio.Writer, t *Table, stride int, cut bool) error {
	titles := t.Titles()
	a := aligner{out: w, widths: make([]int, len(titles)), held: [][]string{titles}}
	var cell []byte
	n := -1
	err := t.flatRows(func(row []Value) error {
		n++
		if n%stride != 0 && n != t.Length-1 {
			return nil
		}
		if a.held != nil {
			return a.hold(row, cut)
		}
		for column, v := range row {
			cell = v.append(cell[:0], textDigits, cut)
			a.put(column, cell)
		}
		return a.endLine()
	})
	if err != nil {
		return err
	}
	return a.release()
}

func (a *aligner) hold(row []Value, cut bool) error {
	texts := make([]string, len(row))
	for column, v := range row {
		texts[column] = string(v.append(nil, textDigits, cut))
	}
	a.held = append(a.held, texts)
	if len(a.held) <= measuredRows {
		return nil
	}
	for column := range a.widths { // later rows may be as wide as any number
		a.widths[column] = textDigits + len("-.e-100")
	}
	return a.release()
}

// release fixes the widths, and writes the rows that were held.
func (a *aligner) release() (err error) {
	for _, row := range a.held {
		for column, text := range row {
			a.widths[column] = max(a.widths[column], len(text))
		}
	}
	for _, row := range a.held {
		for column, text := range row {
			a.put(column, []byte(text))
		}
		err = a.endLine() // the writer keeps an error
	}
	a.held = nil
	return err
}

func (a *aligner) put(column int, text []byte) {
	if column > 0 {
		a.line = append(a.line, "  "...)
	}
	for range a.widths[column] - len(text) {
		a.line = append(a.line, ' ')
	}
	a.line = append(a.line, text...)
}

func (a *aligner) endLine() error {
	_, err := a.out.Write(append(a.line, '\n'))
	a.line = a.line[:0]
	return err
}
