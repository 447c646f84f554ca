package closure

import (
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/moments"
)

func subject(vary func(*model.Model)) method.Subject {
	m := model.New(2)
	m.B, m.A = model.DefaultTaps(2), model.DefaultTaps(2)
	if vary != nil {
		vary(&m)
	}
	lower := func() (*moments.Recursion, error) { return m.Recursion(model.Symbols{}) }
	return method.Subject{Model: &m, Recursion: sync.OnceValues(lower), MaxMemory: 1 << 30}
}

var variants = map[string]struct {
	order moments.Order
	vary  func(*model.Model)
}{
	"exact":   {order: moments.Unlimited},
	"ia":      {order: 0},
	"order 2": {order: 2},
	"binary":  {moments.Unlimited, func(m *model.Model) { m.Input, m.NoiseVar = model.Binary, model.Float(0) }},
	"leak":    {moments.Unlimited, func(m *model.Model) { m.Leak = model.Float(0.05) }},
	"drift":   {moments.Unlimited, func(m *model.Model) { m.DriftVar = model.Float(1e-3) }},
	"short":   {moments.Unlimited, func(m *model.Model) { m.Plant = model.Numbers(1, -0.5, 0.3) }},
	"delay":   {moments.Unlimited, func(m *model.Model) { m.B, m.Path = model.Numbers(1), model.Numbers(0, 1) }},
}

func TestAdjointGradientEqualsFiniteDifferences(t *testing.T) {
	steps := []float64{0.11, 0.03, 0, 0.08, 0.15, 0.05, 0.09}
	for name, v := range variants {
		trajectory, err := New(subject(v.vary), v.order).start(t.Context(), scope{})
		if err != nil {
			t.Fatal(err)
		}
		h := trajectory.horizon(trajectory.operator.Adjoint())
		follow := func(steps []float64) []float64 {
			y, next := slices.Clone(h.Initial), make([]float64, len(h.Initial))
			for _, beta := range steps {
				h.Operator.Apply(next, y, beta)
				y, next = next, y
			}
			return y
		}
		z := slices.Clone(h.Output)
		for k, beta := range slices.Backward(steps) {
			// The MSD is a quadratic in each step, so a central difference is exact.
			const delta = 0.01
			up, down := slices.Clone(steps), slices.Clone(steps)
			up[k], down[k] = beta+delta, beta-delta
			want := (floats.Dot(h.Output, follow(up)) - floats.Dot(h.Output, follow(down))) / (2 * delta)
			if got := h.Operator.Pull(z, follow(steps[:k]), beta); !(math.Abs(got-want) < 1e-11) {
				t.Errorf("%s: derivative in step %d is %.15g, want %.15g", name, k, got, want)
			}
		}
	}
}

func TestTrajectoriesShareAClosureAndNothingElse(t *testing.T) {
	m := New(subject(nil), moments.Unlimited)
	final := func(beta float64) float64 {
		trajectory, err := m.Start(t.Context())
		if err != nil {
			t.Error(err)
			return 0
		}
		for range 200 {
			trajectory.NextMSD()
			trajectory.Advance(beta)
		}
		return trajectory.MSD()
	}
	want := map[float64]float64{0.01: final(0.01), 0.05: final(0.05), 0.1: final(0.1)}
	first := m.last.Load()
	var group sync.WaitGroup
	for beta, alone := range want {
		group.Go(func() {
			if got := final(beta); got != alone {
				t.Errorf("at beta = %v, got %v beside others and %v alone", beta, got, alone)
			}
		})
	}
	group.Wait()
	if m.last.Load() != first {
		t.Error("the moments were closed again")
	}
}
