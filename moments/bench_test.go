package moments_test

import (
	"fmt"
	"testing"

	"eea/eea/model"
	"eea/moments"
	"eea/solver/machine"
)

func closeModel(t testing.TB, m model.Model, o moments.Options) *moments.Closure {
	r, err := m.Recursion(model.Symbols{})
	if err != nil {
		t.Fatal(err)
	}
	o.Seeds = r.Powers(2)
	c, err := moments.Close(t.Context(), r, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// benchmarkStep counts only the traffic that no step can avoid: each entry read, each node
// written and read once, and the states copied in.
func benchmarkStep(b *testing.B, m model.Model) {
	c := closeModel(b, m, moments.Options{Order: moments.Unlimited})
	operator, _ := c.Operator()
	y, next := operator.Initial(), operator.Initial()
	for range 3 * m.N {
		operator.Apply(next, y, 0.01)
		y, next = next, y
	}
	b.SetBytes(int64(6*c.Entries() + 16*c.Nodes() + 16*c.States()))
	for b.Loop() {
		operator.Apply(next, y, 0.01)
	}
	b.ReportMetric(float64(c.Entries()), "entries")
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(c.Entries()), "ns/entry")
}

// BenchmarkBandwidth sets a step, on a model far larger than the cache, beside a copy on as many cores.
func BenchmarkBandwidth(b *testing.B) {
	b.Run("copy", func(b *testing.B) {
		from, to := machine.Slice[float64](32<<20), machine.Slice[float64](32<<20)
		for i := range from {
			from[i], to[i] = 1, 1
		}
		b.SetBytes(int64(16 * len(from)))
		for b.Loop() {
			machine.Ranges(len(from), 1<<18, func(lo, hi int) { copy(to[lo:hi], from[lo:hi]) })
		}
	})
	b.Run("step", func(b *testing.B) { benchmarkStep(b, model.New(9)) })
}

// BenchmarkVariants gives the cost of an entry for each variant, at a small and a large size.
func BenchmarkVariants(b *testing.B) {
	for _, v := range []struct {
		name   string
		sizes  [2]int
		change func(*model.Model)
	}{
		{"plain", [2]int{5, 8}, func(*model.Model) {}},
		{"leak", [2]int{5, 8}, func(m *model.Model) { m.Leak = model.Float(0.1) }},
		{"short", [2]int{5, 7}, func(m *model.Model) { m.Plant = model.DefaultTaps(m.N + 1) }},
		{"drift", [2]int{5, 8}, func(m *model.Model) { m.DriftVar = model.Float(1e-4) }},
		{"delay", [2]int{6, 10}, func(m *model.Model) { m.Path = model.Numbers(0, 1) }},
		{"filtered-x", [2]int{3, 6}, func(m *model.Model) { m.Path, m.PathEstimate = model.Numbers(0.5, 1), model.Numbers(0.4, 1.1) }},
		{"desired", [2]int{3, 6}, func(m *model.Model) { m.B, m.Desired = model.DefaultTaps(2), model.Numbers(0, 1) }},
		{"primary", [2]int{5, 7}, func(m *model.Model) { m.Primary = model.DefaultTaps(m.N + 1) }},
		{"sensor", [2]int{3, 5}, func(m *model.Model) { m.SensorVar = model.Float(0.1) }},
	} {
		for _, n := range v.sizes {
			m := model.New(n)
			v.change(&m)
			b.Run(fmt.Sprintf("%s/N=%d", v.name, n), func(b *testing.B) { benchmarkStep(b, m) })
		}
	}
}
