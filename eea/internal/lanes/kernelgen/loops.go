package main

import (
	"fmt"
	"maps"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A kernel is what to do to one element, and the names of its parameters by kind, in order.
type kernel struct {
	name                         string
	sum, arrays, rows, constants string
	adds                         bool // to the sum that it is given
	literals                     []operand.Mem
	unroll                       int // vectors at a time
	body                         func(element)
}

// An element is a vector of each array or, at the end of a single lane, one value.
type element struct {
	*function
	offset int
	single bool
	values map[string]reg.VecVirtual
	sum    reg.Register
}

func (e element) at(array string) operand.Mem {
	return operand.Mem{Base: e.bases[array], Index: e.index, Scale: 8, Disp: e.offset}
}

func (e element) load(array string) reg.Register {
	if e.single {
		r := XMM()
		VMOVSD(e.at(array), r)
		return r
	}
	r := e.vector()
	VMOVUPD(e.at(array), r)
	return r
}

func (e element) store(array string, r reg.Register) {
	if e.single {
		VMOVSD(r, e.at(array))
	} else {
		VMOVUPD(r, e.at(array))
	}
}

func (e element) value(name string) reg.Register {
	if e.single {
		return e.values[name].AsX()
	}
	return e.values[name]
}

// choose sets out to the value where the comparison of a with b holds, and elsewhere to 0.
func (e element) choose(predicate operand.U8, a, b, value, out reg.Register) {
	if e.width == avx512 {
		mask := K()
		VCMPPD(predicate, b, a, mask)
		VMOVAPD_Z(value, mask, out)
		return
	}
	VCMPPD(predicate, b, a, a)
	VANDPD(value, a, out)
}

// The number of values in a vector.
const (
	avx2   = 4
	avx512 = 8
)

// A function is a kernel being written.
type function struct {
	kernel
	bases         map[string]reg.Register
	shared        map[string]reg.VecVirtual // by every lane
	index, length reg.Register
	width         int
}

func (k kernel) write() {
	slices := strings.Fields(k.sum + " " + k.arrays + " " + k.rows)
	signature := strings.Join(slices, ", ") + " []float64"
	if k.constants != "" {
		signature += ", " + strings.ReplaceAll(k.constants, " ", ", ") + " float64"
	}
	TEXT(k.name+"Vector", NOSPLIT, "func("+signature+")")
	Pragma("noescape")
	f := &function{k, map[string]reg.Register{}, map[string]reg.VecVirtual{}, GP64(), Load(Param(strings.Fields(k.arrays)[0]).Len(), GP64()), 0}
	for _, name := range slices {
		f.bases[name] = Load(Param(name).Base(), GP64())
	}
	if rows := strings.Fields(k.sum + " " + k.rows); len(rows) > 0 {
		lanes := Load(Param(rows[0]).Len(), GP64())
		CMPQ(lanes, operand.Imm(1))
		JE(operand.LabelRef("along"))
		TESTQ(operand.U32(avx512*k.unroll-1), lanes)
		JNE(operand.LabelRef("narrow"))
		CMPB(operand.NewDataAddr(operand.Symbol{Name: "·hasAVX512"}, 0), operand.Imm(0))
		JE(operand.LabelRef("narrow"))
		f.across(lanes, avx512)
		Label("narrow")
		f.across(lanes, avx2)
		Label("along")
	}
	f.along()
}

// begin chooses the width of the vectors, and loads the constants.
func (f *function) begin(width int) {
	f.width = width
	for name := range strings.FieldsSeq(f.constants) {
		parameter, _ := Param(name).Resolve()
		f.shared[name] = f.broadcast(parameter.Addr)
	}
	for _, literal := range f.literals {
		f.shared[literal.Symbol.Name] = f.broadcast(literal)
	}
}

func (f *function) vector() reg.VecVirtual {
	if f.width == avx512 {
		return ZMM()
	}
	return YMM()
}

func (f *function) broadcast(from operand.Mem) reg.VecVirtual {
	r := f.vector()
	VBROADCASTSD(from, r)
	return r
}

// loop does the elements, which are so many values, at every stride while they fit.
func (f *function) loop(name string, elements []element, values int, stride operand.Op) {
	last := GP64()
	LEAQ(operand.Mem{Base: f.length, Disp: -values}, last)
	CMPQ(f.index, last)
	JG(operand.LabelRef(name + "Done"))
	Label(name)
	for _, e := range elements {
		f.body(e)
	}
	ADDQ(stride, f.index)
	CMPQ(f.index, last)
	JLE(operand.LabelRef(name))
	Label(name + "Done")
}

// elements returns consecutive vectors with sums of zero, and the values of rows that row gives.
func (f *function) elements(row func(e element, name string) reg.VecVirtual) []element {
	elements := make([]element, f.unroll)
	for i := range elements {
		e := element{function: f, offset: 8 * f.width * i, values: maps.Clone(f.shared)}
		for name := range strings.FieldsSeq(f.rows) {
			e.values[name] = row(e, name)
		}
		if f.sum != "" {
			e.sum = f.vector()
			VXORPD(e.sum, e.sum, e.sum)
		}
		elements[i] = e
	}
	return elements
}

// across runs down the rows, for a few vectors of lanes at a time.
func (f *function) across(lanes reg.Register, width int) {
	f.begin(width)
	label, values := fmt.Sprint("across", width), width*f.unroll
	first := GP64()
	XORQ(first, first)
	Label(label)
	MOVQ(first, f.index)
	elements := f.elements(func(e element, name string) reg.VecVirtual { return e.load(name).(reg.VecVirtual) })
	f.loop(label+"Rows", elements, values, lanes)
	if f.sum != "" {
		MOVQ(first, f.index)
		for _, e := range elements {
			if f.adds {
				VADDPD(e.at(f.sum), e.sum, e.sum)
			}
			e.store(f.sum, e.sum)
		}
	}
	ADDQ(operand.Imm(uint64(values)), first)
	CMPQ(first, lanes)
	JL(operand.LabelRef(label))
	VZEROUPPER()
	RET()
}

// along runs along a single lane.
func (f *function) along() {
	f.begin(avx2)
	for name := range strings.FieldsSeq(f.rows) {
		f.shared[name] = f.broadcast(operand.Mem{Base: f.bases[name]})
	}
	XORQ(f.index, f.index)
	elements := f.elements(func(_ element, name string) reg.VecVirtual { return f.shared[name] })
	for _, n := range []int{f.unroll, 1} {
		f.loop(fmt.Sprint("by", avx2*n), elements[:n], avx2*n, operand.Imm(uint64(avx2*n)))
	}
	last := element{function: f, single: true, values: f.shared}
	if f.sum != "" {
		last.sum = fold(elements)
	}
	f.loop("by1", []element{last}, 1, operand.Imm(1))
	if to := (operand.Mem{Base: f.bases[f.sum]}); f.sum != "" {
		if f.adds {
			VADDSD(to, last.sum, last.sum)
		}
		VMOVSD(last.sum, to)
	}
	VZEROUPPER()
	RET()
}

// fold returns a register whose lowest value is the total of the elements' sums.
func fold(elements []element) reg.Register {
	for n := len(elements) / 2; n > 0; n /= 2 {
		for i := range n {
			VADDPD(elements[i+n].sum, elements[i].sum, elements[i].sum)
		}
	}
	total, high := XMM(), XMM()
	VEXTRACTF128(operand.U8(1), elements[0].sum, total)
	VADDPD(elements[0].sum.(reg.VecVirtual).AsX(), total, total)
	VUNPCKHPD(total, total, high)
	VADDSD(high, total, total)
	return total
}
