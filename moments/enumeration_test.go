package moments_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"eea/eea"
	"eea/eea/model"
	"eea/moments"
	"eea/monomial"
)

// An instant is the time, and the samples of two sources at lags 0 and 1.
type instant struct {
	k       int
	samples [2][2]float64
}

// A coefficient is given twice: for the builder, and in plain arithmetic.
type coefficient struct {
	expr
	at func(instant) float64
}

// A plainRecursion has two states. With z = (w0, w1, 1), its errors are the rows of errs times z, and
// its next states those of keep + beta move.
type plainRecursion struct {
	values, chances  [2][]float64
	keep, move, errs [2][3]coefficient
	initial          [3]float64
}

const commonPeriod = 6

// A drawer makes a random recursion.
type drawer struct {
	*rand.Rand
	plainRecursion
	b       *moments.Builder
	signals [2]signal
}

func (d *drawer) tenths(most int) float64 { return float64(d.IntN(2*most+1)-most) / 10 }

func (d *drawer) addSource(i int) {
	switch d.IntN(4) {
	case 0:
		d.signals[i] = source(d.b, "u", model.Binary, 0.5)
		d.values[i], d.chances[i] = []float64{-math.Sqrt(0.5), math.Sqrt(0.5)}, []float64{1, 1}
	case 1:
		d.signals[i] = source(d.b, "u", model.PAM4, 1)
		d.values[i], d.chances[i] = []float64{-3, -1, 1, 3}, []float64{1, 1, 1, 1}
		floats.Scale(math.Sqrt(0.2), d.values[i])
	default:
		for range 2 + d.IntN(2) {
			d.values[i], d.chances[i] = append(d.values[i], d.tenths(15)), append(d.chances[i], float64(1+d.IntN(4)))
		}
		d.signals[i] = d.b.Choice("c", polys(d.values[i]...), polys(d.chances[i]...))
	}
	floats.Scale(1/floats.Sum(d.chances[i]), d.chances[i])
}

func (d *drawer) factor(depth int) coefficient {
	switch kind := d.IntN(4 + 3*min(depth, 1)); kind {
	case 0:
		values, lag := []float64{d.tenths(10), d.tenths(10), d.tenths(10)}[:2+d.IntN(2)], d.IntN(3)
		at := func(m instant) float64 { return values[(m.k+commonPeriod-lag)%len(values)] }
		return coefficient{d.b.Cycle(polys(values...)...)(lag), at}
	case 4:
		f, g := d.factor(depth-1), d.factor(depth-1)
		return coefficient{f.Times(g.expr), func(m instant) float64 { return f.at(m) * g.at(m) }}
	case 5: // the offset keeps it clear of 0, where rounding would decide
		f, g := d.factor(depth-1), d.factor(depth-1)
		at := func(m instant) float64 { return math.Copysign(1, f.at(m)+g.at(m)+0.0123) }
		return coefficient{d.b.Sign(moments.Sum(f.expr, g.expr, number(0.0123))), at}
	case 6:
		f, g := d.factor(depth-1), d.factor(depth-1)
		soften := func(x []*big.Rat) (*big.Rat, error) {
			divisor := new(big.Rat).Mul(x[1], x[1])
			return divisor.Quo(x[0], divisor.Add(divisor, big.NewRat(1, 1))), nil
		}
		at := func(m instant) float64 { return f.at(m) / (1 + g.at(m)*g.at(m)) }
		return coefficient{d.b.Function("soften", soften, f.expr, g.expr), at}
	}
	i, lag := d.IntN(2), d.IntN(2)
	return coefficient{d.signals[i](lag), func(m instant) float64 { return m.samples[i][lag] }}
}

// affine returns offset plus a random multiple, of at most some tenths, of a random factor.
func (d *drawer) affine(offset float64, most int) coefficient {
	f, scale := d.factor(d.IntN(3)), d.tenths(most)
	at := func(m instant) float64 { return offset + scale*f.at(m) }
	return coefficient{f.Times(number(scale)).Plus(number(offset)), at}
}

func randomRecursion(seed uint64) (*moments.Recursion, *plainRecursion) {
	d := &drawer{Rand: rand.New(rand.NewPCG(seed, 16)), b: moments.NewBuilder()}
	d.addSource(0)
	d.addSource(1)
	d.initial = [3]float64{1, d.tenths(10), 1}
	z := []expr{d.b.State("w0", number(1)), d.b.State("w1", number(d.initial[1])), number(1)}
	errs := make([]expr, 2)
	for i := range 2 {
		var keep, move expr
		for j := range z {
			diagonal := float64(max(0, 1-(i-j)*(i-j)))
			d.keep[i][j], d.move[i][j], d.errs[i][j] = d.affine(diagonal/2, 1), d.affine(-diagonal, 5), d.affine(0.5, 10)
			keep, move = keep.Plus(d.keep[i][j].Times(z[j])), move.Plus(d.move[i][j].Times(z[j]))
			errs[i] = errs[i].Plus(d.errs[i][j].Times(z[j]))
		}
		d.b.Update(z[i], keep.Plus(beta.Times(d.b.Share("move", move))))
	}
	return must(d.b.Measure(errs, z[:2])), &d.plainRecursion
}

