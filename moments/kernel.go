package moments

//go:generate go run ../eea/internal/kernelgen -out fma_amd64.s -stubs fma_amd64.go -pkg moments

// multiply sets each element of out to the product of a sparse row with x. The rows
// have one length, and each entry is a column of x and an index into the table.
func multiply[I uint16 | uint32](out []float64, columns []uint32, factors []I, table, x []float64, length int) {
	for row := range out {
		sum, own := 0.0, factors[row*length:][:length]
		for e, column := range columns[row*length:][:length] {
			sum += table[own[e]] * x[column]
		}
		out[row] = sum
	}
}

// prefetchEntries is how far past a row's columns the assembly twin of multiply reads.
const prefetchEntries = 256
