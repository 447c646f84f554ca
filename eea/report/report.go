// Package report writes the result of a command as text, CSV or JSON.
package report

import (
	"strconv"

	"eea/eea/chart"
	"eea/eea/model"
)

// A Report is a result, in no format yet.
type Report struct {
	Title    string
	Model    model.Model
	Setting  []Fact // the model in words, for text
	Method   string // as in JSON: exact, ia, order 2, particles, simulation
	Standing string // whether the result is exact or an estimate, in words

	// Recorded names the signals, "input" or "noise", that came from recordings, and that
	// the model therefore does not describe.
	Recorded []string

	Table *Table
	// Facts and Notes follow the table, so its Rows may add to them.
	Facts []Fact
	Notes []string

	// Figure, if set, draws the result, given the table's columns by key.
	Figure func(Data) chart.Figure
}

// A Fact is a single result. Text omits it if it has no Label, and the other formats if
// it has no Key.
type Fact struct {
	Key, Label string
	Value      Value
	Remark     string // follows the value, in text
}

// A Table is rows that are made as they are written, so that none need be held.
type Table struct {
	Columns []Column
	Length  int // the number of rows
	// Rows is called once. It may reuse the row that it passes to emit.
	Rows func(emit func(row ...Value) error) error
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

// TableOf returns the table of rows that are already made.
func TableOf(columns []Column, rows [][]Value) *Table {
	return &Table{columns, len(rows), func(emit func(...Value) error) error {
		for _, row := range rows {
			if err := emit(row...); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Add appends a fact.
func (r *Report) Add(key, label string, value Value, remark string) {
	r.Facts = append(r.Facts, Fact{key, label, value, remark})
}

// Note appends a paragraph for people.
func (r *Report) Note(text string) { r.Notes = append(r.Notes, text) }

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

// flatRows is Rows with each list spread over its columns.
func (t *Table) flatRows(emit func(row []Value) error) error {
	var flat []Value
	return t.Rows(func(row ...Value) error {
		flat = flat[:0]
		for _, v := range row {
			if v.kind == list {
				flat = append(flat, v.list...)
			} else {
				flat = append(flat, v)
			}
		}
		return emit(flat)
	})
}

// Data is a table's numbers by title, with NaN for what is missing.
type Data map[string][]float64

// Record returns data that fill as the table is written. Of a long table it keeps the
// first rows, and then evenly spaced ones.
func (t *Table) Record() Data {
	const kept = 50_000
	data, titles, rows := Data{}, t.Titles(), t.Rows
	t.Rows = func(emit func(...Value) error) error {
		n := 0
		return rows(func(row ...Value) error {
			if n++; n <= kept || n%(1+t.Length/kept) == 0 || n == t.Length {
				column := 0
				for _, v := range row {
					items := v.list
					if v.kind != list {
						items = []Value{v}
					}
					for _, item := range items {
						data[titles[column]] = append(data[titles[column]], item.float)
						column++
					}
				}
			}
			return emit(row...)
		})
	}
	return data
}
