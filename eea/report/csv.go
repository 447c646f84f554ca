package report

import (
	"encoding/csv"
	"io"
)

// WriteCSV writes the table and nothing else, so that any program can read it. A report
// without a table is one row: its facts, and the method.
func (r *Report) WriteCSV(out io.Writer) error {
	t := r.Table
	if t == nil {
		var columns []Column
		var row []Value
		for _, f := range append(r.Facts, Fact{Key: "method", Value: Text(r.Method)}) {
			if f.Key != "" {
				columns, row = append(columns, Column{Key: f.Key, Width: len(f.Value.list)}), append(row, f.Value)
			}
		}
		t = TableOf(columns, [][]Value{row})
	}
	w := csv.NewWriter(out)
	record := t.Titles()
	if err := w.Write(record); err != nil {
		return err
	}
	var cell []byte
	err := t.flatRows(func(row []Value) error {
		record = record[:0]
		for _, v := range row {
			cell = v.appendWhole(cell[:0])
			record = append(record, string(cell))
		}
		return w.Write(record)
	})
	if err != nil {
		return err
	}
	w.Flush()
	return w.Error()
}
