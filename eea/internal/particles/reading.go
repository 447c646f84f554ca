package particles

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A reading is the line through a round's values of log rho. Its lengths are in log beta.
type reading struct {
	near, far float64 // the means of log rho
	noise     float64 // the standard deviation of one population's log rho
	slope     float64
	distance  float64 // from the round down to where the line crosses 0
	scatter   float64 // half the width of a 95% interval for that, from chance alone
	// bias is how far too high the crossing is because the mean of a log is below the log of a
	// mean. interval.go derives it.
	bias float64
}

// above reports whether the round was above the bound, so that the line means something.
func (r reading) above() bool { return r.near > 0 && r.slope > 0 && r.slope < math.Inf(1) }

// read returns the line through the values of log rho, of which the near ones come first.
//
// The distance is gap near / (far - near). With lever = near / (far - near), its derivatives in
// the two means are (1 + lever) / slope and -lever / slope. The means are independent, so to first
// order the variance of the distance is
//
//	noise^2 ((1 + lever)^2 / r.near + lever^2 / r.far) / slope^2.
//
// The two step sizes are close, so noise^2 is pooled from both, and Student's t has two degrees
// of freedom fewer than there are populations.
func (r round) read(logRhos []float64) reading {
	const quantile = 0.975 // 2.5% is left out on each side
	near, nearVariance := stat.MeanVariance(logRhos[:r.near], nil)
	far, farVariance := stat.MeanVariance(logRhos[r.near:], nil)
	freedom := float64(r.near + r.far - 2)
	variance := (nearVariance*float64(r.near-1) + farVariance*float64(r.far-1)) / freedom
	slope := (far - near) / r.gap
	lever := near / (far - near)
	leverage := (1+lever)*(1+lever)/float64(r.near) + lever*lever/float64(r.far)
	student := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(quantile)
	return reading{
		near:     near,
		far:      far,
		noise:    math.Sqrt(variance),
		slope:    slope,
		distance: near / slope,
		scatter:  student * math.Sqrt(variance*leverage) / slope,
		bias:     variance * float64(r.schedule.measure) / 2 / slope,
	}
}
