package evaluate

// runPlain is Run in plain Go, for any number of lanes. It is the twin of the assembly kernels,
// and differs from them only in that they round a multiplication and an addition together.
func (p *Program) runPlain(b *Block) {
	// The lanes are taken a strip at a time, so that their totals can be on the stack.
	const strip = 64
	var totals [strip]float64
	for first := 0; first < b.lanes; first += strip {
		total := totals[:min(strip, b.lanes-first)]
		products := p.products
		for _, a := range p.assignments {
			clear(total)
			for _, product := range products[:a.products] {
				x := b.Row(product.A)[first:][:len(total)]
				y := b.Row(product.B)[first:][:len(total)]
				for i := range total {
					total[i] += product.Coefficient * x[i] * y[i]
				}
			}
			copy(b.Row(a.to)[first:], total)
			products = products[a.products:]
		}
	}
}

// runSingle is runPlain for one lane, where a loop over the lanes would be most of the cost.
func (p *Program) runSingle(b *Block) {
	values, rowOf, products := b.values, b.rowOf, p.products
	for _, a := range p.assignments {
		total := 0.0
		for _, product := range products[:a.products] {
			total += product.Coefficient * values[rowOf[product.A]] * values[rowOf[product.B]]
		}
		values[rowOf[a.to]] = total
		products = products[a.products:]
	}
}
