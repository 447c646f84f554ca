package particles

import "gonum.org/v1/gonum/floats"

// A table holds a tilt's distribution function at every pull. A letter is drawn by inverting that,
// from a guide that says where to start the search.
type table struct {
	stride int       // one more than the number of letters
	below  []float64 // below[pull*stride+i] is the probability of the letters before i
	guide  []uint16  // guide[pull*guides+g] is the letter at which that reaches g/guides
}

// guides is twice the letters of a light-tailed law, so that a search seldom takes a second step.
const guides = 2 * gaussPoints

func (t tilt) tabulate(a *alphabet) table {
	stride := len(a.letters) + 1
	tb := table{
		stride: stride,
		below:  make([]float64, pulls*stride),
		guide:  make([]uint16, pulls*guides),
	}
	pulled := floats.Norm(t.memory, 1) != 0
	for pull := range pulls {
		if !pulled && pull != middlePull {
			continue
		}
		below := tb.below[pull*stride:][:stride]
		t.law(below[1:], a, pullAt(pull))
		floats.CumSum(below, below)
		total := below[stride-1]
		for i := range below {
			below[i] /= total // so that it ends at exactly 1, and every search stops
		}
		letter := 0
		for g := range guides {
			for below[letter+1] <= float64(g)/guides {
				letter++
			}
			tb.guide[pull*guides+g] = uint16(letter)
		}
	}
	return tb
}

// draw returns the letter at a quantile below 1.
func (tb *table) draw(pull int, quantile float64) int {
	letter := int(tb.guide[pull*guides+int(quantile*guides)])
	upTo := tb.below[pull*tb.stride+1:]
	for upTo[letter] <= quantile {
		letter++
	}
	return letter
}

// probability returns the chance that draw gives a letter.
func (tb *table) probability(pull, letter int) float64 {
	i := pull*tb.stride + letter
	return tb.below[i+1] - tb.below[i]
}
