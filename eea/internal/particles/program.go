package particles

//go:generate go run ./kernelgen -out sum_amd64.s -stubs sum_amd64.go -pkg particles

// lanes is the number of particles that are stepped together.
const lanes = 32

// A row holds one quantity for each lane. The rows of one set of lanes are a block.
type row [lanes]float64

// A cell names a quantity, such as a sample at some lag, whichever row holds it now.
type cell int32

// A line is the cells of one quantity at lags 0, 1, ... Its rows are a ring, so what is at lag
// l in one step is at lag l + 1 in the next.
type line struct {
	first  cell
	length int
}

func (l line) at(lag int) cell { return l.first + cell(lag) }

// A layout assigns cells to the rows of a block.
type layout struct {
	cells   int
	rings   []line
	carried []cell // what a copy of a particle needs, between two steps
}

// scratch returns a cell whose value is not a particle's own from one step to the next.
func (l *layout) scratch() cell {
	l.cells++
	return cell(l.cells - 1)
}

// kept returns a cell whose value lasts.
func (l *layout) kept() cell {
	l.carried = append(l.carried, l.scratch())
	return cell(l.cells - 1)
}

// line returns a line that reaches back to the given lag. Each step must write lag 0.
func (l *layout) line(oldest int) line {
	ring := line{cell(l.cells), oldest + 1}
	for range oldest {
		l.kept()
	}
	l.scratch()
	l.rings = append(l.rings, ring)
	return ring
}

// advance moves rowOf, which maps cells to rows, on by one step.
func (l *layout) advance(rowOf []int32) {
	for _, ring := range l.rings {
		rows := rowOf[ring.first:][:ring.length]
		oldest := rows[len(rows)-1]
		copy(rows[1:], rows)
		rows[0] = oldest
	}
}

// A product is coefficient * a * b. The assembly kernel relies on its fields' order.
type product struct {
	coefficient float64
	a, b        cell
}

// An assignment sets a cell to a sum of products.
type assignment struct {
	to  cell
	sum []product
}

// A program is arithmetic on all the lanes of a block.
type program []assignment

func (p program) run(block []row, rowOf []int32) {
	for _, a := range p {
		sumProducts(&block[rowOf[a.to]], a.sum, block, rowOf)
	}
}

func (p program) products() (n int) {
	for _, a := range p {
		n += len(a.sum)
	}
	return n
}

func sumProductsPlain(out *row, sum []product, block []row, rowOf []int32) {
	var total row
	for _, p := range sum {
		a, b := &block[rowOf[p.a]], &block[rowOf[p.b]]
		for i := range total {
			total[i] += p.coefficient * a[i] * b[i]
		}
	}
	*out = total
}
