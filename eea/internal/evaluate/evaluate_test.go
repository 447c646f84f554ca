package evaluate

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/moments"
	"eea/monomial"
)

// laneCounts reaches every loop: one lane, plain Go in one strip and in two, and each kernel
// alone, after the other and after itself.
var laneCounts = []int{1, 3, 16, 32, 48, 64, 70}

func fillRandomly(g *rand.Rand, values []float64) {
	for i := range values {
		values[i] = 2*g.Float64() - 1
	}
}

func TestRunEqualsItsPlainTwin(t *testing.T) {
	const cells = 7
	g := rand.New(rand.NewPCG(1, 2))
	var layout Layout
	line := layout.Line(cells - 1)
	anyCell := func() Cell { return line.At(g.IntN(cells)) }
	var p Program
	for length := range 9 { // the first sum is empty, and some read the cell that they write
		sum := make([]Product, length)
		for i := range sum {
			sum[i] = Product{g.Float64() - 0.5, anyCell(), anyCell()}
		}
		p.Assign(anyCell(), sum...)
	}
	for _, lanes := range laneCounts {
		store := layout.NewStore(2, lanes)
		store.ShiftAll() // so that cells and rows differ
		got, want := store.Blocks[0], store.Blocks[1]
		fillRandomly(g, got.values)
		copy(want.values, got.values)
		p.Run(got)
		p.runPlain(want)
		if !floats.EqualApprox(got.values, want.values, 1e-13) {
			t.Errorf("%d lanes: got %v, want %v", lanes, got.values, want.values)
		}
	}
}

func TestRunPanicsOnACellOfAnotherLayout(t *testing.T) {
	var small, large Layout
	var p Program
	p.Assign(large.Scratch(), Scaled(2, One))
	defer func() {
		if recover() == nil {
			t.Error("the program ran")
		}
	}()
	p.Run(small.NewStore(1, 32).Blocks[0])
}

