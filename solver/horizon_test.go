package solver

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
)

// modes is gradient descent on a quadratic: state i is multiplied by (1 - beta lambda_i)^2.
type modes struct {
	lambda  []float64
	applied int
}

func (m *modes) Size() int { return len(m.lambda) }
func (m *modes) Cost() int { return len(m.lambda) }

func (m *modes) Apply(dst, y []float64, beta float64) {
	m.applied++
	for i, l := range m.lambda {
		dst[i] = (1 - beta*l) * (1 - beta*l) * y[i]
	}
}

func (m *modes) Pull(z, y []float64, beta float64) (slope float64) {
	for i, l := range m.lambda {
		slope -= 2 * l * (1 - beta*l) * y[i] * z[i]
		z[i] *= (1 - beta*l) * (1 - beta*l)
	}
	return slope
}

func (m *modes) horizon() Horizon {
	ones := slices.Repeat([]float64{1}, m.Size())
	return Horizon{Operator: m, Initial: ones, Output: ones, MaxMemory: 1 << 30}
}

func TestHorizonFindsTheRootsOfThePolynomial(t *testing.T) {
	// The sum of p(lambda)^2 over 1, 2 and 3, with p(0) = 1 and degree 2, is least for
	// p = 1 - 21/19 lambda + 5/19 lambda^2, whose roots are one over the steps.
	m := &modes{lambda: []float64{1, 2, 3}}
	steps, err := m.horizon().Minimise(t.Context(), []float64{0.3, 0.5})
	sum, product := steps[0]+steps[1], steps[0]*steps[1]
	if err != nil || math.Abs(sum-21.0/19) > 1e-5 || math.Abs(product-5.0/19) > 1e-5 {
		t.Errorf("steps %v, error %v", steps, err)
	}
}

func TestHorizonStopsShortOfAValueThatRoundingDecides(t *testing.T) {
	// Steps of 1/3 and 1/7 would leave nothing but rounding error.
	m := &modes{lambda: []float64{3, 7}}
	steps, err := m.horizon().Minimise(t.Context(), []float64{0.15, 0.3})
	value := func(a, b float64) float64 {
		return math.Pow((1-3*a)*(1-3*b), 2) + math.Pow((1-7*a)*(1-7*b), 2)
	}
	double := value(steps[0], steps[1])
	single := value(float64(float32(steps[0])), float64(float32(steps[1])))
	if err != nil || double > value(0.15, 0.3)/10 || !(math.Abs(single/double-1) < 1e-4) {
		t.Errorf("steps %v give %g, and %g in single precision; error %v",
			steps, double, single, err)
	}
}

func TestFewStoredStatesGiveTheSameGradient(t *testing.T) {
	steps := make([]float64, 300)
	for k := range steps {
		steps[k] = 0.01 + 0.005*math.Sin(float64(k))
	}
	gradient := func(memory int64) ([]float64, int) {
		m := &modes{lambda: []float64{1, 2, 3}}
		h, g := m.horizon(), make([]float64, len(steps))
		h.MaxMemory = memory
		h.newSweeper(t.Context(), len(steps)).evaluate(steps, math.Inf(1), g, nil)
		return g, m.applied
	}
	want, once := gradient(1 << 30)
	got, again := gradient(HorizonBytes(3, len(steps)))
	if !slices.Equal(got, want) || want[0] == 0 {
		t.Error("the gradient depends on the memory")
	}
	if once != len(steps) || again <= once || again > 4*once {
		t.Errorf("%d steps with every state stored, and %d with the fewest", once, again)
	}
}

func TestHorizonIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m := &modes{lambda: []float64{1, 2, 3}}
	h := m.horizon()
	h.Progress = func(float64) { cancel() }
	_, err := h.Minimise(ctx, slices.Repeat([]float64{1e-6}, 100_000))
	if !errors.Is(err, context.Canceled) || m.applied > 20_000 {
		t.Errorf("error %v after %d steps", err, m.applied)
	}
}
