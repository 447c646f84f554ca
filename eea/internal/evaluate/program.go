package evaluate

//go:generate go run ../kernelgen -out run_amd64.s -stubs run_amd64.go -pkg evaluate

// A Product is Coefficient * A * B. The assembly kernels rely on the order of its fields.
type Product struct {
	Coefficient float64
	A, B        Cell
}

// Scaled returns the product that is a multiple of one cell.
func Scaled(coefficient float64, c Cell) Product { return Product{coefficient, c, One} }

// An assignment sets a cell to the sum of the next products of its program. The assembly kernels
// rely on the order of its fields.
type assignment struct {
	to       Cell
	products int32
}

// A Program is a list of assignments, each of which sets a cell to a sum of products. Its zero
// value does nothing. Several goroutines may run it at once, on different blocks.
type Program struct {
	assignments []assignment
	products    []Product // of all the assignments, in order
	highest     uint32    // of its cells; unsigned, so that a negative one is out of range too
}

// Assign appends to = the sum of the products, which is 0 if there are none. The products may
// read to, and then see its earlier value.
func (p *Program) Assign(to Cell, sum ...Product) {
	p.assignments = append(p.assignments, assignment{to, int32(len(sum))})
	p.products = append(p.products, sum...)
	p.highest = max(p.highest, uint32(to))
	for _, product := range sum {
		p.highest = max(p.highest, uint32(product.A), uint32(product.B))
	}
}

// Products returns the number of products, to which the time of a run is proportional.
func (p *Program) Products() int { return len(p.products) }

// Run makes the assignments in order, in every lane of a block.
func (p *Program) Run(b *Block) {
	if uint(p.highest) >= uint(len(b.rowOf)) { // the kernels check no bounds of their own
		panic("evaluate: the program has a cell that the block lacks")
	}
	switch {
	case b.lanes == 1:
		p.runSingle(b)
	case hasKernel(b.lanes) && len(p.products) > 0:
		p.runKernel(b)
	default:
		p.runPlain(b)
	}
}