func TestCopiedAndRestoredRunsKeepTheirPast(t *testing.T) {
	const lanes, oldest = 2, 3
	var layout Layout
	line := layout.Line(oldest)
	store := layout.NewStore(2, lanes)
	for k := range 10 { // at step k, run r gets 100 r + k
		store.ShiftAll()
		for run := range 2 * lanes {
			store.Blocks[run/lanes].Row(line.At(0))[run%lanes] = float64(100*run + k)
		}
	}
	other := layout.NewStore(1, lanes) // whose ring is at another turn
	other.Restore(1, store.Save(2))
	store.CopyRuns([]int{0}, []int{3})
	store.ShiftAll()
	other.ShiftAll()
	for lag := 1; lag <= oldest; lag++ {
		k := float64(10 - lag)
		got := store.Blocks[0].Row(line.At(lag))
		if !slices.Equal(got, []float64{300 + k, 100 + k}) {
			t.Errorf("after a copy, lag %d holds %v", lag, got)
		}
		got = other.Blocks[0].Row(line.At(lag))
		if !slices.Equal(got, []float64{0, 200 + k}) {
			t.Errorf("after a restore, lag %d holds %v", lag, got)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gaussian(name string, variance monomial.Poly) moments.Source {
	law := moments.Law{Kurtosis: big.NewRat(3, 1)}
	return moments.Source{Name: name, Law: law, Variance: variance}
}

// example returns this recursion, where x has variance 4, and nothing depends on idle:
//
//	e = x(k) w + v(k-2)
//	w' = w - beta x(k-1) e + beta^2 old
//	old' = w
//	idle' = x(k-5) idle
func example(noiseVariance monomial.Poly) *moments.Recursion {
	b := moments.NewBuilder()
	x := b.Source(gaussian("x", monomial.Int(4)))
	v := b.Source(gaussian("v", noiseVariance))
	w := b.State("w", moments.Number(1))
	old := b.State("old", moments.Number(-2))
	idle := b.State("idle", moments.Number(1))
	beta := moments.Step()
	e := b.Define("e", x(0).Times(w).Plus(v(2)))
	b.Update(w, w.Minus(beta.Times(x(1), e)).Plus(beta.Times(beta, old)))
	b.Update(old, w)
	b.Update(idle, x(5).Times(idle))
	return must(b.Recursion(e, w))
}

func TestBatchFollowsTheEquations(t *testing.T) {
	const steps, past = 20, 2
	const driven, undriven, atRest = 0, 1, 2
	r := example(monomial.Int(9))
	codes := []*Code{must(Compile(r)), must(CompileUndriven(r)), must(CompileAtRest(r))}
	g := rand.New(rand.NewPCG(3, 4))
	for _, lanes := range laneCounts {
		batch := NewBatch(lanes, codes...)
		lane := lanes - 1
		x, v := make([]float64, past), make([]float64, past)
		w, old := [2]float64{1, 1}, [2]float64{-2, -2}
		for k := past; k < steps; k++ {
			batch.Shift()
			fillRandomly(g, batch.Sample(0, 0))
			fillRandomly(g, batch.Sample(1, 0))
			x = append(x, 2*batch.Sample(0, 0)[lane])
			v = append(v, 3*batch.Sample(1, 0)[lane])
			beta := 0.1 * float64(k/4) // it is 0 at first, and changes at some steps

			got := []float64{batch.Step(driven, beta)[lane], batch.Step(atRest, beta)[lane]}
			batch.Step(undriven, beta)
			want := []float64{x[k]*w[driven] + v[k-2], v[k-2]}
			for code, noise := range []float64{driven: v[k-2], undriven: 0} {
				e := x[k]*w[code] + noise
				w[code], old[code] = w[code]-beta*x[k-1]*e+beta*beta*old[code], w[code]
				got = append(got, batch.State(code, r.Deviations[0])[lane])
				want = append(want, w[code])
			}
			if !floats.EqualApprox(got, want, 1e-13) {
				t.Fatalf("%d lanes, step %d: got %v, want %v", lanes, k, got, want)
			}
		}
		batch.Reset()
		if got := batch.State(driven, r.Deviations[0])[lane]; got != 1 {
			t.Errorf("%d lanes: after a reset, w is %v", lanes, got)
		}
	}
}

func TestAnErrorThatIsAStateIsFromBeforeTheUpdate(t *testing.T) {
	b := moments.NewBuilder()
	w := b.State("w", moments.Number(3))
	b.Update(w, w.Plus(moments.Number(1)))
	r := must(b.Recursion(w, w))
	batch := NewBatch(1, must(Compile(r)), must(CompileAtRest(r)))
	for k := range 3 {
		got := [2]float64{batch.Step(0, 1)[0], batch.Step(1, 1)[0]}
		if want := [2]float64{float64(3 + k), 0}; got != want {
			t.Errorf("step %d: the error and that at rest are %v, want %v", k, got, want)
		}
	}
}

func TestWhatNoResultNeedsIsLeftOutButKeepsItsLag(t *testing.T) {
	code := must(Compile(example(monomial.Int(1))))
	if got := len(slices.Collect(code.Terms())); got != 6 {
		t.Errorf("got %d terms, want the 6 of e, w and old", got)
	}
	if got := code.LongestLag(0); got != 5 {
		t.Errorf("the longest lag of x is %d, want the 5 of idle", got)
	}
}

func TestSymbolsMatterOnlyWhereTheyAreNeeded(t *testing.T) {
	r := example(monomial.Symbol{Name: "sigma2", Index: monomial.NoIndex}.Poly())
	if _, err := Compile(r); !errors.Is(err, ErrSymbols) {
		t.Errorf("with symbolic noise, Compile gives %v", err)
	}
	if _, err := CompileUndriven(r); err != nil {
		t.Errorf("with symbolic noise, CompileUndriven gives %v", err)
	}
	r.Sources[0].MomentName = "gamma"
	if _, err := CompileUndriven(r); !errors.Is(err, ErrSymbols) {
		t.Errorf("with symbolic input, CompileUndriven gives %v", err)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	code := must(Compile(example(monomial.Int(1))))
	for _, lanes := range laneCounts {
		batch := NewBatch(lanes, code)
		step := func() {
			batch.Shift()
			batch.Step(0, rand.Float64())
		}
		if got := testing.AllocsPerRun(10, step); got != 0 {
			t.Errorf("%d lanes: a step allocates %v times", lanes, got)
		}
	}
}

func BenchmarkDotProduct(b *testing.B) {
	const taps = 32
	var layout Layout
	x, w := layout.Line(taps-1), layout.Line(taps-1)
	var sum []Product
	for i := range taps {
		sum = append(sum, Product{1, x.At(i), w.At(i)})
	}
	var p Program
	p.Assign(layout.Scratch(), sum...)
	for _, lanes := range []int{1, 16, 32, 64} {
		block := layout.NewStore(1, lanes).Blocks[0]
		b.Run(fmt.Sprint(lanes, " lanes"), func(b *testing.B) {
			for b.Loop() {
				p.Run(block)
			}
		})
	}
}
