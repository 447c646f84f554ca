package export

import (
	"encoding/csv"
	"strconv"

	"eea/eea/system"
	"eea/monomial"
)

// csv writes one line for each state, and for each entry that is not zero.
func (w *writer) csv() error {
	table := csv.NewWriter(w.Writer)
	value := once(w.system, monomial.NewPrinter(w.names.Plain()).Format)
	line := func(fields ...string) { table.Write(fields) } // w keeps the error
	entry := func(part, row, column string, h monomial.Handle) {
		if h != monomial.Zero {
			line(part, row, column, value(h))
		}
	}
	first := func(part, index string, row system.Row) {
		for k, h := range row.First {
			entry(part, index, strconv.Itoa(k), h)
		}
	}
	line("part", "row", "column", "value")
	if steps := w.system.FirstSteps(); steps > 0 {
		line("first_steps", "", "", strconv.Itoa(steps))
	}
	err := w.eachRow(func(i int, row system.Row) {
		index := strconv.Itoa(i)
		line("state", index, "", w.system.Name(i))
		entry("y0", index, "", w.system.Initial(i))
		for _, e := range row.Entries {
			entry("A", index, strconv.Itoa(e.Node), e.Value)
		}
		entry("b", index, "", row.Constant)
		first("b_first", index, row)
	})
	if err != nil {
		return err
	}
	for _, o := range w.outputs() {
		for _, e := range o.Entries {
			entry(o.name, "", strconv.Itoa(e.Node), e.Value)
		}
		entry(o.name+"_constant", "", "", o.Constant)
		first(o.name+"_constant_first", "", o.Row)
	}
	for _, s := range w.names.renamed() {
		line("symbol", w.names.Identifier(s), "", quotedOriginal(s))
	}
	for _, l := range w.basis() {
		line(l.name, "", "", l.text)
	}
	table.Flush()
	return table.Error()
}
