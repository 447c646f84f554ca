package random

import (
	"math"
	"sync"
)

// The ziggurat of Marsaglia and Tsang covers the bell exp(-x^2/2) with layers of equal area.
// A point of a layer that lies within the width of the layer above is under the bell, and
// costs one word and one product. The lowest layer also stands for the tail.
const (
	layers    = 1024
	tailStart = 4.038849846109504 // the value at which the top layer ends at height 1
)

type ziggurat struct {
	width  [layers + 1]float64 // falling to 0
	height [layers + 1]float64 // of the bell at each width
	cores  [layers]core
}

// A core turns an integer into a point of a layer, which is under the bell if the integer's size is below limit.
type core struct {
	scale float64
	limit int64
}

func bell(x float64) float64 { return math.Exp(-x * x / 2) }

var theZiggurat = sync.OnceValue(func() *ziggurat {
	z := new(ziggurat)
	area := tailStart*bell(tailStart) + math.Sqrt(math.Pi/2)*math.Erfc(tailStart/math.Sqrt2)
	z.width[0], z.width[1], z.height[1] = area/bell(tailStart), tailStart, bell(tailStart)
	for i := 2; i < layers; i++ {
		z.height[i] = z.height[i-1] + area/z.width[i-1]
		z.width[i] = math.Sqrt(-2 * math.Log(z.height[i]))
	}
	z.height[layers] = 1
	for i := range z.cores {
		z.cores[i] = core{z.width[i] * 0x1p-52, int64(z.width[i+1] / z.width[i] * 0x1p52)}
	}
	return z
})

// Gaussian fills out with Gaussian samples of mean 0 and variance 1.
func (g *Generator) Gaussian(out []float64) {
	z := theZiggurat()
	for len(out) > 0 {
		n, layer := z.fillCore(g, out)
		if n < len(out) && z.settle(g, layer, &out[n]) {
			n++
		}
		out = out[n:]
	}
}

// fillCore stops at the first point that may be outside the bell, and returns its index and layer.
func (z *ziggurat) fillCore(g *Generator, out []float64) (int, uint64) {
	s, cores := g.state, z.cores[:]
	for i := range out {
		var word uint64
		s, word = s.next()
		c, n := &cores[word%layers], int64(word)>>11
		out[i] = float64(n) * c.scale
		if uint64(n+c.limit) >= uint64(2*c.limit) {
			g.state = s
			return i, word % layers
		}
	}
	g.state = s
	return len(out), 0
}

// settle reports whether to keep a point at the edge of a layer. In the lowest layer it
// moves the point into the tail.
func (z *ziggurat) settle(g *Generator, layer uint64, x *float64) bool {
	if layer > 0 {
		return z.height[layer]+g.Float64()*(z.height[layer+1]-z.height[layer]) < bell(*x)
	}
	for {
		if beyond := g.exponential() / tailStart; 2*g.exponential() > beyond*beyond {
			*x = math.Copysign(tailStart+beyond, *x)
			return true
		}
	}
}

func (g *Generator) exponential() float64 { return -math.Log(g.Float64()) }
