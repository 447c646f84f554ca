package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Trajectory follows the mean and the covariance from k = 0. It is an eea.Trajectory.
type Trajectory struct {
	f              *Filter
	m, slope       []float64 // m(k+1) = m - beta slope
	k              square
	decay, scatter square // K(k+1) = K - beta decay + beta^2 scatter + drift
	lostM, lostK   []float64
	ready          bool // whether slope, decay and scatter are those of this m and k
	msd            float64
	series         [3]float64
}

// Start returns the trajectory at k = 0.
func (f *Filter) Start() *Trajectory {
	n := len(f.start)
	t := &Trajectory{
		f: f, m: slices.Clone(f.start), slope: make([]float64, n), lostM: make([]float64, n),
		k: f.covariance(), decay: f.covariance(), scatter: f.covariance(), lostK: f.covariance().data,
	}
	t.msd = f.msd.mean(t.m, t.k)
	return t
}

// MSE returns E e(k)^2, which does not depend on the step size of update k.
func (t *Trajectory) MSE(float64) float64 {
	if !isFinite(t.msd) {
		return t.msd
	}
	return t.f.noise + t.f.emse.mean(t.m, t.k)
}

// MSD returns the mean square deviation before update k.
func (t *Trajectory) MSD() float64 { return t.msd }

// NextMSD returns the next MSD as a polynomial in the step size, without its constant.
func (t *Trajectory) NextMSD() []float64 { return t.next(t.f.msd) }

// NextMSE is NextMSD for the MSE.
func (t *Trajectory) NextMSE() []float64 { return t.next(t.f.emse) }

func (t *Trajectory) next(q quadratic) []float64 {
	t.prepare()
	t.series[1] = -q.matrix.inner(t.decay) - 2*(q.matrix.form(t.slope, t.m)+floats.Dot(q.linear, t.slope))
	t.series[2] = q.matrix.inner(t.scatter) + q.matrix.form(t.slope, t.slope)
	return t.series[:]
}

func (t *Trajectory) prepare() {
	if !t.ready {
		t.f.setScatter(t.scatter, t.k, t.m, t.slope)
		t.decay.setLyapunov(t.f.rate, t.k)
		floats.Sub(t.f.rate.apply(t.slope, t.m), t.f.push)
		t.ready = true
	}
}

// Advance makes update k.
func (t *Trajectory) Advance(beta float64) {
	if !isFinite(t.msd) {
		return
	}
	t.prepare()
	for i, decay := range t.decay.data {
		t.scatter.data[i] = beta * (beta*t.scatter.data[i] - decay)
	}
	t.scatter.add(1, t.f.drift)
	floats.Scale(-beta, t.slope)
	accumulate(t.k.data, t.lostK, t.scatter.data)
	accumulate(t.m, t.lostM, t.slope)
	t.ready, t.msd = false, t.f.msd.mean(t.m, t.k)
}

// accumulate adds by Kahan's summation, so that millions of tiny steps lose no digits. What
// has decayed to the slow, subnormal numbers becomes 0.
func accumulate(sums, lost, increments []float64) {
	for i, old := range sums {
		increment := increments[i] - lost[i]
		sum := old + increment
		if sums[i], lost[i] = sum, (sum-old)-increment; math.Abs(sum) < 1e-305 {
			sums[i], lost[i] = 0, 0
		}
	}
}
