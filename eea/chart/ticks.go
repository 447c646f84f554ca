package chart

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// gonum draws the ticks, but they are chosen here. Its DefaultTicks aims at three labels
// whatever the room, so that 0 to 199 gets 0, 90 and 180. Its LogTicks labels every decade
// however many there are, and nothing between 1.1 and 8.

// slack keeps a tick that rounding has put just beyond the end of its range.
const slack = 1e-9

// ticks returns the ticks of a range, as coordinates, with about so many labels at most.
func (s Scale) ticks(extent interval, most int, integers bool) plot.ConstantTicks {
	if s != Log {
		return evenTicks(extent, most, integers && s == Linear)
	}
	if extent.length() >= 1 {
		return decadeTicks(extent, most)
	}
	// Within one decade, round values serve better than powers of ten.
	values := interval{
		lo: Linear.coordinate(math.Pow(10, extent.lo)),
		hi: Linear.coordinate(math.Pow(10, extent.hi)),
	}
	if !(values.length() > shortest) {
		return nil
	}
	ticks := evenTicks(values, most, integers)
	for i := range ticks {
		ticks[i].Value = math.Log10(ticks[i].Value)
	}
	return ticks
}

// roundStep returns the least digit × 10^power, with a digit of 1, 2 or 5, that is at least x.
func roundStep(x float64) (digit int64, power int) {
	power = int(math.Floor(math.Log10(x)))
	for _, digit := range []int64{1, 2, 5} {
		if float64(digit)*math.Pow10(power) >= x {
			return digit, power
		}
	}
	return 1, power + 1
}

// evenTicks labels the multiples of a round step, and divides each step into round parts.
func evenTicks(extent interval, most int, integers bool) (ticks []plot.Tick) {
	digit, power := roundStep(extent.length() / float64(most))
	if integers && power < 0 {
		digit, power = 1, 0
	}
	parts := int64(5)
	switch {
	case integers && power == 0:
		parts = digit
	case digit == 2:
		parts = 4
	}
	minor := float64(digit) * math.Pow10(power) / float64(parts)
	// Beyond these sizes a label has too many zeros to count at a glance.
	scientific := extent.magnitude() >= 2e5 || extent.magnitude() < 1e-3
	first := int64(math.Ceil(extent.lo/minor - slack))
	last := int64(math.Floor(extent.hi/minor + slack))
	for n := first; n <= last; n++ {
		tick := plot.Tick{Value: float64(n) * minor}
		if n%parts == 0 {
			tick.Label = number(n/parts*digit, power, scientific)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// decadeTicks labels powers of ten: all of them with their doubles and halves, or only some.
func decadeTicks(extent interval, most int) (ticks []plot.Tick) {
	digit, power := roundStep(max(1, extent.length()/float64(most)))
	stride := int(digit) * int(math.Pow10(power)) // decades from label to label
	// With 2 and 5 a decade has three labels, which only a short range has room for.
	fine := extent.length() < min(2, float64(most)/3+0.5)
	// From 0.001 to 10000, a power of ten is short enough to write out.
	scientific := extent.lo < -3.5 || extent.hi > 4.5
	for power := int(math.Floor(extent.lo)); power <= int(math.Floor(extent.hi)); power++ {
		for digit := int64(1); digit < 10; digit++ {
			tick := plot.Tick{Value: float64(power) + math.Log10(float64(digit))}
			switch {
			case !extent.padded(slack).contains(tick.Value):
				continue
			case digit == 1 && power%stride == 0, fine && (digit == 2 || digit == 5):
				tick.Label = strings.TrimPrefix(number(digit, power, scientific), "1×")
			case stride > 5, stride > 1 && digit > 1: // minor ticks would run together
				continue
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

// number writes digits × 10^power, exactly.
func number(digits int64, power int, scientific bool) string {
	if digits == 0 {
		return "0"
	}
	value := float64(digits)
	label := strconv.FormatFloat(value*math.Pow10(power), 'f', max(0, -power), 64)
	if scientific {
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
		shift, _ := strconv.Atoi(exponent) // FormatFloat wrote it, so it is an integer
		label = mantissa + "×10" + exponentMark + strconv.Itoa(power+shift)
	}
	return strings.ReplaceAll(label, "-", "−")
}