// An enumeration holds E[z z'; the last samples], for each pair of those.
type enumeration struct {
	*plainRecursion
	k     int
	pairs [][2]float64
	odds  []float64
	held  []*mat.Dense
}

func (r *plainRecursion) enumerate(z [3]float64) *enumeration {
	e := &enumeration{plainRecursion: r}
	for i, u := range r.values[0] {
		for j, v := range r.values[1] {
			var square mat.Dense
			square.Outer(r.chances[0][i]*r.chances[1][j], mat.NewVecDense(3, z[:]), mat.NewVecDense(3, z[:]))
			e.pairs, e.held = append(e.pairs, [2]float64{u, v}), append(e.held, &square)
			e.odds = append(e.odds, r.chances[0][i]*r.chances[1][j])
		}
	}
	return e
}

// step tries every new pair of samples after every last one. It returns the MSE and the MSD from before.
func (e *enumeration) step(beta float64) (mse, msd float64) {
	next := make([]*mat.Dense, len(e.held))
	errs, update := mat.NewDense(2, 3, nil), mat.NewDense(3, 3, []float64{8: 1})
	var half, square mat.Dense
	for now, fresh := range e.pairs {
		next[now] = mat.NewDense(3, 3, nil)
		for before, last := range e.pairs {
			m := instant{e.k, [2][2]float64{{fresh[0], last[0]}, {fresh[1], last[1]}}}
			for i := range 2 {
				for j := range 3 {
					update.Set(i, j, e.keep[i][j].at(m)+beta*e.move[i][j].at(m))
					errs.Set(i, j, e.errs[i][j].at(m))
				}
				mse += e.odds[now] * mat.Inner(errs.RowView(i), e.held[before], errs.RowView(i))
				msd += e.odds[now] * e.held[before].At(i, i)
			}
			half.Mul(update, e.held[before])
			square.Mul(&half, update.T())
			next[now].Add(next[now], &square)
		}
		next[now].Scale(e.odds[now], next[now])
	}
	e.held = next
	e.k++
	return mse, msd
}

// growth returns log rho, from the undriven recursion over its last period, and how much that still changes.
func (r *plainRecursion) growth(beta float64) (logRho, change float64) {
	e := r.enumerate([3]float64{1, 0.37, 0})
	_, last := e.step(beta)
	for range 15 {
		var msd float64
		for range commonPeriod {
			_, msd = e.step(beta)
		}
		rate := math.Log(msd/last) / commonPeriod
		logRho, change, last = rate, math.Abs(rate-logRho), msd
	}
	return logRho, change
}

func TestRandomRecursionsEqualEnumeration(t *testing.T) {
	seeds := uint64(10)
	if os.Getenv("EEA_SLOW") != "" {
		seeds = 300
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			const step, steps = 0.25, 8 * commonPeriod
			r, plain := randomRecursion(seed)
			a, e := analyse(r), plain.enumerate(plain.initial)
			curve := must(a.Curve(t.Context(), eea.Constant(step), steps))
			published := explicitCurve(t, a, step, 2*commonPeriod)
			var steadyMSE, steadyMSD float64
			for k := range steps {
				mse, msd := e.step(step)
				near(t, "the MSE", curve.MSE[k], mse, 1e-12)
				near(t, "the MSD", curve.MSD[k], msd, 1e-12)
				if k < len(published) {
					near(t, "the MSE of the explicit system", published[k], mse, 1e-11)
				}
				if k >= steps-commonPeriod {
					steadyMSE, steadyMSD = steadyMSE+mse/commonPeriod, steadyMSD+msd/commonPeriod
				}
			}
			steady := must(a.Steady(t.Context(), step))
			near(t, "the steady MSE", steady.States[0].MSE, steadyMSE, 1e-9)
			near(t, "the steady MSD", steady.States[0].MSD, steadyMSD, 1e-9)

			s := must(a.Stability(t.Context(), eea.StabilityOptions{Steps: []float64{2 * steady.BetaMax}}))
			for at, want := range map[float64]float64{s.BetaMax: 0, s.Decays[0].Beta: s.Decays[0].LogRho} {
				if got, change := plain.growth(at); math.Abs(got-want) > 1e-6+100*change {
					t.Errorf("log rho at %g is %g, and by enumeration %g", at, want, got)
				}
			}
		})
	}
}

// explicitCurve returns the MSE of the system that Build writes, in the monomial basis.
func explicitCurve(t *testing.T, a *eea.Analysis, step float64, steps int) (mse []float64) {
	at := model.Float(step)
	s, err := a.Build(t.Context(), eea.BuildOptions{Beta: &at})
	if err != nil {
		t.Fatal(err)
	}
	value := func(h monomial.Handle) float64 { return s.Poly(h).Float() }
	size, last := s.Size(), s.MSE()
	rows, y := mat.NewDense(size+1, size+1, nil), mat.NewVecDense(size+1, nil) // the MSE and 1 come last
	for i := range size + 1 {
		row := last
		if i < size {
			row = s.Row(i)
			y.SetVec(i, value(s.Initial(i)))
		}
		rows.Set(i, size, value(row.Constant))
		for _, e := range row.Entries {
			rows.Set(i, e.Node, value(e.Value))
		}
	}
	for range steps {
		y.SetVec(size, 1)
		y.MulVec(rows, mat.VecDenseCopyOf(y))
		mse = append(mse, y.AtVec(size))
	}
	return mse
}
