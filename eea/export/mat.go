package export

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unicode/utf16"
)

// This file follows MathWorks' "MAT-File Format", level 5. A file is a header and then
// elements. Each is its type, its length and its bytes, padded to a multiple of 8.

// The types of element.
const (
	miINT8   = 1
	miINT32  = 5
	miUINT32 = 6
	miDOUBLE = 9
	miMATRIX = 14
	miUTF16  = 17
)

// The classes of array.
const (
	mxCELL   = 1
	mxCHAR   = 4
	mxSPARSE = 5
	mxDOUBLE = 6
)

// An element knows its length before it is written, so it need not be held in memory.
type element struct {
	kind, length int
	write        func(*bufio.Writer)
}

func (e element) paddedLength() int { return 8 + (e.length+7)&^7 }

func (e element) put(w *bufio.Writer) {
	putUint32(w, e.kind)
	putUint32(w, e.length)
	e.write(w)
	w.Write(make([]byte, -e.length&7))
}

func integers(kind int, values ...int) element {
	return element{kind, 4 * len(values), func(w *bufio.Writer) {
		for _, n := range values {
			putUint32(w, n)
		}
	}}
}

// array returns a named matrix. entries is the number in a sparse one, and otherwise 0.
func array(name string, class int, shape []int, entries int, contents ...element) element {
	parts := slices.Concat([]element{
		integers(miUINT32, class, entries), integers(miINT32, shape...),
		{miINT8, len(name), func(w *bufio.Writer) { w.WriteString(name) }},
	}, contents)
	whole := element{kind: miMATRIX, write: func(w *bufio.Writer) {
		for _, part := range parts {
			part.put(w)
		}
	}}
	for _, part := range parts {
		whole.length += part.paddedLength()
	}
	return whole
}

func doubleArray(name string, shape []int, byColumn func() []float64) element {
	numbers := element{miDOUBLE, 8, func(w *bufio.Writer) { putFloats(w, byColumn()...) }}
	for _, n := range shape {
		numbers.length *= n
	}
	return array(name, mxDOUBLE, shape, 0, numbers)
}

// vectorArray gives a column a further index for each power of beta, and a row an earlier one.
func vectorArray(v vector) element {
	width := v.length
	switch {
	case v.isColumn && v.byStep && v.powers > 1:
		return doubleArray(v.name, []int{v.length, v.steps, v.powers}, v.values)
	case v.isColumn && v.byStep:
		return doubleArray(v.name, []int{v.length, v.steps}, v.values)
	case v.isColumn:
		return doubleArray(v.name, []int{v.length, v.powers}, v.values)
	case v.byStep:
		width = v.steps
	}
	return doubleArray(v.name, []int{v.powers, width}, func() []float64 {
		transposed := make([]float64, v.powers*width)
		for i, x := range v.values() {
			transposed[i%width*v.powers+i/width] = x
		}
		return transposed
	})
}

func charArray(name, text string) element {
	units := utf16.Encode([]rune(text))
	write := func(w *bufio.Writer) { binary.Write(w, binary.LittleEndian, units) }
	return array(name, mxCHAR, []int{1, len(units)}, 0, element{miUTF16, 2 * len(units), write})
}

// cellArray returns a column of n cells, which it makes once to measure and once to write.
func (w *writer) cellArray(name string, n int, at func(i int) element) element {
	head := array(name, mxCELL, []int{n, 1}, 0)
	whole := element{miMATRIX, head.length, func(out *bufio.Writer) {
		head.write(out)
		for i := 0; i < n && w.failure() == nil; i++ {
			at(i).put(out)
		}
	}}
	for i := 0; i < n && w.ctx.Err() == nil; i++ {
		whole.length += at(i).paddedLength()
	}
	return whole
}

// sparseArray returns the A of a layer. MATLAB stores it by columns, so it is transposed
// in slabs of columns, which bounds the memory.
func (w *writer) sparseArray(name string, l layer) element {
	const slabEntries = 16 << 20
	starts := make([]int, l.size+1)
	for i := range l.size {
		for column := range l.entries(i, l.size) {
			starts[column+1]++
		}
	}
	for column := range l.size {
		starts[column+1] += starts[column]
	}
	// byColumn passes on the row or the value of each entry.
	byColumn := func(pick func(row int, c cell) int32, put func(int32)) {
		var end int
		for first := 0; first < l.size && w.failure() == nil; first = end {
			end = first + 1
			for end < l.size && starts[end+1]-starts[first] <= slabEntries {
				end++
			}
			slab := make([]int32, starts[end]-starts[first])
			next := slices.Clone(starts[first:end])
			for i, row := range l.rows[:l.size] {
				for _, c := range row {
					if column := int(c.column); first <= column && column < end && l.numbers[c.value] != 0 {
						slab[next[column-first]-starts[first]] = pick(i, c)
						next[column-first]++
					}
				}
			}
			for _, picked := range slab {
				put(picked)
			}
		}
	}
	entries := starts[l.size]
	rows := element{miINT32, 4 * entries, func(out *bufio.Writer) {
		byColumn(func(row int, _ cell) int32 { return int32(row) }, func(row int32) { putUint32(out, int(row)) })
	}}
	values := element{miDOUBLE, 8 * entries, func(out *bufio.Writer) {
		byColumn(func(_ int, c cell) int32 { return c.value }, func(value int32) { putFloats(out, l.numbers[value]) })
	}}
	if entries == 0 { // a sparse array has room for at least one
		rows = integers(miINT32, 0)
		values = element{miDOUBLE, 8, func(out *bufio.Writer) { putFloats(out, 0) }}
	}
	return array(name, mxSPARSE, []int{l.size, l.size}, max(1, entries), rows, integers(miINT32, starts...), values)
}

// mat writes the parts as MATLAB variables. If beta is a symbol, A{n+1}, b(:, n+1) and
// mse(n+1, :) are the coefficients of beta^n.
func (w *writer) mat() error {
	layers, err := w.gatherLayers()
	if err != nil {
		return err
	}
	variables, err := w.matVariables(layers)
	if err != nil {
		return err
	}
	for _, v := range variables {
		if v.length > math.MaxInt32 {
			const format = "a variable of a .mat file holds at most 2 GiB, " +
				"and this system needs %.3g GiB in one: write it to .npz"
			return fmt.Errorf(format, float64(v.length)/(1<<30))
		}
	}
	fmt.Fprintf(w, "%-124s\x00\x01IM", "MATLAB 5.0 MAT-file, written by eea")
	for _, v := range variables {
		v.put(w.Writer)
	}
	return nil
}

func (w *writer) matVariables(layers []layer) ([]element, error) {
	s := w.system
	var variables []element
	if s.Beta != nil {
		beta := func() []float64 { return []float64{s.Beta.Float()} }
		variables = append(variables, w.sparseArray("A", layers[0]), doubleArray("beta", []int{1, 1}, beta))
	} else {
		var powers []element
		for _, l := range layers {
			powers = append(powers, w.sparseArray("", l))
		}
		variables = append(variables, array("A", mxCELL, []int{1, len(powers)}, 0, powers...))
	}
	for _, v := range w.vectors(layers) {
		variables = append(variables, vectorArray(v))
	}
	labels, err := w.labels()
	for _, l := range labels {
		variables = append(variables, charArray(l.name, l.text))
	}
	states := w.cellArray("states", s.Size(), func(i int) element { return charArray("", s.Name(i)) })
	return append(variables, states), err
}
