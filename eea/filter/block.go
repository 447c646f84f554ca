package filter

// A Block is some samples of each signal. U and V, the source of the input and the noise, are nil unless
// a model makes the signals for a recursion file.
type Block struct{ X, Desired, U, V []float64 }

// Slice returns a range of the samples.
func (b Block) Slice(from, to int) Block {
	part := Block{X: b.X[from:to], Desired: b.Desired[from:to]}
	if b.U != nil {
		part.U, part.V = b.U[from:to], b.V[from:to]
	}
	return part
}

// PrimeBlock is Prime for all the signals, since a recursion file may hold the past of any.
func (f *Filter) PrimeBlock(b Block) {
	if f.file == nil {
		f.Prime(b.X)
		return
	}
	for k := range b.X {
		f.hear(&b, k)
		f.file.prime(b.X[k], b.Desired[k])
	}
}

// StepAt is Step for one sample of a block.
func (f *Filter) StepAt(b *Block, k int) (y, e float64) {
	f.hear(b, k)
	return f.Step(b.X[k], b.Desired[k])
}

func (f *Filter) hear(b *Block, k int) {
	if b.U != nil && f.file != nil {
		f.file.hear(b.U[k], b.V[k])
	}
}
