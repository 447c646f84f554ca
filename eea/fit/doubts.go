package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// doubts lists how a signal differs from its process. lengthField names the setting for its taps.
func (p *Process) doubts(name, lengthField string, rate int) (doubts []string) {
	add := func(format string, arguments ...any) { doubts = append(doubts, fmt.Sprintf(format, arguments...)) }
	if square := p.Mean * p.Mean; square > p.Power*0.01 && square > 25*slices.Max(p.Measured[:4])/p.samples {
		add("The %s has a mean of %.3g, which holds %.0f%% of its power and which the model leaves out. Remove it before the filter, with a high-pass.",
			name, p.Mean, 100*square/(square+p.Power))
	}
	if frequency, share := p.strongestTone(); share > 0.05 {
		hertz, advice := "", ""
		if rate > 0 {
			hertz = fmt.Sprintf(" (%.4g Hz)", frequency*float64(rate))
		}
		if name == "input" && share > 0.5 {
			advice = fmt.Sprintf(" Try `Tones: %.4g,%.3g` in place of this model.", frequency, math.Sqrt(2*share*p.Power))
		}
		add("The %s has a tone at %.4g cycles a sample%s, with %.0f%% of its power, which no few taps can give.%s", name, frequency, hertz, 100*share, advice)
	} else if p.Misfit > poorFit {
		add("The %s's spectrum is %.1f dB (rms) from the fitted one. More taps, with `%s`, come closer, and cost more to analyse.", name, p.Misfit, lengthField)
	}
	if loudest, changes := p.loudest(); changes {
		advice := ""
		if name == "input" {
			advice = fmt.Sprintf(" The changes raise its kurtosis, which makes beta_max cautious. For the loud passages alone, add `Input: gaussian` `InputPower: %.3g`; or use NLMS.", loudest)
		}
		add("The %s's level changes: its loudest %d samples are %.1f dB above its average, and the model has only the average.%s",
			name, p.levels.span, 10*math.Log10(loudest/p.Power), advice)
	}
	if skew := p.shape.moment(p.shape.s3, 3); math.Abs(skew) > 0.5+5*math.Sqrt(p.shape.moment(p.shape.s6, 6)/p.samples) {
		add("The %s is lopsided, with a skewness of %.2g, and every law of the model is symmetric.", name, skew)
	}
	return doubts
}

// strongestTone returns the frequency and the share of the power of the largest peak
// that is narrow and stands 13 dB above the frequencies on both sides.
func (p *Process) strongestTone() (frequency, share float64) {
	const width, reach = 2, 8
	last := len(p.Measured) - 1
	at := func(i int) float64 { return p.Measured[last-max(last-max(i, -i), max(i, -i)-last)] } // the spectrum is even
	for i := width; i <= last; i++ {
		if p.Measured[i] < max(at(i-1), at(i+1)) {
			continue
		}
		below, above := math.Inf(1), math.Inf(1)
		for d := 1; d <= reach; d++ {
			below, above = min(below, at(i-d)), min(above, at(i+d))
		}
		if p.Measured[i] < 20*max(below, above) {
			continue
		}
		power, moment := 0.0, 0.0
		for k := i - width; k <= min(last, i+width); k++ {
			power, moment = power+p.Measured[k], moment+p.Measured[k]*float64(k)
		}
		if s := min(1, power/floats.Sum(p.Measured)); s > share {
			frequency, share = moment/power/float64(2*last), s
		}
	}
	return frequency, share
}

// levels are the powers of consecutive stretches of a signal.
type levels struct {
	span, filled int
	sum          float64
	powers       []float64
}

func newLevels(n int64) levels {
	return levels{span: int(max(min(n/8, 1024), n>>20))}
}

func (l *levels) add(block []float64) {
	for len(block) > 0 {
		part := block[:min(len(block), l.span-l.filled)]
		l.sum, l.filled, block = l.sum+floats.Dot(part, part), l.filled+len(part), block[len(part):]
		if l.filled == l.span {
			l.powers, l.sum, l.filled = append(l.powers, l.sum/float64(l.span)), 0, 0
		}
	}
}

// loudest returns the power of the loudest stretch, and whether the stretches differ by
// more than those of a steady signal with this spectrum and a moderate kurtosis would.
func (p *Process) loudest() (power float64, changes bool) {
	powers := slices.Sorted(slices.Values(p.levels.powers))
	peakedness := floats.Dot(p.Measured, p.Measured) / float64(len(p.Measured)) / (p.Power * p.Power)
	scatter := math.Sqrt((2*min(peakedness, 20) + max(0, min(p.shape.kurtosis(), 30)-3)) / float64(p.levels.span))
	quiet, loud := stat.Quantile(0.05, stat.Empirical, powers, nil), stat.Quantile(0.95, stat.Empirical, powers, nil)
	power = powers[len(powers)-1]
	return power, loud > quiet*1.5*math.Exp(4*scatter) || power > p.Power*(2+12*scatter)
}
