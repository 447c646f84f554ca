package chart

import (
	"math"
	"strconv"
	"strings"
)

// A tick is a mark on an axis. A minor one has no label.
type tick struct {
	at    float64 // a coordinate
	label line
}

// ticks returns the ticks of a range, with about so many labels at most.
func (s Scale) ticks(extent interval, most int, integers bool) []tick {
	if s != Log {
		return evenTicks(extent, most, integers && s == Linear)
	}
	if extent.length() >= 1 {
		return decadeTicks(extent, most)
	}
	values := interval{Linear.coordinate(math.Pow(10, extent.lo)), Linear.coordinate(math.Pow(10, extent.hi))}
	if !(values.length() > 1e-300) {
		return nil
	}
	ticks := evenTicks(values, most, integers)
	for i := range ticks {
		ticks[i].at = math.Log10(ticks[i].at)
	}
	return ticks
}

// roundStep returns the least digit times 10^power, with a digit of 1, 2 or 5, that is at least x.
func roundStep(x float64) (digit int64, power int) {
	power = int(math.Floor(math.Log10(x)))
	for _, digit := range []int64{1, 2, 5} {
		if float64(digit)*math.Pow10(power) >= x {
			return digit, power
		}
	}
	return 1, power + 1
}

// evenTicks labels the multiples of a round step, and divides each step in four or five.
func evenTicks(extent interval, most int, integers bool) (ticks []tick) {
	digit, power := roundStep(extent.length() / float64(most))
	if integers && power < 0 {
		digit, power = 1, 0
	}
	parts := int64(5)
	if digit == 2 {
		parts = 4
	}
	if integers && power == 0 {
		parts = digit
	}
	minor := float64(digit) * math.Pow10(power) / float64(parts)
	largest := max(math.Abs(extent.lo), math.Abs(extent.hi))
	for n := int64(math.Ceil(extent.lo/minor - 1e-9)); n <= int64(math.Floor(extent.hi/minor+1e-9)); n++ {
		t := tick{at: float64(n) * minor}
		if n%parts == 0 {
			t.label = number(n/parts*digit, power, largest >= 2e5 || largest < 1e-3)
		}
		ticks = append(ticks, t)
	}
	return ticks
}

// decadeTicks labels powers of ten: all of them with their doubles and halves, or only some.
func decadeTicks(extent interval, most int) (ticks []tick) {
	digit, power := roundStep(max(1, extent.length()/float64(most)))
	stride := int(digit) * int(math.Pow10(power))
	fine := extent.length() < min(2, float64(most)/3+0.5)
	scientific := extent.lo < -3.5 || extent.hi > 4.5
	for power := int(math.Floor(extent.lo)); power <= int(math.Floor(extent.hi)); power++ {
		for digit := int64(1); digit < 10; digit++ {
			t := tick{at: float64(power) + math.Log10(float64(digit))}
			switch {
			case !extent.padded(1e-9).contains(t.at):
				continue
			case digit == 1 && power%stride == 0, fine && (digit == 2 || digit == 5):
				t.label = number(digit, power, scientific)
				t.label[0].text = strings.TrimPrefix(t.label[0].text, "1×")
			case stride > 5, stride > 1 && digit > 1:
				continue
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}

// number writes digits times 10^power, exactly.
func number(digits int64, power int, scientific bool) line {
	if digits == 0 {
		return typeset("0")
	}
	minus := func(s string) string { return strings.Replace(s, "-", "−", 1) }
	value := float64(digits)
	if !scientific {
		return typeset(minus(strconv.FormatFloat(value*math.Pow10(power), 'f', max(0, -power), 64)))
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
	shift, _ := strconv.Atoi(exponent)
	return line{{minus(mantissa) + "×10", 0}, {minus(strconv.Itoa(power + shift)), 3.5}}
}
