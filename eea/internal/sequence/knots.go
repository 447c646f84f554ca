package sequence

import (
	"math"
	"slices"
)

// Knots are a few updates whose step sizes fix all the others. Between two of them, log beta is linear
// in log(k + offset), which can follow a plateau and a fall as 1 / k alike.
type knots struct {
	at     []int     // rising, from 0 to K - 1
	shares []float64 // for each update, how far it lies from the knot before it to the next
}

// newKnots spreads them geometrically over the first half, where a filter converges at a time that is
// not known. The rest close in on the end, where short steps settle the fast modes.
func newKnots(iterations, span int) knots {
	const early = 6
	last := float64(iterations - 1)
	first := max(1, min(2*float64(span), last/16))
	at := []int{0}
	for i := range early {
		at = append(at, int(min(last, first*math.Pow(last/2/first, float64(i)/(early-1)))))
	}
	for _, share := range []float64{0.7, 0.85, 0.95, 1} {
		at = append(at, int(share*last))
	}
	slices.Sort(at)
	n := knots{at: slices.Compact(at), shares: make([]float64, iterations)}
	for i := 1; i < len(n.at); i++ {
		from := float64(n.at[i-1]) + first
		width := math.Log((float64(n.at[i]) + first) / from)
		for k := n.at[i-1]; k < n.at[i]; k++ {
			n.shares[k] = math.Log((float64(k)+first)/from) / width
		}
	}
	return n
}

// times returns the number of updates that have been made just after each knot.
func (n knots) times() []int {
	times := make([]int, len(n.at))
	for i, k := range n.at {
		times[i] = k + 1
	}
	return times
}

// between returns the step size of every update, given that at each knot.
func (n knots) between(values []float64) []float64 {
	steps := make([]float64, len(n.shares))
	for i := 1; i < len(n.at); i++ {
		rise := math.Log(values[i] / values[i-1])
		for k := n.at[i-1]; k < n.at[i]; k++ {
			steps[k] = values[i-1] * math.Exp(rise*n.shares[k])
		}
	}
	steps[len(steps)-1] = values[len(values)-1]
	return steps
}
