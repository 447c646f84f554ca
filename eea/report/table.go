package report

import (
	"slices"
	"strconv"
)

// A Table is rows of values. A streamed one makes them as they are written, so that none need
// be held, and can be read only once.
type Table struct {
	Columns []Column
	Length  int // the number of rows
	// Rows may reuse the row that it passes to emit.
	Rows func(emit func(row ...Value) error) error

	held [][]Value
}

// A Column is an array in JSON.
type Column struct {
	Key   string
	Width int    // if positive, each value is a List of this length
	Item  string // what such a list counts, for the titles
}

// Columns returns plain columns with the given keys.
func Columns(keys ...string) []Column {
	columns := make([]Column, len(keys))
	for i, key := range keys {
		columns[i].Key = key
	}
	return columns
}

// NewTable returns a table that holds its rows, and has no columns yet.
func NewTable(length int) *Table {
	t := &Table{Length: length, held: make([][]Value, length)}
	t.Rows = t.heldRows
	return t
}

func (t *Table) heldRows(emit func(...Value) error) error {
	for _, row := range t.held {
		if err := emit(row...); err != nil {
			return err
		}
	}
	return nil
}

// Add appends a column to a table from NewTable.
func (t *Table) Add(key string, value func(row int) Value) {
	t.Columns = append(t.Columns, Column{Key: key})
	for i := range t.held {
		t.held[i] = append(t.held[i], value(i))
	}
}

// With returns the table with a last column, whose value follows from the rest of each row. It
// serves a streamed table too.
func (t *Table) With(key string, value func(row []Value) Value) *Table {
	wider := &Table{Columns: append(slices.Clone(t.Columns), Column{Key: key}), Length: t.Length}
	wider.Rows = func(emit func(...Value) error) error {
		var longer []Value
		return t.Rows(func(row ...Value) error {
			longer = append(append(longer[:0], row...), value(row))
			return emit(longer...)
		})
	}
	return wider
}

// Drop removes the facts and the columns with some keys, and the facts that a streamed table adds later.
func (a *Answer) Drop(isDropped func(key string) bool) {
	dropFacts := func() { a.Facts = slices.DeleteFunc(a.Facts, func(f Fact) bool { return isDropped(f.Key) }) }
	dropFacts()
	whole := a.Table
	if whole == nil {
		return
	}
	a.Table = &Table{Length: whole.Length}
	var places []int
	for i, c := range whole.Columns {
		if !isDropped(c.Key) {
			a.Table.Columns = append(a.Table.Columns, c)
			places = append(places, i)
		}
	}
	a.Table.Rows = func(emit func(...Value) error) error {
		defer dropFacts()
		kept := make([]Value, len(places))
		return whole.Rows(func(row ...Value) error {
			for i, place := range places {
				kept[i] = row[place]
			}
			return emit(kept...)
		})
	}
	if !whole.IsStreamed() {
		_ = a.Table.Hold() // held rows cannot fail
	}
}

// IsStreamed reports whether the rows are yet to be made.
func (t *Table) IsStreamed() bool { return t.held == nil }

// Hold makes every row of a streamed table, and keeps them.
func (t *Table) Hold() error {
	if !t.IsStreamed() {
		return nil
	}
	err := t.Rows(func(row ...Value) error {
		kept := slices.Clone(row)
		for i := range kept {
			kept[i].list = slices.Clone(kept[i].list)
		}
		t.held = append(t.held, kept)
		return nil
	})
	t.Rows = t.heldRows
	return err
}

// Titles returns the title of each column of numbers: key, or key_item0, key_item1, ... for lists.
func (t *Table) Titles() (titles []string) {
	for _, c := range t.Columns {
		if c.Width == 0 {
			titles = append(titles, c.Key)
		}
		for i := range c.Width {
			titles = append(titles, c.Key+"_"+c.Item+strconv.Itoa(i))
		}
	}
	return titles
}

// flatten appends a row to dst, with each list spread over its columns.
func flatten(dst, row []Value) []Value {
	for _, v := range row {
		if v.kind == list {
			dst = append(dst, v.list...)
		} else {
			dst = append(dst, v)
		}
	}
	return dst
}

// flatRows is Rows with each list spread over its columns.
func (t *Table) flatRows(emit func(row []Value) error) error {
	var flat []Value
	return t.Rows(func(row ...Value) error {
		flat = flatten(flat[:0], row)
		return emit(flat)
	})
}

// Data is a table's numbers by title, with NaN for what is missing.
type Data map[string][]float64

func (d Data) add(titles []string, row []Value) {
	for column, v := range row {
		d[titles[column]] = append(d[titles[column]], v.Float())
	}
}

// Data reads the table into columns of numbers.
func (t *Table) Data() (Data, error) {
	data, titles := Data{}, t.Titles()
	return data, t.flatRows(func(row []Value) error {
		data.add(titles, row)
		return nil
	})
}

// Record returns data for a figure, which fill as the table is written. Of a long table it
// keeps the first rows, and then evenly spaced ones.
func (t *Table) Record() Data {
	const kept = 50_000 // many for each dot across a page
	data, titles, rows := Data{}, t.Titles(), t.Rows
	t.Rows = func(emit func(...Value) error) error {
		t.Rows = rows
		var flat []Value
		n := 0
		return rows(func(row ...Value) error {
			n++
			if n <= kept || n%(1+t.Length/kept) == 0 || n == t.Length {
				flat = flatten(flat[:0], row)
				data.add(titles, flat)
			}
			return emit(row...)
		})
	}
	return data
}
